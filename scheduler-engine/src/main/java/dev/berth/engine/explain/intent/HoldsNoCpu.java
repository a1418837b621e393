package dev.berth.engine.explain.intent;

import static dev.berth.engine.wording.Words.code;
import static dev.berth.engine.wording.Words.codes;

import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.explain.evidence.PlanEvidence;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.origin.Field;
import dev.berth.engine.origin.SourceChange;
import dev.berth.engine.placement.Fleet;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.TaskOrActor;
import dev.berth.engine.workload.Workload;
import java.util.List;
import java.util.Optional;

/** Actors that hold nothing. Any number fit on a node, so the autoscaler never hears of them. */
final class HoldsNoCpu {
    private HoldsNoCpu() {}

    static Optional<Finding> find(PlanEvidence evidence, WorkloadOutcome outcome) {
        Workload workload = outcome.workload();
        if (!(workload.spec() instanceof TaskOrActor remote
                        && remote.actor()
                        && workload.demand() instanceof Demand.Singles actors
                        && actors.resources().isEmpty())
                || outcome.units().placed() == 0) {
            return Optional.empty();
        }
        Fleet fleet = evidence.fleet();
        // Ray draws a node for each, so they are sure to crowd one only if they outnumber the CPUs of all.
        List<RayNode> nodes = fleet.nodes(
                fleet.feasible(actors.needs().get(outcome.units().fallback(0)).get(0)));
        double cpus = nodes.stream()
                .mapToDouble(node -> node.resources().get(Resources.CPU))
                .sum();
        boolean onBareHead = !workload.live()
                && actors.selectors().get(0).isEmpty()
                && nodes.stream()
                        .anyMatch(node -> node.head()
                                && node.resources().get(Resources.CPU) == 0
                                && !node.unknown().hasResource(Resources.CPU));
        boolean crowd = actors.count() > Math.max(1, cpus)
                && !nodes.isEmpty()
                && nodes.stream().noneMatch(node -> node.unknown().hasResource(Resources.CPU));
        if (!crowd && !onBareHead) {
            return Optional.empty();
        }
        String effect = crowd
                ? ", so all " + actors.count() + " pile up on " + codes(Lists.map(nodes, RayNode::shortName), 3)
                        + ", with " + Resources.describe(Resources.CPU, cpus)
                        + " in all, and no node launches for them."
                : ", so Ray may put them on the head, which offers no CPU in order to keep work off.";
        return Optional.of(RuleId.HOLDS_NO_CPU
                .warning(
                        workload.origin().place(Field.NUM_CPUS),
                        "The actors of " + code(workload.name()) + " hold no CPU" + effect)
                .summarisedAs(
                        crowd
                                ? FindingSummary.of("Its actors hold no CPU, so they pile up and no node launches")
                                        .fact("Actors", actors.count())
                                        .fact("Nodes", codes(Lists.map(nodes, RayNode::shortName), 3))
                                        .fact("They have", Resources.describe(Resources.CPU, cpus) + " in all")
                                : FindingSummary.of("Its actors hold no CPU, so they may land on the head")
                                        .fact("The head", "offers no CPU, to keep work off"))
                .adding("Set `num_cpus`.")
                .curedBy("Set num_cpus to 1", new SourceChange.Put(workload.origin(), Field.NUM_CPUS, 1)));
    }
}
