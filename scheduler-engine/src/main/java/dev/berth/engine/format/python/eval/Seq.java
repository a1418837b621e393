package dev.berth.engine.format.python.eval;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A list, a tuple or a set. */
public final class Seq {
    /** Longer ones are unknown. */
    public static final int LONGEST = 200_000;

    static final String TOO_LONG = "a list of more than " + LONGEST + " items";

    public final List<Val> items;
    /** Why it may hold other items than these. */
    public @Nullable Unknown open;
    /** For a {@code range}, the argument that gives its length. */
    @Nullable
    Val length;

    final long born;

    Seq(List<Val> items, long born) {
        this.items = items;
        this.born = born;
    }
}
