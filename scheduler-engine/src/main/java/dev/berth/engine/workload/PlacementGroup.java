package dev.berth.engine.workload;

import java.util.List;

/** Equal placement groups, each followed by its fallbacks. Groups that queue are a tuning run's trials. */
public record PlacementGroup(List<Gang> choices, int count, boolean queue) implements Spec {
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
