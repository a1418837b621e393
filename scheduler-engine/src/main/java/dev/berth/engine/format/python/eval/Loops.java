package dev.berth.engine.format.python.eval;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Follows loops. One that is unknown, or too long to follow, is taken once more for all the turns that remain. */
final class Loops {
    /** The steps that a loop gets in all, and since it last asked for something. */
    private static final long STEPS_WHILE_ASKING = 2_000_000;

    private static final long STEPS_WHILE_IDLE = 20_000;
    private static final int MOST_TURNS_OF_WHILE = 2_000;

    private Loops() {}

    /** The items of anything that can be iterated. */
    static Seq items(Run run, Val iterable) {
        if (iterable.raw() instanceof Seq seq) {
            return seq;
        }
        Seq seq = new Seq(new ArrayList<>(), 0);
        if (iterable.raw() instanceof Dict dict && dict.tag.isEmpty()) {
            run.work(dict.entries.size(), iterable.at());
            dict.entries.forEach(
                    (key, entry) -> seq.items.add(new Val(key, entry.key().fixed())));
            seq.open = dict.open;
        } else if (iterable.raw() instanceof Long length && length >= 0 && length <= Seq.LONGEST) {
            // No number can be iterated, so this one was supplied as a length.
            run.work(length, iterable.at());
            seq.items.addAll(
                    Collections.nCopies(length.intValue(), Val.unknown("an item of this list", iterable.at())));
        } else {
            seq.open = iterable.whyUnsure();
        }
        return seq;
    }

    /** Returns how the loop ends, and tells {@code onUnknown} why if its turns are unknown. */
    static Flow over(Run run, Val iterable, Node at, Function<Val, Flow> body, Consumer<Unknown> onUnknown) {
        Seq seq = items(run, iterable);
        int length = seq.items.size();
        Val outer = run.loopLength;
        run.loopLength = seq.length;
        try {
            Budget budget = new Budget(run);
            Unknown open = seq.open;
            Flow flow = Flow.NEXT;
            for (int turn = 0; open == null && turn < Math.min(length, seq.items.size()); turn++) {
                open = budget.isSpent() ? new Unknown("a loop that is too long to follow", at) : null;
                flow = open == null ? body.apply(seq.items.get(turn)) : Flow.NEXT;
                if (flow.exit().compareTo(Flow.Exit.BREAK) >= 0) {
                    if (flow.maybe() == null || turn == length - 1) {
                        return flow;
                    }
                    open = flow.maybe();
                }
            }
            if (open == null) {
                return Flow.NEXT;
            }
            onUnknown.accept(open);
            Val any = open.among(seq.items.isEmpty() ? List.of() : List.of(seq.items.get(0)));
            return rest(run, open, () -> body.apply(any), flow);
        } finally {
            run.loopLength = outer;
        }
    }

    static Flow whileTrue(Run run, Supplier<Val> condition, Node at, Supplier<Flow> body) {
        Budget budget = new Budget(run);
        for (int turn = 0; turn < MOST_TURNS_OF_WHILE && !budget.isSpent(); turn++) {
            Val holds = condition.get();
            Boolean truth = holds.truth();
            if (truth == null || !truth) {
                return truth == null ? rest(run, holds.whyUnsure(), body, Flow.NEXT) : Flow.NEXT;
            }
            Flow flow = body.get();
            if (flow.exit().compareTo(Flow.Exit.BREAK) >= 0) {
                return flow.maybe() == null ? flow : rest(run, flow.maybe(), body, flow);
            }
        }
        return rest(run, new Unknown("a loop that is too long to follow", at), body, Flow.NEXT);
    }

    private static Flow rest(Run run, Unknown why, Supplier<Flow> body, Flow sofar) {
        boolean returns =
                run.repeatedly(why, body, Flow.NEXT).exit() == Flow.Exit.RETURN || sofar.exit() == Flow.Exit.RETURN;
        return returns ? new Flow(Flow.Exit.RETURN, why) : Flow.NEXT;
    }

    private static final class Budget {
        private final Run run;
        private final long began;
        private long lastAsked;
        private long requests;

        Budget(Run run) {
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
