package dev.berth.engine.workload;

import java.util.List;

/** A placement group, followed by its fallbacks. */
public record PlacementGroup(List<Gang> choices) implements Spec {
    @Override
    public String kind() {
        return "placement_group";
    }

    @Override
    public Demand expand() {
        return new Demand.Gangs(choices, 1, null);
    }
}
