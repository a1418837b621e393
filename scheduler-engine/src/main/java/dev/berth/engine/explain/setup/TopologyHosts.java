package dev.berth.engine.explain.setup;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.input.Quantity;
import dev.berth.engine.origin.Field;
import dev.berth.engine.origin.SourceChange;
import dev.berth.engine.tpu.SliceShape;
import dev.berth.engine.wording.Words;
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
        String key = type.origin().spelling(Field.HOSTS_PER_REPLICA);
        double hosts = shape.topology().chips() / perHost;
        Finding finding = RuleId.TOPOLOGY_HOSTS
                .error(
                        type.origin().place(Field.HOSTS_PER_REPLICA),
                        "A replica of " + code(type.name()) + " has " + Words.count(type.hostsPerReplica(), "host")
                                + " of " + Quantity.format(perHost) + " chips, but the topology " + shape.topology()
                                + " has " + shape.topology().chips() + " chips.")
                .summarisedAs(FindingSummary.of("Its hosts do not add up to its topology")
                        .fact("Node type", code(type.name()))
                        .fact(
                                "A replica",
                                Words.count(type.hostsPerReplica(), "host") + " of " + Quantity.format(perHost)
                                        + " chips")
                        .fact(
                                "Topology",
                                shape.topology() + ", of " + shape.topology().chips() + " chips"))
                .about(type.name());
        return Optional.of(
                hosts != Math.rint(hosts)
                        ? finding.adding("Correct the topology, or the chips of a host.")
                        : finding.adding("Set " + code(key) + " to " + (long) hosts + ".")
                                .curedBy(
                                        "Set " + key + " of " + type.name() + " to " + (long) hosts,
                                        new SourceChange.Put(type.origin(), Field.HOSTS_PER_REPLICA, (long) hosts)));
    }
}
