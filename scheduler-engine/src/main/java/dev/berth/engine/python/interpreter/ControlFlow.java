package dev.berth.engine.python.interpreter;

import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a statement ends.
 *
 * @param maybe why it may go on to the next statement instead
 */
record ControlFlow(Exit exit, @Nullable PyUnknown maybe) {
    /** From the nearest to the farthest. */
    enum Exit {
        NEXT,
        CONTINUE,
        BREAK,
        RETURN
    }

    static final ControlFlow NEXT = new ControlFlow(Exit.NEXT, null);

    static ControlFlow anyOf(List<ControlFlow> flows, PyUnknown why) {
        Exit farthest = flows.stream()
                .map(ControlFlow::exit)
                .max(Comparator.naturalOrder())
                .orElse(Exit.NEXT);
        return flows.stream().distinct().count() == 1 ? flows.get(0) : new ControlFlow(farthest, why);
    }
}
