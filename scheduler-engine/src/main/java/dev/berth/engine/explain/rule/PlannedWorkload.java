package dev.berth.engine.explain.rule;

import dev.berth.engine.explain.evidence.CachedPlanQueries;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.workload.Workload;

/** A workload with what the plan did with it. */
public record PlannedWorkload(CachedPlanQueries evidence, WorkloadOutcome outcome) {
    public Workload workload() {
        return outcome.workload();
    }

    public WorkloadRuleSubject asWritten() {
        return new WorkloadRuleSubject(evidence.catalog, workload(), outcome.strandsActor());
    }
}
