package dev.berth.engine.python.interpreter;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Follows loops. One that is unknown, or too long to follow, is taken once more for all the turns that remain. */
final class LoopExecutor {
    /** The steps that a loop gets in all, and since it last asked for something. */
    private static final long STEPS_WHILE_ASKING = 2_000_000;

    private static final long STEPS_WHILE_IDLE = 20_000;
    private static final int MOST_TURNS_OF_WHILE = 2_000;

    private LoopExecutor() {}

    /** The items of anything that can be iterated. */
    static PyList items(Interpreter run, TracedValue iterable) {
        if (iterable.raw() instanceof PyList seq) {
            return seq;
        }
        PyList seq = new PyList(new ArrayList<>(), 0);
        if (iterable.raw() instanceof PyDict dict && dict.tag.isEmpty()) {
            run.work(dict.entries.size(), iterable.at());
            dict.entries.forEach((key, entry) ->
                    seq.items.add(new TracedValue(key, entry.key().fixed())));
            seq.open = dict.open;
        } else if (iterable.raw() instanceof Long length && length >= 0 && length <= PyList.LONGEST) {
            // No number can be iterated, so this one was supplied as a length.
            run.work(length, iterable.at());
            seq.items.addAll(
                    Collections.nCopies(length.intValue(), TracedValue.unknown("an item of this list", iterable.at())));
        } else {
            seq.open = iterable.whyUnsure();
        }
        return seq;
    }

    /** Returns how the loop ends, and tells {@code onUnknown} why if its turns are unknown. */
    static ControlFlow over(
            Interpreter run,
            TracedValue iterable,
            SyntaxNode at,
            Function<TracedValue, ControlFlow> body,
            Consumer<PyUnknown> onUnknown) {
        PyList seq = items(run, iterable);
        int length = seq.items.size();
        TracedValue outer = run.loopLength;
        run.loopLength = seq.length;
        try {
            Budget budget = new Budget(run);
            PyUnknown open = seq.open;
            ControlFlow flow = ControlFlow.NEXT;
            for (int turn = 0; open == null && turn < Math.min(length, seq.items.size()); turn++) {
                open = budget.isSpent() ? new PyUnknown("a loop that is too long to follow", at) : null;
                flow = open == null ? body.apply(seq.items.get(turn)) : ControlFlow.NEXT;
                if (flow.exit().compareTo(ControlFlow.Exit.BREAK) >= 0) {
                    if (flow.maybe() == null || turn == length - 1) {
                        return flow;
                    }
                    open = flow.maybe();
                }
            }
            if (open == null) {
                return ControlFlow.NEXT;
            }
            onUnknown.accept(open);
            TracedValue any = open.among(seq.items.isEmpty() ? List.of() : List.of(seq.items.get(0)));
            return rest(run, open, () -> body.apply(any), flow);
        } finally {
            run.loopLength = outer;
        }
    }

    static ControlFlow whileTrue(
            Interpreter run, Supplier<TracedValue> condition, SyntaxNode at, Supplier<ControlFlow> body) {
        Budget budget = new Budget(run);
        for (int turn = 0; turn < MOST_TURNS_OF_WHILE && !budget.isSpent(); turn++) {
            TracedValue holds = condition.get();
            Boolean truth = holds.truth();
            if (truth == null || !truth) {
                return truth == null ? rest(run, holds.whyUnsure(), body, ControlFlow.NEXT) : ControlFlow.NEXT;
            }
            ControlFlow flow = body.get();
            if (flow.exit().compareTo(ControlFlow.Exit.BREAK) >= 0) {
                return flow.maybe() == null ? flow : rest(run, flow.maybe(), body, flow);
            }
        }
        return rest(run, new PyUnknown("a loop that is too long to follow", at), body, ControlFlow.NEXT);
    }

    private static ControlFlow rest(Interpreter run, PyUnknown why, Supplier<ControlFlow> body, ControlFlow sofar) {
        boolean returns = run.repeatedly(why, body, ControlFlow.NEXT).exit() == ControlFlow.Exit.RETURN
                || sofar.exit() == ControlFlow.Exit.RETURN;
        return returns ? new ControlFlow(ControlFlow.Exit.RETURN, why) : ControlFlow.NEXT;
    }

    private static final class Budget {
        private final Interpreter run;
        private final long began;
        private long lastAsked;
        private long requests;

        Budget(Interpreter run) {
            this.run = run;
            began = run.steps;
            lastAsked = began;
            requests = run.host.requests();
        }

        boolean isSpent() {
            if (run.host.requests() != requests) {
                requests = run.host.requests();
                lastAsked = run.steps;
            }
            return run.steps - lastAsked > STEPS_WHILE_IDLE || run.steps - began > STEPS_WHILE_ASKING;
        }
    }
}
