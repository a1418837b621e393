package dev.berth.engine.explain.cause;

import static dev.berth.engine.wording.Words.codes;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.cluster.UnknownFields;
import dev.berth.engine.explain.evidence.FindingPhrases;
import dev.berth.engine.explain.evidence.NodeTypeLimits;
import dev.berth.engine.explain.evidence.PlanEvidence;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.input.InputLimits;
import dev.berth.engine.origin.Field;
import dev.berth.engine.placement.Fleet;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.PlacementStrategy;
import dev.berth.engine.workload.ServeDeployment;
import dev.berth.engine.workload.Workload;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;

/** The cause that remains: the matching nodes are too few, and nothing adds one. */
final class NotEnoughNodes {
    /** What is needed and what there is, apart and as one sentence. */
    private record Shortfall(String needs, String found, String sentence) {}

    private NotEnoughNodes() {}

    static Finding find(PlanEvidence evidence, WorkloadOutcome outcome) {
        Workload workload = outcome.workload();
        List<Bundle> needs =
                evidence.viableChoice(workload).orElse(workload.demand().needs().get(0));
        Bundle stuck = outcome.emptyTrace().stuck();
        Bundle bundle = stuck != null && (needs.contains(stuck) || workload.demand() instanceof Demand.Slices)
                ? stuck
                : needs.stream()
                        .min(Comparator.comparingInt(
                                need -> evidence.fleet().feasible(need).cardinality()))
                        .orElseThrow();
        Shortfall shortfall = shortfall(evidence.fleet(), workload, bundle);
        Finding finding = RuleId.NOT_ENOUGH_NODES
                .error(workload.place(), FindingPhrases.cannotRun(workload) + shortfall.sentence + ".")
                .summarisedAs(FindingSummary.of("Too few nodes, even when they are empty")
                        .fact("Needs", shortfall.needs)
                        .codes("Matching", bundle.selector().clauses())
                        .fact("Found", shortfall.found))
                .adding(whyNoMore(evidence, bundle))
                .adding(GreedyMiss.unsearched(evidence, outcome));
        boolean fixedSize = evidence.cluster.scaling() == Cluster.Scaling.NONE;
        return evidence.catalog.started().feasible(bundle).stream()
                .mapToObj(node ->
                        evidence.catalog.typeOf(evidence.catalog.started().node(node)))
                .filter(type -> fixedSize && type.manager() == NodeType.Manager.KUBERAY)
                .findFirst()
                .map(type -> finding.curedBy(new NodeTypeLimits(type)
                        .raise(Field.REPLICAS, UndeclaredLabel.hostsFor(evidence, outcome, type, bundle))))
                .orElse(finding);
    }

    private static Shortfall shortfall(Fleet fleet, Workload workload, Bundle bundle) {
        BitSet nodes = fleet.feasible(bundle);
        String matching = FindingPhrases.matching(bundle.selector());
        if (workload.demand() instanceof Demand.Slices slices) {
            if (bundle.equals(slices.head())) {
                String needs = Words.count(slices.slices(), "slice") + " of " + slices.shape();
                return new Shortfall(
                        needs,
                        Words.count(nodes.cardinality(), "slice"),
                        "it needs " + needs + ", and the cluster has " + nodes.cardinality());
            }
            String needs = slices.bundlesPerSlice() + " bundles of " + bundle.resources();
            String hosts = Words.count(nodes.cardinality(), "host") + " for them";
            return new Shortfall(
                    needs + " for a " + slices.shape() + " slice",
                    hosts + ", in the slice that Ray claims",
                    "a " + slices.shape() + " slice takes " + needs + ", and the slice that Ray claims" + matching
                            + " has " + hosts);
        }
        if (workload.demand() instanceof Demand.Gangs gangs
                && gangs.primary().strategy() == PlacementStrategy.STRICT_SPREAD
                && gangs.copies() == 1) {
            String needs = Words.count(gangs.primary().bundles().size(), "separate node");
            return new Shortfall(
                    needs + ", for STRICT_SPREAD",
                    nodes.cardinality() + " with " + bundle.resources(),
                    "STRICT_SPREAD needs " + needs + ", and the cluster has " + nodes.cardinality() + matching
                            + " with " + bundle.resources());
        }
        long units = workload.demand() instanceof Demand.ClusterResourceConstraint floor
                ? floor.counts().values().stream().mapToLong(count -> count).sum()
                : workload.demand().units();
        String needs = "room for " + Words.count(units, workload.spec().unit()) + " at once";
        if (nodes.isEmpty()) {
            return new Shortfall(
                    needs,
                    "no running node with " + bundle.resources(),
                    "it needs " + needs + ", and no running node" + matching + " has " + bundle.resources());
        }
        long room = nodes.stream()
                .mapToLong(node -> fleet.capacity(node)
                        .emptied()
                        .timesFitting(fleet.amounts(bundle.resources()), InputLimits.UNITS))
                .sum();
        boolean capped = workload.spec() instanceof ServeDeployment deployment && deployment.maxPerNode() != null;
        String each = ", at " + bundle.resources() + " each" + (capped ? " under `max_replicas_per_node`" : "");
        return new Shortfall(
                needs,
                "room for " + room + " on " + Words.count(nodes.cardinality(), "node") + each,
                "it needs " + needs + ". Even when empty, the "
                        + (nodes.cardinality() == 1
                                ? "one node" + matching + " holds "
                                : nodes.cardinality() + " nodes" + matching + " hold ")
                        + room + each);
    }

    private static String whyNoMore(PlanEvidence evidence, Bundle bundle) {
        if (evidence.cluster.unknown().has(UnknownFields.NODE_TYPES)) {
            return "Ask for fewer, or add nodes.";
        }
        List<String> types = evidence
                .catalog
                .declared()
                .nodes(evidence.catalog.declared().feasible(bundle))
                .stream()
                .map(RayNode::id)
                .toList();
        if (!evidence.scales() && !evidence.catalog.types().isEmpty()) {
            return "Autoscaling is off, so none is added: ask for fewer, or start more nodes.";
        }
        if (types.isEmpty()) {
            return "No node type can add one: ask for fewer, or add nodes.";
        }
        if (evidence.plan.options().unavailable().containsAll(types)) {
            return "Only " + codes(types, 3)
                    + " could add one, and that is out of stock. Widen the selector, or add a fallback.";
        }
        if (evidence.catalog.types().stream()
                .filter(type -> types.contains(type.name()))
                .allMatch(type -> evidence.fleet().aliveOfType(type.name()) >= type.maxWorkers())) {
            return "No more of " + codes(types, 3) + " may launch: ask for fewer, or raise the maximum.";
        }
        return "The autoscaler counts sums and declared labels, and adds no node that helps. Raise the minimum of "
                + codes(types, 3) + ".";
    }
}
