package dev.berth.engine.explain.kubernetes;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.kubernetes.operator.GroupPods;
import dev.berth.engine.kubernetes.operator.PodPlacer;
import dev.berth.engine.kubernetes.operator.RayClusterSimulation;
import dev.berth.engine.kubernetes.scheduler.Filter;
import dev.berth.engine.kubernetes.scheduler.FilterChain;
import dev.berth.engine.kubernetes.scheduler.MachineState;
import java.util.List;

/**
 * Which of kube-scheduler's filters each machine passes for one more pod of a group, as the plan leaves the machines. The closest machine comes first.
 *
 * @param filters only those that some machine fails, and always that of resources
 */
public record MachineFilterGrid(List<String> filters, List<Row> rows, int leftOut) {
    /** One machine, or what a pool would add. {@code verdict} is a clause whose subject is the machine. */
    public record Row(String machine, List<Boolean> passes, String verdict) {}

    /** Asks the plan's scheduler, which is not thread-safe. */
    public static MachineFilterGrid of(RayClusterSimulation simulation, GroupPods group, int mostRows) {
        PodPlacer placer = simulation.plane().placer();
        FilterChain chain = placer.scheduler().filters(group.pod());
        List<MachineState> machines = placer.closestTo(group.pod());
        List<Filter> telling = Lists.filter(
                chain.filters(),
                filter ->
                        filter.name().equals("resources") || !machines.stream().allMatch(filter::passes));
        List<Row> rows = machines.stream()
                .limit(mostRows)
                .map(machine -> new Row(
                        machine.name(),
                        Lists.map(telling, filter -> filter.passes(machine)),
                        chain.passes(machine) ? "would take the pod" : chain.explain(machine)))
                .toList();
        return new MachineFilterGrid(Lists.map(telling, Filter::name), rows, machines.size() - rows.size());
    }
}
