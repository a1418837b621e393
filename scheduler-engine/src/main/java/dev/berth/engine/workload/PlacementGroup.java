package dev.berth.engine.workload;

import java.util.List;

/** Equal placement groups, each followed by its fallbacks. Groups that queue are a tuning run's trials. With {@code byTopology}, the strategy is given as a {@code topology_strategy}. */
public record PlacementGroup(List<Gang> choices, int count, boolean queue, boolean byTopology) implements WorkloadSpec {
    public PlacementGroup(List<Gang> choices, int count, boolean queue) {
        this(choices, count, queue, false);
    }

    public PlacementGroup(List<Gang> choices) {
        this(choices, 1, false);
    }

    @Override
    public String kind() {
        return "placement_group";
    }

    @Override
    public Demand expand() {
        return new Demand.Gangs(choices, count, null, queue);
    }
}
