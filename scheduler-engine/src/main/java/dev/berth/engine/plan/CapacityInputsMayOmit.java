package dev.berth.engine.plan;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.cluster.UnknownFields;
import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.Demand;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Room for a workload that may exist, though the input does not show it. Such a workload is never called impossible.
 *
 * @param node one that matches, and whose amount of {@code resource} is unknown; null if the list of nodes is cut off
 */
public record CapacityInputsMayOmit(@Nullable RayNode node, String resource) {
    /** Returns a function that finds where a demand may have unseen room in this cluster. */
    public static Function<Demand, Optional<CapacityInputsMayOmit>> in(Cluster cluster) {
        if (cluster.unknown().has(UnknownFields.NODES)) {
            return demand -> Optional.of(new CapacityInputsMayOmit(null, ""));
        }
        List<RayNode> unsized = Stream.concat(
                        cluster.nodes().stream(),
                        cluster.workerTypes().stream()
                                .filter(type -> type.maxWorkers() > 0)
                                .map(NodeType::sampleNode))
                .filter(node ->
                        node.unknown().fields().stream().anyMatch(field -> field.startsWith(UnknownFields.RESOURCES)))
                .toList();
        return demand -> demand.allNeeds()
                .flatMap(need -> unsized.stream().flatMap(node -> on(node, need).stream()))
                .findFirst();
    }

    private static Optional<CapacityInputsMayOmit> on(RayNode node, Bundle need) {
        Resources lacking = need.resources()
                .withoutImplicit()
                .filter((name, amount) -> node.resources().get(name) < amount);
        return node.passes(need.selector())
                        && lacking.amounts().keySet().stream()
                                .allMatch(name -> node.unknown().hasResource(name)
                                        && !node.resources().contains(name))
                ? lacking.amounts().keySet().stream().findFirst().map(name -> new CapacityInputsMayOmit(node, name))
                : Optional.empty();
    }
}
