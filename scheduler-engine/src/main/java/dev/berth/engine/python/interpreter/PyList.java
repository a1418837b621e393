package dev.berth.engine.python.interpreter;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A list, a tuple or a set. */
public final class PyList {
    /** Longer ones are unknown. */
    public static final int LONGEST = 200_000;

    static final String TOO_LONG = "a list of more than " + LONGEST + " items";

    public final List<TracedValue> items;
    /** Why it may hold other items than these. */
    public @Nullable PyUnknown open;
    /** For a {@code range}, the argument that gives its length. */
    @Nullable
    TracedValue length;

    final long born;

    PyList(List<TracedValue> items, long born) {
        this.items = items;
        this.born = born;
    }
}
