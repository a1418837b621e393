package dev.berth.engine.explain.cause;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.explain.evidence.FindingPhrases;
import dev.berth.engine.explain.evidence.PlanEvidence;
import dev.berth.engine.explain.evidence.SelectorRemedies;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.Remedy;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.label.Clause;
import dev.berth.engine.origin.Field;
import dev.berth.engine.origin.SourceChange;
import dev.berth.engine.placement.FixedPointAmounts;
import dev.berth.engine.placement.Fleet;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.plan.WorkloadStatus;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Gang;
import dev.berth.engine.workload.PlacementStrategy;
import dev.berth.engine.workload.Workload;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** A group for which an assignment exists that Ray's greedy order does not find. */
final class GreedyMiss {
    private static final int MOST_BUNDLES = 64;
    private static final int MOST_STEPS = 20_000;

    private final Fleet fleet;
    private final Gang gang;
    /** Bundle positions, the one with the fewest nodes first. */
    private final List<Integer> order;

    private final int[] nodes;
    private int steps;

    private GreedyMiss(Fleet fleet, Gang gang) {
        this.fleet = fleet;
        this.gang = gang;
        nodes = new int[gang.bundles().size()];
        steps = nodes.length > MOST_BUNDLES ? MOST_STEPS : 0;
        order = IntStream.range(0, nodes.length)
                .boxed()
                .sorted(Comparator.comparingInt(
                        at -> fleet.feasible(gang.bundles().get(at)).cardinality()))
                .toList();
    }

    static Optional<Finding> find(PlanEvidence evidence, WorkloadOutcome outcome) {
        return search(evidence, outcome)
                .filter(search -> search.assign(0))
                .map(search -> search.finding(outcome.workload()));
    }

    /** A sentence for another cause, if the search for an assignment gave up; else nothing. */
    static String unsearched(PlanEvidence evidence, WorkloadOutcome outcome) {
        return search(evidence, outcome)
                        .filter(search -> !search.assign(0) && search.steps >= MOST_STEPS)
                        .isPresent()
                ? "Another order of the bundles may fit: Berth's search for one spent its budget."
                : "";
    }

    private static Optional<GreedyMiss> search(PlanEvidence evidence, WorkloadOutcome outcome) {
        // Greedy is exact where all bundles are equal, or count as one.
        return outcome.workload().demand() instanceof Demand.Gangs gangs
                        && gangs.primary().domain() == null
                        && gangs.primary().needs().size() > 1
                ? Optional.of(new GreedyMiss(
                        outcome.status() == WorkloadStatus.INFEASIBLE && gangs.copies() == 1
                                ? evidence.emptied()
                                : evidence.fleet(),
                        gangs.primary()))
                : Optional.empty();
    }

    private boolean assign(int depth) {
        if (depth == nodes.length) {
            return true;
        }
        Bundle bundle = gang.bundles().get(order.get(depth));
        FixedPointAmounts asked = fleet.amounts(bundle.resources());
        BitSet feasible = fleet.feasible(bundle);
        // Equal neighbours are interchangeable, so one order of their nodes is enough.
        int from =
                depth > 0 && bundle.equals(gang.bundles().get(order.get(depth - 1))) ? nodes[order.get(depth - 1)] : 0;
        for (int node = feasible.nextSetBit(from);
                node >= 0 && steps++ < MOST_STEPS;
                node = feasible.nextSetBit(node + 1)) {
            if (!fleet.capacity(node).fits(asked)
                    || (gang.strategy() == PlacementStrategy.STRICT_SPREAD && isUsed(node, depth))) {
                continue;
            }
            int mark = fleet.beginTrial();
            nodes[order.get(depth)] = node;
            boolean found = fleet.take(node, asked) == null && assign(depth + 1);
            fleet.undoTrial(mark);
            if (found) {
                return true;
            }
        }
        return false;
    }

    private boolean isUsed(int node, int depth) {
        return order.subList(0, depth).stream().anyMatch(at -> nodes[at] == node);
    }

    private Finding finding(Workload workload) {
        List<String> assignment = IntStream.range(0, nodes.length)
                .mapToObj(at ->
                        "bundle " + at + " on " + code(fleet.node(nodes[at]).shortName()))
                .toList();
        return RuleId.GREEDY_MISS
                .error(
                        workload.origin().place(Field.BUNDLES),
                        FindingPhrases.cannotRun(workload) + "it would fit with " + Words.list(assignment, 6)
                                + ", but Ray gives the largest bundle the roomiest node and never backtracks.")
                .summarisedAs(FindingSummary.of("It would fit, but Ray's greedy order misses it")
                        .facts("Fits with", assignment)
                        .advising("Ray gives the largest bundle the roomiest node and never backtracks."))
                .adding("Put the choosiest bundle first, or tighten the others' selectors.")
                .curedBy("Put the choosiest bundle first", new SourceChange.Reorder(workload.origin(), order))
                .curedBy(keepOff(workload));
    }

    /** Keeps the other bundles off the nodes that the choosiest one needs. */
    private List<Remedy> keepOff(Workload workload) {
        return gang.bundles().get(order.get(0)).selector().clauses().stream()
                .filter(clause -> !clause.negated())
                .map(clause -> SelectorRemedies.select(
                        "Keep the other bundles off " + clause, workload, at -> exclusion(at, clause)))
                .toList();
    }

    private Map<String, String> exclusion(int bundle, Clause clause) {
        boolean spared = gang.bundles().get(bundle).selector().names(clause.key())
                || fleet.node(nodes[bundle]).passes(clause);
        return spared ? Map.of() : Map.of(clause.key(), "!" + clause.text());
    }
}
