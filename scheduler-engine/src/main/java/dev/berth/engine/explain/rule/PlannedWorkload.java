package dev.berth.engine.explain.rule;

import dev.berth.engine.explain.evidence.PlanEvidence;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.workload.Workload;

/** A workload with what the plan did with it. */
public record PlannedWorkload(PlanEvidence evidence, WorkloadOutcome outcome) {
    public Workload workload() {
        return outcome.workload();
    }

    public WrittenWorkload asWritten() {
        return new WrittenWorkload(evidence.catalog, workload(), outcome.strandsActor());
    }
}
