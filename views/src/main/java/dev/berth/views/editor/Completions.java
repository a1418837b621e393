package dev.berth.views.editor;

import dev.berth.engine.cluster.KubeGroup;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.explain.Rule;
import dev.berth.engine.format.ClusterReader;
import dev.berth.engine.format.ScenarioReader;
import dev.berth.engine.format.WorkloadReader;
import dev.berth.engine.label.Labels;
import dev.berth.engine.source.Words;
import dev.berth.engine.tpu.Generation;
import dev.berth.engine.workload.Strategy;
import dev.berth.views.model.Result;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What may be typed at the caret: the format's keys, and the labels and resources of this cluster. */
final class Completions {
    /** A word, what stands beside it in the list, and the text that it inserts. */
    record Completion(String word, String detail, String insert) {}

    private static final int MOST = 60;
    private static final Set<String> RESOURCE_KEYS = Set.of(
            "resources",
            "available",
            "bundles",
            "placement_group_bundles",
            "resources_per_worker",
            "resources_per_bundle",
            "entrypoint_resources");
    private static final List<String> ACTOR_KEYS = List.of(
            "num_cpus", "num_gpus", "memory", "accelerator_type", "resources", "label_selector", "fallback_strategy");

    private Completions() {}

    static List<Completion> at(CaretContext context, @Nullable Result result) {
        String typed = context.word().toLowerCase(Locale.ROOT);
        String key = context.key();
        return (key == null ? keys(context, result) : values(context, key, result))
                .filter(each -> each.word.toLowerCase(Locale.ROOT).contains(typed))
                .sorted(Comparator.comparing(
                        each -> !each.word.toLowerCase(Locale.ROOT).startsWith(typed)))
                .limit(MOST)
                .toList();
    }

    private static boolean holdsLabels(String key) {
        return key.contains("label_selector") || key.endsWith("labels") || key.equals("hard") || key.equals("soft");
    }

    private static Stream<Completion> keys(CaretContext context, @Nullable Result result) {
        String parent = context.parent();
        if (holdsLabels(parent)) {
            return Stream.ofNullable(result)
                    .map(planned -> planned.analysis().catalog())
                    .flatMap(catalog -> catalog.keys().stream()
                            .map(key -> new Completion(
                                    key,
                                    Words.count(
                                            catalog.values(key).values().stream()
                                                    .mapToInt(count -> count)
                                                    .sum(),
                                            "node"),
                                    key + ": ")));
        }
        if (parent.equals("ignore")) {
            return words(Rule.ids());
        }
        Collection<String> keys = RESOURCE_KEYS.contains(parent)
                ? result == null
                        ? List.of(Resources.CPU, Resources.GPU, Resources.TPU, Resources.MEMORY)
                        : result.resourceNames()
                : switch (parent) {
                    case "" -> ScenarioReader.KEYS;
                    case "settings" -> ScenarioReader.SETTINGS;
                    case "cluster" -> ClusterReader.KEYS;
                    case "nodes" -> ClusterReader.NODE_KEYS;
                    case "workloads" ->
                        WorkloadReader.keysByKind().getOrDefault(context.kind(), List.of("name", "kind"));
                    case "deployments" ->
                        WorkloadReader.keysByKind().getOrDefault("serve_deployment", List.of()).stream()
                                .filter(key -> key.equals("name") || key.contains("_"))
                                .toList();
                    case "ray_actor_options" -> ACTOR_KEYS;
                    case "fallback_strategy" -> List.of("label_selector", "bundles", "bundle_label_selector");
                    case "autoscaling_config" -> List.of("min_replicas", "initial_replicas", "max_replicas");
                    case "workerGroupSpecs" -> KubeGroup.KEYS;
                    default ->
                        context.path().size() > 1 && context.path().get(1).equals("node_types")
                                ? ClusterReader.TYPE_KEYS
                                : List.<String>of();
                };
        return keys.stream().map(key -> new Completion(key, "", key + ": "));
    }

    private static Stream<Completion> values(CaretContext context, String key, @Nullable Result result) {
        if (result != null
                && (holdsLabels(context.parent()) || key.equals("accelerator_type") || key.equals("topology"))) {
            String label = holdsLabels(context.parent())
                    ? key
                    : key.equals("topology") ? Labels.TOPOLOGY : Labels.ACCELERATOR_TYPE;
            return result.analysis().catalog().values(label).entrySet().stream()
                    .map(value -> new Completion(
                            value.getKey(),
                            value.getValue() == 0 ? "can launch" : Words.count(value.getValue(), "node"),
                            value.getKey()));
        }
        return words(
                switch (key) {
                    case "kind" ->
                        context.parent().equals("workloads")
                                ? WorkloadReader.keysByKind().keySet()
                                : List.<String>of();
                    case "strategy", "placement_strategy", "placement_group_strategy" ->
                        Arrays.stream(Strategy.values()).map(Strategy::name).toList();
                    case "scheduling_strategy" -> List.of("DEFAULT", "SPREAD");
                    case "accelerator_version" -> Generation.versions();
                    case "autoscaler" -> List.of("v2", "v1", "none");
                    case "type" ->
                        result == null
                                ? List.<String>of()
                                : result.analysis().scenario().cluster().types().stream()
                                        .map(NodeType::name)
                                        .toList();
                    default -> List.<String>of();
                });
    }

    private static Stream<Completion> words(Collection<String> words) {
        return words.stream().map(word -> new Completion(word, "", word));
    }
}
