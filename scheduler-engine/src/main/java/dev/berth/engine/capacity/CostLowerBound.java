package dev.berth.engine.capacity;

import dev.berth.engine.cluster.Prices;
import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.label.Labels;
import dev.berth.engine.plan.PlanCost;
import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.Workload;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What no limits can undercut: each workload's resources at the best rate of any host that could take it, with no waste. */
final class CostLowerBound {

    private CostLowerBound() {}

    /** The hosts that no limit ends are {@code fixed}, and the others of the kinds in {@code movable}. */
    static double of(Scenario scenario, List<RayNode> fixed, List<RayNode> movable) {
        Prices prices = scenario.settings().prices();
        double always = fixed.stream().mapToDouble(prices::orZero).sum();
        if (Stream.concat(fixed.stream(), movable.stream())
                .anyMatch(node -> !node.unknown().isEmpty())) {
            return PlanCost.rounded(always);
        }
        ToDoubleFunction<String> by = resource -> forResource(scenario, resource, fixed, movable);
        boolean apart = movable.stream()
                .noneMatch(node -> node.resources().get(Resources.GPU) > 0
                        && node.resources().get(Resources.TPU) > 0);
        double gpus = by.applyAsDouble(Resources.GPU);
        double tpus = by.applyAsDouble(Resources.TPU);
        return PlanCost.rounded(always
                + Math.max(
                        apart ? gpus + tpus : Math.max(gpus, tpus),
                        Math.max(by.applyAsDouble(Resources.CPU), by.applyAsDouble(Resources.MEMORY))));
    }

    private static double forResource(Scenario scenario, String resource, List<RayNode> fixed, List<RayNode> movable) {
        double sum = 0;
        double dearest = 0;
        for (Workload workload : scenario.workloads()) {
            Demand demand = workload.demand();
            // Only work that surely holds its share to the end counts.
            boolean lasting = workload.until() == null
                    && !demand.queue()
                    && (demand instanceof Demand.Singles singles
                            ? !singles.takeTurns()
                            : demand instanceof Demand.Gangs gangs
                                    ? gangs.choices().size() == 1
                                    : demand instanceof Demand.Slices);
            List<Bundle> needs = demand.allNeeds().distinct().toList();
            double rate = !lasting
                    ? 0
                    : movable.stream()
                            .filter(node -> node.resources().get(resource) > 0
                                    && needs.stream().anyMatch(need -> mayTake(node, need)))
                            .mapToDouble(node -> scenario.settings().prices().orZero(node)
                                    / node.resources().get(resource))
                            .min()
                            .orElse(0);
            sum += rate == 0
                    ? 0
                    : rate
                            * IntStream.range(0, (int) demand.units())
                                    .mapToDouble(unit -> demand.held(unit, 0).get(resource))
                                    .sum();
            dearest = Math.max(dearest, rate);
        }
        return Math.max(
                0,
                sum
                        - dearest
                                * fixed.stream()
                                        .mapToDouble(node -> node.resources().get(resource))
                                        .sum());
    }

    private static boolean mayTake(RayNode node, Bundle need) {
        return need.selector().clauses().stream()
                .allMatch(clause -> Labels.PER_HOST.contains(clause.key()) || node.passes(clause));
    }
}
