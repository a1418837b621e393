package dev.berth.engine.capacity;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.origin.Field;
import dev.berth.engine.workload.Scenario;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** A cluster under other limits, as its files would give it once they are edited. */
final class ScenarioWithLimits {
    private ScenarioWithLimits() {}

    /** @param types every type of the cluster, in its order */
    static Scenario scenario(Scenario scenario, List<NodeType> types) {
        Cluster cluster = scenario.cluster();
        List<RayNode> nodes = new ArrayList<>();
        // With no snapshot, the running nodes are those that a manifest starts, and so they follow its limits.
        boolean startedByManifest =
                Objects.equals(cluster.written().scaling(), cluster.written().state());
        cluster.nodes().stream()
                .filter(node -> node.head()
                        || !startedByManifest
                        || cluster.type(node.type())
                                .filter(ScenarioWithLimits::startsItsNodes)
                                .isEmpty())
                .forEach(nodes::add);
        for (int at = 0; startedByManifest && at < types.size(); at++) {
            NodeType type = types.get(at);
            long replicas = startsItsNodes(type)
                    ? Math.min(
                                    type.maxWorkers(),
                                    Math.max(
                                            type.minWorkers(),
                                            replicas(cluster.types().get(at), type)
                                                            .orElse(0L)
                                                    * type.hostsPerReplica()))
                            / type.hostsPerReplica()
                    : 0;
            int first =
                    nodes.stream().anyMatch(node -> node.head() && type.name().equals(node.type())) ? 1 : 0;
            for (int replica = first; replica < first + replicas; replica++) {
                for (int host = 0; host < type.hostsPerReplica(); host++) {
                    nodes.add(type.start(replica, host, false));
                }
            }
        }
        return new Scenario(scenario.settings(), cluster.with(types, nodes), scenario.workloads());
    }

    private static boolean startsItsNodes(NodeType type) {
        return type.manager() == NodeType.Manager.KUBERAY;
    }

    /** What a group's {@code replicas} become, if it has them: never above the new maximum, and down with a minimum that they only repeated. */
    static Optional<Long> replicas(NodeType old, NodeType now) {
        long hosts = old.hostsPerReplica();
        return old.origin().wholeNumber(Field.REPLICAS).map(asked -> {
            long kept = now.maxWorkers() < old.maxWorkers() ? Math.min(asked, now.maxWorkers() / hosts) : asked;
            return asked * hosts <= old.minWorkers() && now.minWorkers() < old.minWorkers()
                    ? Math.min(kept, now.minWorkers() / hosts)
                    : kept;
        });
    }
}
