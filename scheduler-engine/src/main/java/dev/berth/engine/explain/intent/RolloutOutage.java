package dev.berth.engine.explain.intent;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.origin.Origin;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.plan.WorkloadStatus;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.ServeDeployment;
import dev.berth.engine.workload.Workload;
import java.util.Objects;
import java.util.Optional;

/** Serve stops an old replica before it starts the new one, so a replacement that must wait is an outage. */
final class RolloutOutage {
    private RolloutOutage() {}

    static Optional<Finding> find(WorkloadOutcome outcome) {
        Workload workload = outcome.workload();
        Workload old = workload.replaces();
        if (old == null
                || !(old.spec() instanceof ServeDeployment running)
                || outcome.status() == WorkloadStatus.PLACED
                || !workload.runningOn().isEmpty()
                || old.runningOn().stream().allMatch(Objects::isNull)) {
            return Optional.empty();
        }
        boolean sole = running.replicas() == 1;
        Origin at =
                workload.clauses().stream().findFirst().map(workload::placeOf).orElse(workload.place());
        String fate = outcome.status() == WorkloadStatus.SCALE_UP ? "must wait for a launch" : "has no place";
        return Optional.of(RuleId.ROLLOUT_OUTAGE
                .finding(
                        sole ? Severity.ERROR : Severity.WARNING,
                        at,
                        "This change restarts " + code(workload.name()) + ". Serve stops "
                                + (sole ? "its only replica" : "old replicas") + " first, and "
                                + (sole ? "the replacement " : "a replacement ")
                                + fate + ", so "
                                + (sole
                                        ? "it serves nothing meanwhile"
                                        : "it serves with fewer than its " + running.replicas() + " replicas")
                                + ".")
                .summarisedAs(FindingSummary.of(
                                sole
                                        ? "It serves nothing while this change restarts it"
                                        : "It serves with fewer replicas while this change restarts it")
                        .fact("Running", Words.count(running.replicas(), "replica") + ", which Serve stops first")
                        .fact("Replacement", fate))
                .adding("Start the nodes first, with a minimum or `request_resources`."));
    }
}
