package dev.berth.engine.explain.evidence;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.label.Selector;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.plan.WorkloadStatus;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Workload;

/** Wording that several rules share. */
public final class FindingPhrases {
    private FindingPhrases() {}

    public static String cannotRun(Workload workload) {
        return code(workload.name())
                + (workload.demand() instanceof Demand.ClusterResourceConstraint
                        ? " cannot be met: "
                        : " cannot run: ");
    }

    public static String stuck(WorkloadOutcome outcome) {
        return outcome.status() == WorkloadStatus.WAITING
                ? code(outcome.name()) + " gets no new node: "
                : cannotRun(outcome.workload());
    }

    public static String matching(Selector selector) {
        return selector.isEmpty() ? "" : " matching " + code(selector);
    }
}
