package dev.berth.engine.format.scenario;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.format.document.DocumentValue;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A cluster's configuration, before any node is known.
 *
 * @param cluster has no nodes
 * @param headType the type to start a head from, if no snapshot has one
 * @param replicas by type, the replicas to start where no snapshot has any
 */
public record ClusterConfiguration(
        Cluster cluster, @Nullable String headType, Map<String, Long> replicas, DocumentValue origin) {}
