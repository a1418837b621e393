package dev.berth.engine.explain.rule;

import dev.berth.engine.explain.evidence.SelectorMatchCandidates;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.Workload;

/**
 * A workload as the user wrote it, with the nodes and node types that exist. Rules about it need no placement.
 *
 * @param strandsActor true if a plan has reserved a Serve replica's group where the replica's actor cannot run
 */
public record WorkloadRuleSubject(SelectorMatchCandidates catalog, Workload workload, boolean strandsActor) {
    public Scenario scenario() {
        return catalog.scenario();
    }
}
