package dev.berth.engine.explain;

import static dev.berth.engine.source.Words.code;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.KubeGroup;
import dev.berth.engine.source.Edits;
import dev.berth.engine.source.Spelling;
import dev.berth.engine.source.Value;
import dev.berth.engine.workload.ServeDeployment;
import dev.berth.engine.workload.Workload;
import java.util.List;
import java.util.stream.Stream;

/** Keys that Kubernetes prunes or Serve drops without a word, and that are a slip away from a real one. */
final class MisspeltKey {
    private static final List<String> SPEC =
            List.of("headGroupSpec", "workerGroupSpecs", "rayVersion", "enableInTreeAutoscaling", "autoscalerOptions");
    private static final List<String> GROUP = KubeGroup.KEYS;
    private static final List<String> LAUNCHER_TYPE =
            List.of("resources", "labels", "min_workers", "max_workers", "node_config");
    private static final List<String> DEPLOYMENT = List.of(
            "name",
            "num_replicas",
            "autoscaling_config",
            "ray_actor_options",
            "max_replicas_per_node",
            "placement_group_bundles",
            "placement_group_strategy",
            "placement_group_bundle_label_selector");
    private static final List<String> ACTOR = List.of(
            "num_cpus",
            "num_gpus",
            "memory",
            "resources",
            "accelerator_type",
            "label_selector",
            "fallback_strategy",
            "runtime_env");
    private static final List<String> AUTOSCALING = List.of("min_replicas", "max_replicas", "initial_replicas");

    private MisspeltKey() {}

    static Stream<Finding> find(Cluster cluster) {
        Value origin = cluster.origin();
        if (origin == null || origin.has("node_types")) {
            return Stream.empty();
        }
        return Stream.concat(
                origin.has("headGroupSpec") ? among(origin, SPEC, "") : Stream.empty(),
                cluster.types().stream()
                        .flatMap(
                                type -> among(type.origin(), type.isKubeGroup() ? GROUP : LAUNCHER_TYPE, type.name())));
    }

    static Stream<Finding> find(Workload workload) {
        Value origin = workload.origin();
        Stream<Finding> ignored = !origin.isMapping()
                ? Stream.empty()
                : origin.itemsAt("ignore").stream()
                        .filter(item -> !Rule.ids().contains(item.text()))
                        .map(item -> Rule.MISSPELT_KEY
                                .warning(
                                        item,
                                        code(item.text()) + " is no rule, so ignoring it does nothing."
                                                + Spelling.suggestion(item.text(), Rule.ids()))
                                .about(item.text()));
        if (!(workload.spec() instanceof ServeDeployment) || !origin.isMapping()) {
            return ignored;
        }
        return Stream.of(
                        ignored,
                        among(origin, DEPLOYMENT, ""),
                        origin.find("ray_actor_options").stream().flatMap(options -> among(options, ACTOR, "actor")),
                        origin.find("autoscaling_config").stream()
                                .flatMap(config -> among(config, AUTOSCALING, "scaling")))
                .flatMap(each -> each);
    }

    private static Stream<Finding> among(Value mapping, List<String> known, String owner) {
        return mapping.entries().stream()
                .filter(entry -> !known.contains(entry.key()))
                .flatMap(entry -> Spelling.nearest(entry.key(), known).filter(near -> !mapping.has(near)).stream()
                        .map(near -> Rule.MISSPELT_KEY
                                .error(
                                        entry,
                                        code(entry.key())
                                                + " is no key here: it is dropped, and has no effect. Did you mean "
                                                + code(near) + "?")
                                .about(owner + "/" + entry.key())
                                .curedBy(Remedy.of("Rename it to " + near, () -> Edits.rename(entry, near)))));
    }
}
