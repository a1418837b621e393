package dev.berth.engine.explain.cause;

import static dev.berth.engine.wording.Words.code;
import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingBuilder;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.plan.CapacityInputsMayOmit;
import dev.berth.engine.workload.Workload;

/** Words the finding for work that fits nothing that Berth can see, where the input admits that there may be more. */
final class MayFitUnseenNodeExplainer {
    private static final String CAUSE = "Berth cannot tell whether it runs";

    private MayFitUnseenNodeExplainer() {}

    static Finding of(Workload workload, CapacityInputsMayOmit room) {
        String start = "Berth cannot tell whether " + code(workload.name()) + " runs: ";
        RayNode node = room.node();
        if (node == null) {
            return new FindingBuilder(RuleId.INCOMPLETE_SNAPSHOT, Severity.ERROR, workload.place(), CAUSE)
                    .text(start)
                    .fact("Why", "it fits none of the nodes that Ray listed, and that list was cut short")
                    .text(".")
                    .advice("Read the cluster again.")
                    .build();
        }
        return new FindingBuilder(RuleId.UNKNOWN_RESOURCES, Severity.ERROR, workload.place(), CAUSE)
                .text(start + "it needs ")
                .fact("Needs", code(room.resource()))
                .text(", and how much ")
                .fact("Unknown on", code(requireNonNullElse(node.type(), node.shortName())))
                .text(" has is known only once it runs.")
                .advice("State that under `resources`, or plan against the live cluster.")
                .build();
    }
}
