package dev.berth.views.editor;

import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.explain.evidence.SelectorMatchCandidates;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.format.kind.SchemaKey;
import dev.berth.engine.format.kind.WorkloadKinds;
import dev.berth.engine.format.kuberay.KubeRayGroupSettings;
import dev.berth.engine.format.scenario.ScenarioSchema;
import dev.berth.engine.label.Labels;
import dev.berth.engine.wording.Words;
import dev.berth.views.state.planning.ShownPlan;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Computes the completions at the caret: the schema's keys, and the labels and resources of the planned cluster. */
final class CompletionFinder {
    /** One completion: the word that is listed, a note beside it, and the text that it inserts. */
    record Completion(String word, String detail, String insert) {}

    private static final int MAX_SHOWN = 60;

    private CompletionFinder() {}

    static List<Completion> at(CaretContext context, @Nullable ShownPlan shownPlan) {
        String typed = context.word().toLowerCase(Locale.ROOT);
        String key = context.key();
        return (key == null ? keys(context, shownPlan) : values(context, key, shownPlan))
                .filter(each -> each.word.toLowerCase(Locale.ROOT).contains(typed))
                .sorted(Comparator.comparing(
                        each -> !each.word.toLowerCase(Locale.ROOT).startsWith(typed)))
                .limit(MAX_SHOWN)
                .toList();
    }

    private static boolean holdsLabels(String key) {
        return key.contains("label_selector") || key.endsWith("labels") || key.equals("hard") || key.equals("soft");
    }

    private static Stream<Completion> keys(CaretContext context, @Nullable ShownPlan shownPlan) {
        String parent = context.parent();
        if (holdsLabels(parent)) {
            return Stream.ofNullable(shownPlan)
                    .map(ShownPlan::catalog)
                    .flatMap(catalog -> catalog.keys().stream()
                            .map(key -> new Completion(
                                    key,
                                    Words.count(
                                            catalog.values(key).values().stream()
                                                    .mapToInt(count -> Math.max(0, count))
                                                    .sum(),
                                            "node"),
                                    key + ": ")));
        }
        if (parent.equals("ignore")) {
            return words(RuleId.ids());
        }
        Collection<String> resources = shownPlan == null
                ? List.of(Resources.CPU, Resources.GPU, Resources.TPU, Resources.MEMORY)
                : shownPlan.resourceNames();
        Collection<String> keys =
                ScenarioSchema.named(parent).anyMatch(SchemaKey::holdsResources) ? resources : schemaKeys(context);
        return keys.stream().map(key -> new Completion(key, "", key + ": "));
    }

    private static Stream<Completion> values(CaretContext context, String key, @Nullable ShownPlan shownPlan) {
        if (shownPlan != null
                && (holdsLabels(context.parent()) || key.equals("accelerator_type") || key.equals("topology"))) {
            String labelOfOption = key.equals("topology") ? Labels.TOPOLOGY : Labels.ACCELERATOR_TYPE;
            String label = holdsLabels(context.parent()) ? key : labelOfOption;
            return shownPlan.catalog().values(label).entrySet().stream()
                    .map(value -> new Completion(
                            value.getKey(), SelectorMatchCandidates.phrase(value.getValue()), value.getKey()));
        }
        return words(
                switch (key) {
                    case "kind" -> context.parent().equals("workloads") ? WorkloadKinds.IDS : List.<String>of();
                    case "type" ->
                        shownPlan == null
                                ? List.<String>of()
                                : Lists.map(shownPlan.cluster().types(), NodeType::name);
                    default ->
                        ScenarioSchema.named(key)
                                .flatMap(found -> found.choices().stream())
                                .distinct()
                                .toList();
                });
    }

    private static Stream<Completion> words(Collection<String> words) {
        return words.stream().map(word -> new Completion(word, "", word));
    }

    private static Collection<String> schemaKeys(CaretContext context) {
        String parent = context.parent();
        return switch (parent) {
            case "workloads" ->
                WorkloadKinds.IDS.contains(context.kind())
                        ? SchemaKey.names(WorkloadKinds.named(context.kind()).keys())
                        : List.of("name", "kind");
            case "deployments" -> WorkloadKinds.SERVE.configKeys();
            case "workerGroupSpecs" -> KubeRayGroupSettings.KEYS;
            case "node_types" -> List.<String>of();
            default ->
                ScenarioSchema.named(context.path().indexOf("node_types") == 1 ? "node_types" : parent)
                        .flatMap(key -> key.parts().stream())
                        .map(SchemaKey::name)
                        .distinct()
                        .toList();
        };
    }
}
