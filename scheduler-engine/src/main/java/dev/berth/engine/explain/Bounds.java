package dev.berth.engine.explain;

import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.source.Edits;
import java.util.LinkedHashMap;
import java.util.Map;

/** A node type's limits in the words and units of the file that declares it. */
record Bounds(NodeType type) {
    String maxKey() {
        return type.isKubeGroup() ? "maxReplicas" : "max_workers";
    }

    String minKey() {
        return type.isKubeGroup() ? "minReplicas" : "min_workers";
    }

    /** The figure to write for at least this many hosts, in whole replicas. */
    long figure(long hosts) {
        long replicas = (hosts + type.hostsPerReplica() - 1) / type.hostsPerReplica();
        return type.isKubeGroup() || (type.hostsPerLaunch() > 1 && type.origin().has("node_config"))
                ? replicas
                : replicas * type.hostsPerReplica();
    }

    Remedy raiseMax(long hosts) {
        return set(Map.of(maxKey(), figure(hosts)));
    }

    /** Gives some keys of this type alone one figure. */
    Remedy set(Map<String, Long> figures) {
        return new Remedy(
                "Set " + String.join(" and ", figures.keySet()) + " of " + type.name() + " to "
                        + figures.values().iterator().next(),
                () -> Edits.confinedTo(type.origin(), Edits.putAll(type.origin(), figures)));
    }

    Remedy raiseMin(long hosts) {
        Map<String, Long> figures = new LinkedHashMap<>(Map.of(minKey(), figure(hosts)));
        if (figure(hosts) > figure(type.maxWorkers())) {
            figures.put(maxKey(), figure(hosts));
        }
        return set(figures);
    }
}
