package dev.berth.engine.format.python.eval;

import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a statement ends.
 *
 * @param maybe why it may go on to the next statement instead
 */
record Flow(Exit exit, @Nullable Unknown maybe) {
    /** From the nearest to the farthest. */
    enum Exit {
        NEXT,
        CONTINUE,
        BREAK,
        RETURN
    }

    static final Flow NEXT = new Flow(Exit.NEXT, null);

    static Flow anyOf(List<Flow> flows, Unknown why) {
        Exit farthest =
                flows.stream().map(Flow::exit).max(Comparator.naturalOrder()).orElse(Exit.NEXT);
        return flows.stream().distinct().count() == 1 ? flows.get(0) : new Flow(farthest, why);
    }
}
