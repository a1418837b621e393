package dev.berth.app.push;

import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.explain.PlanAnalysis;
import dev.berth.engine.label.Labels;
import dev.berth.engine.placement.TieBreaker;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.UnitPlacements;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.Demand;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Where a plan puts one workload, and what else would count as the same outcome. */
final class PlacementPrediction {
    private static final int MAX_ALTERNATIVE_PLANS = 24;
    private static final int PLANNING_BUDGET = 40_000;

    private final DryRun run;
    private final PlanAnalysis analysis;
    private final WorkloadOutcome outcome;

    PlacementPrediction(DryRun run, PlanAnalysis analysis, String workload) {
        this.run = run;
        this.analysis = analysis;
        outcome = analysis.plan().outcome(workload).orElseThrow();
    }

    /** Live nodes have long ids, so they are named by type and the two ends of the id. */
    static String describeNodes(List<RayNode> nodes, Predicate<RayNode> isNew) {
        Map<String, Long> counts = nodes.stream()
                .collect(Collectors.groupingBy(
                        node -> isNew.test(node) ? "a new " + nodeTypeOf(node) : node.shortName(),
                        LinkedHashMap::new,
                        Collectors.counting()));
        return Words.list(
                Lists.map(
                        counts.entrySet(), each -> each.getKey() + (each.getValue() > 1 ? " ×" + each.getValue() : "")),
                4);
    }

    static String nodeTypeOf(RayNode node) {
        return node.head() ? "head" : node.labels().getOrDefault(Labels.NODE_GROUP, node.id());
    }

    String description() {
        Plan plan = analysis.plan();
        if (!outcome.status().runs()) {
            return "does not run (" + outcome.status().id() + ")";
        }
        if (outcome.units().size() > 0) {
            return "on "
                    + describeNodes(plannedNodes(plan), node -> plan.isLaunched(plan.fleet().number(node.id())));
        }
        return launches().isEmpty() ? "needs no new node" : "launches " + describeLaunches(launches());
    }

    static String describeLaunches(Map<String, ? extends Number> byType) {
        return Words.list(Lists.map(byType.entrySet(), type -> type.getValue() + " " + type.getKey()), 4);
    }

    /** What must stay equal between showing a plan and applying it. */
    List<Object> comparisonKey() {
        return List.of(outcome.status(), placementKey(plannedNodes(analysis.plan())), launches());
    }

    boolean runs() {
        return outcome.status().runs();
    }

    /** The hosts that start for a {@code request_resources}, by type. */
    Map<String, Integer> launches() {
        Map<String, Integer> hosts = new TreeMap<>();
        if (outcome.workload().demand() instanceof Demand.ClusterResourceConstraint) {
            analysis.plan()
                    .rounds()
                    .forEach(round -> round.decision().reasons().stream()
                            .filter(launch -> launch.workloads().contains(outcome.name())
                                    && round.started().containsKey(launch.type()))
                            .forEach(launch -> hosts.merge(launch.type(), launch.hosts(), Integer::sum)));
        }
        return hosts;
    }

    /** Whether these nodes are of the types that the plan gave, or that it gives when Ray breaks its ties another way. */
    boolean matchesSomePlan(List<RayNode> actual) {
        long others = Math.max(
                1,
                Math.min(MAX_ALTERNATIVE_PLANS, PLANNING_BUDGET / Math.max(1, run.scenario().size())));
        IntStream seeds = IntStream.iterate(TieBreaker.LAST, seed -> seed + 1).limit(others);
        Stream<Plan> plans =
                Stream.concat(Stream.of(analysis.plan()), seeds.mapToObj(seed -> run.plan(WhatIf.NONE, seed)));
        return plans.anyMatch(plan -> placementKey(plannedNodes(plan)).equals(placementKey(actual)));
    }

    private List<RayNode> plannedNodes(Plan plan) {
        UnitPlacements units = plan.outcome(outcome.name()).orElseThrow().units();
        return IntStream.range(0, units.size())
                .map(units::node)
                .filter(node -> node != UnitPlacements.NOWHERE)
                .mapToObj(plan.fleet()::node)
                .toList();
    }

    /** The node types, and the number of slices that they span. */
    private static List<Object> placementKey(List<RayNode> nodes) {
        Stream<String> slices = nodes.stream().map(RayNode::slice).filter(Objects::nonNull);
        return List.of(
                nodes.stream().map(PlacementPrediction::nodeTypeOf).sorted().toList(),
                slices.distinct().count());
    }
}
