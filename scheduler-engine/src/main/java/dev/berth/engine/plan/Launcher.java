package dev.berth.engine.plan;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.placement.Fleet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Turns wanted hosts into started nodes, as KubeRay does. */
final class Launcher {
    private final Cluster cluster;
    private final Fleet fleet;
    private final Map<String, Integer> nextReplica = new HashMap<>();
    private final Set<String> takenNames;

    /** @param original the cluster before any node was taken away, whose names are not used again */
    Launcher(Cluster original, Fleet fleet) {
        cluster = original;
        this.fleet = fleet;
        takenNames = original.takenNames();
    }

    /** Starts whole replicas, rounding down, and returns the hosts started. */
    Map<String, Integer> start(Map<String, Integer> wanted) {
        Map<String, Integer> started = new TreeMap<>();
        for (NodeType type : cluster.types()) {
            int replicas = wanted.getOrDefault(type.name(), 0) / type.hostsPerReplica();
            for (int each = 0; each < replicas; each++) {
                int replica = type.firstFreeReplica(nextReplica.getOrDefault(type.name(), 0), takenNames);
                nextReplica.put(type.name(), replica + 1);
                for (int host = 0; host < type.hostsPerReplica(); host++) {
                    fleet.add(type.start(replica, host, false));
                }
                started.merge(type.name(), type.hostsPerReplica(), Integer::sum);
            }
        }
        return started;
    }

    /** The hosts that come of these wanted ones, by type. */
    Map<String, Integer> wholeReplicas(Map<String, Integer> wanted) {
        Map<String, Integer> hosts = new TreeMap<>();
        for (NodeType type : cluster.types()) {
            int whole = wanted.getOrDefault(type.name(), 0) / type.hostsPerReplica() * type.hostsPerReplica();
            if (whole > 0) {
                hosts.put(type.name(), whole);
            }
        }
        return hosts;
    }
}
