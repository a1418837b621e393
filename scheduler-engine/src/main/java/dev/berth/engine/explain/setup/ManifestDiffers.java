package dev.berth.engine.explain.setup;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.label.Labels;
import dev.berth.engine.origin.Origin;
import dev.berth.engine.wording.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Running nodes that the node types would not have started. */
final class ManifestDiffers {
    private static final int MOST_LISTED = 4;

    private ManifestDiffers() {}

    static List<Finding> find(Cluster cluster) {
        Origin manifest = cluster.written().scaling();
        if (cluster.taken() == null || cluster.types().isEmpty() || manifest == null) {
            return List.of();
        }
        Map<String, List<RayNode>> byGroup = cluster.nodes().stream()
                .filter(node -> !node.head() && node.labels().containsKey(Labels.NODE_GROUP))
                .collect(Collectors.groupingBy(
                        node -> node.labels().getOrDefault(Labels.NODE_GROUP, ""), TreeMap::new, Collectors.toList()));
        List<Finding> findings = new ArrayList<>();
        byGroup.forEach((group, nodes) -> cluster.type(group)
                .map(type -> unlike(type, nodes))
                .orElseGet(() -> Optional.of(RuleId.MANIFEST_DIFFERS
                        .warning(
                                manifest.place(),
                                "The manifest has no group " + code(group) + ", of which the cluster runs "
                                        + Words.count(nodes.size(), "node") + ".")
                        .summarisedAs(FindingSummary.of("The manifest lacks a group that runs")
                                .fact("Group", code(group))
                                .fact("Running", Words.count(nodes.size(), "node")))
                        .adding("Is it this cluster's manifest?")))
                .ifPresent(finding -> findings.add(finding.about(group))));
        return findings;
    }

    private static Optional<Finding> unlike(NodeType type, List<RayNode> nodes) {
        List<List<String>> differing =
                Lists.filter(Lists.map(nodes, node -> differences(type, node)), each -> !each.isEmpty());
        return differing.stream()
                .findFirst()
                .map(first -> RuleId.MANIFEST_DIFFERS
                        .warning(
                                type.origin().place(),
                                code(type.name()) + " differs from " + differing.size() + " of its "
                                        + Words.count(nodes.size(), "running node") + ": "
                                        + Words.list(first, MOST_LISTED)
                                        + ".")
                        .summarisedAs(FindingSummary.of("The manifest differs from the running nodes")
                                .fact("Node type", code(type.name()))
                                .fact("Nodes", differing.size() + " of " + nodes.size())
                                .facts("Differs", first))
                        .adding("Running nodes keep what they have; only new ones get the manifest's."));
    }

    /** Memory is left out, since Ray sets part of it aside; so is the head resource, which one host of a slice has. */
    private static List<String> differences(NodeType type, RayNode node) {
        List<String> all = new ArrayList<>();
        type.labels().forEach((key, value) -> {
            String running = node.labels().get(key);
            if (!value.equals(running) && !node.unknown().hasLabel(key)) {
                all.add(code(key) + " is " + code(value) + " here and " + (running == null ? "absent" : code(running))
                        + " there");
            }
        });
        type.resources().amounts().forEach((name, amount) -> {
            boolean comparable = !name.endsWith(Resources.MEMORY)
                    && !name.endsWith("-head")
                    && !node.unknown().hasResource(name);
            if (comparable && node.resources().get(name) != amount) {
                all.add(code(name) + " is " + Resources.format(name, amount) + " here and "
                        + Resources.format(name, node.resources().get(name)) + " there");
            }
        });
        return all;
    }
}
