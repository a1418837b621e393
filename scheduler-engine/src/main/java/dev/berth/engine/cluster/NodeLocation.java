package dev.berth.engine.cluster;

import dev.berth.engine.label.Clause;
import dev.berth.engine.label.Labels;
import dev.berth.engine.label.Selector;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Where a node is, by its Ray labels and by what its pod is held to. An outage takes a machine whatever Ray was told of it. */
public record NodeLocation(Map<String, String> rayLabels, Map<String, Set<String>> ofPod) {
    /** Kubernetes' names for what Ray also has a label for. */
    private static final Map<String, String> RAY_KEYS = Map.of(
            "topology.kubernetes.io/zone",
            Labels.ZONE,
            "failure-domain.beta.kubernetes.io/zone",
            Labels.ZONE,
            "topology.gke.io/zone",
            Labels.ZONE,
            "topology.kubernetes.io/region",
            Labels.REGION,
            "failure-domain.beta.kubernetes.io/region",
            Labels.REGION);

    public static NodeLocation of(RayNode node, Cluster cluster) {
        return new NodeLocation(
                node.labels(),
                cluster.type(node.type())
                        .map(type -> type.started().pod().whereabouts())
                        .orElse(Map.of()));
    }

    public static NodeLocation of(NodeType type) {
        return new NodeLocation(type.sample().labels(), type.started().pod().whereabouts());
    }

    /** Whether it is sure to be among what the selector names. A pod that may run in another zone too is not. */
    public boolean isWithin(Selector selector) {
        return selector.clauses().stream().allMatch(this::isWithin);
    }

    private boolean isWithin(Clause clause) {
        List<Set<String>> accounts = accountsOf(clause.key());
        if (accounts.isEmpty()) {
            return clause.negated();
        }
        return accounts.stream()
                .anyMatch(values -> values.stream().allMatch(value -> clause.matches(Map.of(clause.key(), value))));
    }

    /** The values of a label that it is sure to have: one, or two where Ray's label and the pod disagree. */
    public Stream<String> sureValues(String key) {
        return accountsOf(key).stream()
                .filter(values -> values.size() == 1)
                .flatMap(Set::stream)
                .distinct();
    }

    /** The values that it may have. What the pod is held to counts before what Ray is told. */
    public Set<String> possibleValues(String key) {
        return accountsOf(key).stream().findFirst().orElse(Set.of());
    }

    /** What the pod says of a label, then what Ray's labels do. */
    private List<Set<String>> accountsOf(String key) {
        String rayKey = RAY_KEYS.getOrDefault(key, key);
        return Stream.concat(
                        Stream.ofNullable(ofPod.getOrDefault(rayKey, ofPod.get(key))),
                        Stream.ofNullable(rayLabels.getOrDefault(key, rayLabels.get(rayKey)))
                                .map(Set::of))
                .toList();
    }
}
