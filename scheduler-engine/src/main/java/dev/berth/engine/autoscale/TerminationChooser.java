package dev.berth.engine.autoscale;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.input.Quantity;
import dev.berth.engine.placement.Fleet;
import dev.berth.engine.placement.NodeCapacity;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Chooses the nodes that a round ends. The head, and nodes of no known type, are never among them. */
final class TerminationChooser {
    private final Cluster cluster;
    private final Fleet fleet;
    private final IntToDoubleFunction idleSeconds;
    private final Map<String, List<Integer>> workersByType = new HashMap<>();
    private final Map<Integer, ScalingDecision.Termination> chosen = new TreeMap<>();

    TerminationChooser(Cluster cluster, Fleet fleet, IntToDoubleFunction idleSeconds) {
        this.cluster = cluster;
        this.fleet = fleet;
        this.idleSeconds = idleSeconds;
        cluster.types().forEach(type -> workersByType.put(type.name(), new ArrayList<>()));
        for (int node = 0; node < fleet.size(); node++) {
            List<Integer> workers = workersByType.get(fleet.node(node).type());
            if (workers != null && fleet.isAlive(node) && !fleet.node(node).head()) {
                workers.add(node);
            }
        }
    }

    List<ScalingDecision.Termination> chosen() {
        return List.copyOf(chosen.values());
    }

    /** @param clusterExcess the workers, running or planned, above the cluster's limit */
    void aboveLimits(long clusterExcess) {
        for (NodeType type : cluster.types()) {
            end(
                    workers(type),
                    workers(type).size() - type.maxWorkers(),
                    type.name() + " is above its maximum of " + type.maxWorkers() + " hosts");
        }
        if (clusterExcess <= chosen.size()) {
            return;
        }
        List<Integer> remaining = cluster.types().stream()
                .flatMap(type -> workers(type).stream())
                .filter(node -> !chosen.containsKey(node))
                .sorted()
                .toList();
        end(
                remaining,
                clusterExcess - chosen.size(),
                "the cluster is above its maximum of " + cluster.maxWorkers() + " workers");
    }

    void idle(RoundHosts hosts, IntPredicate needed) {
        for (int at = 0; at < cluster.types().size(); at++) {
            NodeType type = cluster.types().get(at);
            Double timeout =
                    type.idleTimeoutSeconds() != null ? type.idleTimeoutSeconds() : cluster.idleTimeoutSeconds();
            long spare = hosts.count(at)
                    - workers(type).stream().filter(chosen::containsKey).count()
                    - type.minWorkers();
            for (int node : workers(type)) {
                if (timeout != null
                        && spare > 0
                        && idleSeconds.applyAsDouble(node) > timeout
                        && !chosen.containsKey(node)
                        && !needed.test(node)) {
                    spare--;
                    choose(
                            node,
                            "idle for " + Quantity.format(idleSeconds.applyAsDouble(node)) + " s, past its timeout of "
                                    + Quantity.format(timeout) + " s");
                }
            }
        }
    }

    /** Longest idle first, then least used. */
    private void end(List<Integer> nodes, long excess, String why) {
        if (excess > 0) {
            nodes.stream()
                    .sorted(Comparator.<Integer>comparingDouble(node -> -idleSeconds.applyAsDouble(node))
                            .thenComparingDouble(this::meanUse))
                    .limit(excess)
                    .forEach(node -> choose(node, why));
        }
    }

    private void choose(int node, String why) {
        chosen.put(node, new ScalingDecision.Termination(fleet.node(node).id(), why));
    }

    private double meanUse(int node) {
        NodeCapacity capacity = fleet.capacity(node);
        return IntStream.range(0, capacity.size())
                .filter(at -> !capacity.isHiddenAt(at))
                .mapToDouble(at -> 1 - (double) capacity.freeAt(at) / capacity.totalAt(at))
                .average()
                .orElse(0);
    }

    private List<Integer> workers(NodeType type) {
        return workersByType.getOrDefault(type.name(), List.of());
    }
}
