package dev.berth.engine.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.label.Labels;
import dev.berth.engine.origin.Origin;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What runs now and what may be launched.
 *
 * @param maxWorkers the cluster's limit in hosts, without the head
 * @param stuckLaunches what a live autoscaler says of nodes that are pending or failed to start
 * @param taken when it was read, if it is live
 */
public record Cluster(
        @Nullable String rayVersion,
        Scaling scaling,
        @Nullable Long maxWorkers,
        @Nullable Double idleTimeoutSeconds,
        List<NodeType> types,
        List<RayNode> nodes,
        UnknownFields unknown,
        List<String> stuckLaunches,
        @Nullable Instant taken,
        Written written) {
    /**
     * Where a cluster was written.
     *
     * @param scaling what configures it: a scenario's {@code cluster}, a manifest's spec or a launcher file
     * @param state what lists its nodes, which may be in another file
     * @param suspendedBy the switch that keeps every node from running, if one is on
     * @param remarks what its reader found wrong in the terms of its own format
     */
    public record Written(
            @Nullable Origin scaling,
            @Nullable Origin state,
            @Nullable Origin suspendedBy,
            List<Finding> remarks) {}

    public static final Cluster EMPTY = new Cluster(
            null,
            Scaling.V2,
            null,
            null,
            List.of(),
            List.of(),
            UnknownFields.NONE,
            List.of(),
            null,
            new Written(null, null, null, List.of()));

    /** Which autoscaler runs. Version 1 is blind to labels. */
    public enum Scaling {
        V2,
        V1,
        NONE
    }

    public boolean isSuspended() {
        return written.suspendedBy != null;
    }

    public boolean isEmpty() {
        return types.isEmpty() && nodes.isEmpty();
    }

    public Optional<NodeType> type(@Nullable String name) {
        return types.stream().filter(type -> type.name().equals(name)).findFirst();
    }

    /** The types of which workers could exist: all but a type that only the head has. */
    public List<NodeType> workerTypes() {
        Set<String> headTypes = nodes.stream()
                .filter(RayNode::head)
                .map(node -> requireNonNullElse(node.type(), ""))
                .collect(Collectors.toSet());
        return Lists.filter(types, type -> type.maxWorkers() > 0 || !headTypes.contains(type.name()));
    }

    /** The ids and slice names in use, which a started node must avoid. */
    public Set<String> takenNames() {
        return nodes.stream()
                .flatMap(node -> Stream.of(node.id(), requireNonNullElse(node.slice(), node.id())))
                .collect(Collectors.toSet());
    }

    /** The values of a label that some worker is sure to have, running or yet to launch. A node's id or slice exists only once it runs. */
    public List<String> failureDomains(String key) {
        boolean single = key.equals(Labels.NODE_ID) || key.equals(Labels.SLICE_NAME);
        Stream<NodeLocation> launchable =
                types.stream().filter(type -> !single && type.maxWorkers() > 0).map(NodeLocation::of);
        Stream<NodeLocation> running =
                nodes.stream().filter(node -> !node.head()).map(node -> NodeLocation.of(node, this));
        return Stream.concat(running, launchable)
                .flatMap(place -> place.sureValues(key))
                .distinct()
                .sorted()
                .toList();
    }

    public boolean hasUnknownLabel(String key) {
        return nodes.stream().anyMatch(node -> node.unknown().hasLabel(key))
                || types.stream().anyMatch(type -> type.started().unknown().hasLabel(key));
    }

    /** A quick test, false only if no limit can be passed. */
    public boolean mayExceedLimits() {
        return maxWorkers != null || workerTypes().stream().anyMatch(type -> type.maxWorkers() < nodes.size());
    }

    public Cluster with(List<NodeType> otherTypes, List<RayNode> otherNodes) {
        return new Cluster(
                rayVersion,
                scaling,
                maxWorkers,
                idleTimeoutSeconds,
                otherTypes,
                otherNodes,
                unknown,
                stuckLaunches,
                taken,
                written);
    }

    public Cluster running(String version) {
        return new Cluster(
                version, scaling, maxWorkers, idleTimeoutSeconds, types, nodes, unknown, stuckLaunches, taken, written);
    }
}
