package dev.berth.engine.explain.cause;

import static dev.berth.engine.wording.Words.code;
import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.explain.evidence.FindingPhrases;
import dev.berth.engine.explain.setup.Suspended;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.plan.PossibleUnseenRoom;
import dev.berth.engine.workload.Workload;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What makes every other cause moot, or unknowable. */
final class OutOfSight {
    private OutOfSight() {}

    static Optional<Finding> find(Cluster cluster, Workload workload, @Nullable PossibleUnseenRoom unseen) {
        if (cluster.isSuspended()) {
            return Optional.of(Suspended.finding(cluster, Severity.ERROR, FindingPhrases.cannotRun(workload)));
        }
        if (unseen == null) {
            return Optional.empty();
        }
        String start = "Berth cannot tell whether " + code(workload.name()) + " runs: ";
        RayNode node = unseen.node();
        return Optional.of(
                node == null
                        ? RuleId.INCOMPLETE_SNAPSHOT
                                .error(
                                        workload.place(),
                                        start
                                                + "it fits none of the nodes that Ray listed, and that list was cut short.")
                                .summarisedAs(FindingSummary.of("Berth cannot tell whether it runs")
                                        .fact("Listed nodes", "it fits none")
                                        .fact("Ray's list", "was cut short"))
                                .adding("Read the cluster again.")
                        : RuleId.UNKNOWN_RESOURCES
                                .error(
                                        workload.place(),
                                        start + "it needs " + code(unseen.resource()) + ", and how much "
                                                + code(requireNonNullElse(node.type(), node.shortName()))
                                                + " has is known only once it runs.")
                                .summarisedAs(FindingSummary.of("Berth cannot tell whether it runs")
                                        .fact("Needs", code(unseen.resource()))
                                        .fact(
                                                "Unknown on",
                                                code(requireNonNullElse(node.type(), node.shortName()))
                                                        + ", until it runs"))
                                .adding("State that under `resources`, or plan against the live cluster."));
    }
}
