package dev.berth.engine.explain;

import static dev.berth.engine.source.Words.code;

import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.source.Quantity;
import dev.berth.engine.source.Words;
import dev.berth.engine.tpu.SliceShape;
import java.util.Map;
import java.util.Optional;

/** A TPU group whose hosts do not add up to its topology. */
final class TopologyHosts {
    private TopologyHosts() {}

    static Optional<Finding> find(NodeType type) {
        SliceShape shape = type.started().tpu();
        double perHost = type.resources().get(Resources.TPU);
        if (shape == null
                || perHost == 0
                || type.hostsPerReplica() * perHost == shape.topology().chips()) {
            return Optional.empty();
        }
        String key = type.isKubeGroup() ? "numOfHosts" : "hosts_per_replica";
        double hosts = shape.topology().chips() / perHost;
        Finding finding = Rule.TOPOLOGY_HOSTS
                .error(
                        type.origin().nearest(type.origin().has(key) ? key : "groupName"),
                        "A replica of " + code(type.name()) + " has " + Words.count(type.hostsPerReplica(), "host")
                                + " of " + Quantity.format(perHost) + " chips, but the topology " + shape.topology()
                                + " has " + shape.topology().chips() + " chips.")
                .about(type.name());
        return Optional.of(
                hosts != Math.rint(hosts)
                        ? finding.adding("Correct the topology, or the chips of a host.")
                        : finding.adding("Set " + code(key) + " to " + (long) hosts + ".")
                                .curedBy(new Bounds(type).set(Map.of(key, (long) hosts))));
    }
}
