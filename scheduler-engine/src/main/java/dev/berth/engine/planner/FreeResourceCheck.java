package dev.berth.engine.planner;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.cluster.UnknownFields;
import dev.berth.engine.placement.Fleet;
import dev.berth.engine.workload.PlacementGroup;
import dev.berth.engine.workload.Workload;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The check that some libraries make before they create their groups. When it fails the autoscaler sees no demand, so no node is launched. */
final class FreeResourceCheck {
    private FreeResourceCheck() {}

    /** Returns what is free of the resources that the workload's {@code needs_free} names, if that is surely too little. */
    static Optional<Resources> shortage(Workload workload, Cluster cluster, Fleet fleet) {
        if (workload.live()
                || !(workload.spec() instanceof PlacementGroup group)
                || group.needsFree().isEmpty()
                || cluster.unknown().has(UnknownFields.NODES)) {
            return Optional.empty();
        }
        Map<String, Double> free = new LinkedHashMap<>();
        for (String resource : group.needsFree().amounts().keySet()) {
            if (fleet.nodes(fleet.alive()).stream()
                    .anyMatch(node -> node.unknown().hasResource(resource))) {
                return Optional.empty();
            }
            double amount = fleet.alive().stream()
                    .mapToDouble(node -> fleet.free(node, resource))
                    .sum();
            for (NodeType type : cluster.types()) {
                // These hosts start without any demand, so they may well be up by the time the library looks.
                long coming =
                        Math.max(0, Math.max(type.minWorkers() - fleet.workers(type.name()), type.startingHosts()));
                if (coming > 0 && type.started().unknown().hasResource(resource)) {
                    return Optional.empty();
                }
                amount += coming
                        * type.resources().overlaid(type.started().resources()).get(resource);
            }
            free.put(resource, amount);
        }
        return Optional.of(new Resources(free)).filter(found -> !found.covers(group.needsFree()));
    }
}
