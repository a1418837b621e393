package dev.berth.engine.format.launcher;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.release.RayRelease;
import dev.berth.engine.wording.SpellingSuggestions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds what makes {@code ray up} refuse a file. Mirrors {@code python/ray/autoscaler/ray-schema.json}, and
 * {@code prepare_local} in {@code python/ray/autoscaler/_private/local/config.py}.
 */
final class LauncherRefusalCheck {
    /** The top-level keys of the schema, and {@code min_workers}, {@code head_node} and {@code worker_nodes}, which Ray converts first. */
    private static final List<String> KEYS =
            List.of(("cluster_name auth_mode max_workers upscaling_speed idle_timeout_minutes provider auth"
                            + " docker head_node_type file_mounts cluster_synced_files file_mounts_sync_continuously rsync_exclude rsync_filter"
                            + " metadata initialization_commands setup_commands head_setup_commands worker_setup_commands"
                            + " head_start_ray_commands worker_start_ray_commands no_restart available_node_types min_workers head_node"
                            + " worker_nodes")
                    .split(" ", -1));

    static final List<String> KEYS_OF_NODE_TYPE = List.of(("node_config resources labels min_workers max_workers"
                    + " idle_timeout_s priority initialization_commands worker_setup_commands docker")
            .split(" ", -1));

    private static final List<String> KEYS_OF_OLD_RELEASES =
            List.of("initial_workers", "autoscaling_mode", "target_utilization_fraction", "worker_default_node_type");

    private LauncherRefusalCheck() {}

    static List<Finding> of(DocumentValue file, RayRelease release) {
        List<Finding> findings = new ArrayList<>();
        for (DocumentValue entry : file.entries()) {
            boolean isTaken = KEYS.contains(entry.key())
                    || (release.predatesKnown() && KEYS_OF_OLD_RELEASES.contains(entry.key()));
            boolean dependsOnPlaceholder = entry.unfilledKey() != null || entry.undecided() != null;
            if (!isTaken && !dependsOnPlaceholder) {
                String advice = KEYS_OF_OLD_RELEASES.contains(entry.key())
                        ? " Early releases took it. This plan is for " + release
                                + "; give another with `--ray-version`."
                        : SpellingSuggestions.suggestion(entry.key(), KEYS);
                findings.add(refusal(entry, "its schema has no key " + code(entry.key()) + "." + advice));
            }
        }
        file.entriesAt("available_node_types").stream()
                .filter(DocumentValue::isMapping)
                .forEach(type -> findings.addAll(ofNodeType(type)));
        if ("local".equals(file.textAt("provider", "type"))) {
            Stream.of("available_node_types", "head_node", "worker_nodes")
                    .flatMap(key -> file.find(key).stream())
                    .filter(nodes -> nodes.isMapping()
                            && !nodes.entries().isEmpty()
                            && !nodes.has(ClusterLauncherReader.ON_PREMISES_TYPE))
                    .forEach(nodes -> findings.add(refusal(
                            nodes,
                            "the provider `local` takes no " + code(nodes.key())
                                    + ". List the machines under `worker_ips`.")));
            findings.addAll(repeatedMachines(file.require("provider")));
        }
        if (!release.predatesKnown()) {
            file.find("provider")
                    .filter(DocumentValue::isMapping)
                    .flatMap(provider -> provider.find("type"))
                    .filter(type -> type.isScalar() && type.text().equals("kubernetes"))
                    .ifPresent(
                            type -> findings.add(
                                    refusal(
                                            type,
                                            release
                                                    + " has no provider `kubernetes`. Describe the cluster as a RayCluster of KubeRay, or give an early release with `--ray-version`.")));
        }
        return findings;
    }

    /** A key that is close to a real one is left to the check for misspelt keys, which has a fix. */
    private static List<Finding> ofNodeType(DocumentValue type) {
        return type.entries().stream()
                .filter(entry -> entry.unfilledKey() == null && entry.undecided() == null && entry.unfilled() == null)
                .filter(entry -> !KEYS_OF_NODE_TYPE.contains(entry.key())
                        && SpellingSuggestions.nearest(entry.key(), KEYS_OF_NODE_TYPE)
                                .isEmpty())
                .map(entry -> refusal(
                                entry,
                                "its schema has no key " + code(entry.key()) + " in a node type. The cloud's own"
                                        + " settings belong under `node_config`.")
                        .about(type.key() + "/" + entry.key()))
                .toList();
    }

    /** Mirrors the assertions of {@code ClusterState} in {@code python/ray/autoscaler/_private/local/node_provider.py}. */
    private static List<Finding> repeatedMachines(DocumentValue provider) {
        Stream<DocumentValue> workers = provider.find("worker_ips").filter(DocumentValue::isList).stream()
                .flatMap(list -> list.items().stream());
        Set<String> seen = new HashSet<>();
        return Stream.concat(provider.find("head_ip").stream(), workers)
                .filter(address -> address.isScalar() && address.text().matches("[\\d.]+") && !seen.add(address.text()))
                .map(address -> refusal(
                        address,
                        "the machine " + code(address.text())
                                + " is listed twice. The head takes work too, without being among the `worker_ips`."))
                .toList();
    }

    private static Finding refusal(DocumentValue entry, String reason) {
        return RuleId.LAUNCHER_REFUSES
                .error(entry, "`ray up` refuses this file: " + reason)
                .about(entry.key());
    }
}
