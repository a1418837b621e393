package dev.berth.engine.format.launcher;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.FieldsWithUnknownValues;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.PodConstraints;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.format.document.DocumentParser;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.kind.MisspeltKeyCheck;
import dev.berth.engine.format.kind.RayArgumentReader;
import dev.berth.engine.format.kind.SelectorAndLabelReader;
import dev.berth.engine.format.kind.UnquotedValueCheck;
import dev.berth.engine.format.scenario.NodeTypesAndInitialReplicas;
import dev.berth.engine.format.scenario.RayReleaseDetector;
import dev.berth.engine.input.InputErrorCollector;
import dev.berth.engine.input.InputLimits;
import dev.berth.engine.label.Labels;
import dev.berth.engine.origin.ScenarioFieldName;
import dev.berth.engine.release.RayFeature;
import dev.berth.engine.release.RayRelease;
import dev.berth.engine.text.SourceText;
import dev.berth.engine.tpu.SliceShape;
import dev.berth.engine.tpu.TpuGeneration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads the cluster launcher's YAML file, which {@code ray up} takes. Its schema is
 * {@code python/ray/autoscaler/ray-schema.json}.
 */
public final class ClusterLauncherReader {
    private static final int DEFAULT_MAX_WORKERS = 2;
    private static final double DEFAULT_IDLE_MINUTES = 5;
    private static final String MISPLACED_MACHINES =
            "head|workers?|worker_node|worker_groups|nodes|(head_|worker_)?node_types?";
    static final String ON_PREMISES_TYPE = "local.cluster.node";

    /**
     * For each cloud provider, the node config that Ray's {@code defaults.yaml} uses for both the head and the workers.
     */
    private static final Map<String, String> DEFAULT_TYPES = Map.of(
            "aws", "node_config: {InstanceType: m5.large}",
            "gcp", "resources: {CPU: 2}\nnode_config: {machineType: n1-standard-2}",
            "azure", "resources: {CPU: 2}\nnode_config: {azure_arm_parameters: {vmSize: Standard_D2s_v3}}");

    private final DocumentValue file;
    private final RayRelease release;
    private final List<Finding> remarks = new ArrayList<>();
    private final List<NodeType> types = new ArrayList<>();
    private final Map<String, Long> replicas = new HashMap<>();

    private ClusterLauncherReader(DocumentValue file, RayRelease release) {
        this.release = release;
        this.file = file;
    }

    public static boolean reads(DocumentValue document) {
        return document.has("available_node_types")
                || (document.has("provider") && !document.has("workloads"))
                || (document.has("cluster_name") && document.has("auth"));
    }

    public static NodeTypesAndInitialReplicas read(DocumentValue file, RayRelease release) {
        ClusterLauncherReader reader = new ClusterLauncherReader(file, release);
        return "local".equals(file.textAt("provider", "type")) && !file.has("available_node_types")
                ? reader.onPremises()
                : reader.inCloud();
    }

    /**
     * Reads a cluster of the {@code local} provider. The head and workers share one node type of unknown size, with at
     * most one worker for each listed address.
     */
    private NodeTypesAndInitialReplicas onPremises() {
        boolean listed = !file.has("provider", "coordinator_address");
        int addresses = listed ? file.itemsAt("provider", "worker_ips").size() : InputLimits.NODES;
        int max = Math.min(addresses, file.wholeAt("max_workers", 0, Integer.MAX_VALUE, addresses));
        addUnsized(
                ON_PREMISES_TYPE,
                Math.min(max, file.wholeAt("min_workers", 0, Integer.MAX_VALUE, listed ? addresses : 0)),
                max);
        return configuration(ON_PREMISES_TYPE, max);
    }

    private NodeTypesAndInitialReplicas inCloud() {
        boolean gcp = "gcp".equals(file.textAt("provider", "type"));
        String defaultHead = gcp ? "ray_head_default" : "ray.head.default";
        int maxWorkers = file.wholeAt("max_workers", 0, Integer.MAX_VALUE, DEFAULT_MAX_WORKERS);
        if (!file.has("available_node_types")) {
            // The default node types depend on `provider`, and `ray up` refuses a file without that key.
            file.require("provider");
            return withDefaultTypes(defaultHead, gcp ? "ray_worker_small" : "ray.worker.default", maxWorkers);
        }
        List<DocumentValue> entries = file.entriesAt("available_node_types");
        List<String> names = entries.stream().map(DocumentValue::key).toList();
        String head = !file.has("head_node_type") && names.contains(defaultHead)
                ? defaultHead
                : file.require("head_node_type").oneOf(names);
        InputErrorCollector.each(entries, entry -> add(entry, entry.key().equals(head), maxWorkers));
        return configuration(head, maxWorkers);
    }

    /**
     * Reads a launcher file without {@code available_node_types}, as Ray's {@code fillout_defaults} and {@code
     * merge_legacy_yaml_with_defaults} do. The instance types come from {@code head_node} and {@code worker_nodes}, or
     * else from the provider's {@code defaults.yaml}.
     */
    private NodeTypesAndInitialReplicas withDefaultTypes(String defaultHead, String defaultWorker, int maxWorkers) {
        boolean legacy = file.entry("head_node") != null || file.entry("worker_nodes") != null;
        String head = legacy ? "ray-legacy-head-node-type" : defaultHead;
        addDefault(head, "head_node", 0);
        addDefault(legacy ? "ray-legacy-worker-node-type" : defaultWorker, "worker_nodes", maxWorkers);
        return configuration(head, maxWorkers);
    }

    private void addDefault(String name, String key, int max) {
        boolean isHead = key.equals("head_node");
        DocumentValue own =
                file.find(key).filter(config -> !config.entries().isEmpty()).orElse(null);
        // Where the machines stand under a key that Ray does not know, its defaults are not what the owner means.
        boolean hasMisplacedMachines =
                file.entries().stream().anyMatch(entry -> entry.key().matches(MISPLACED_MACHINES) && !entry.isScalar());
        String defaults =
                hasMisplacedMachines ? null : DEFAULT_TYPES.get(String.valueOf(file.textAt("provider", "type")));
        if (own != null) {
            int min = isHead ? 0 : Math.min(max, file.wholeAt("min_workers", 0, InputLimits.NODES, 0));
            DocumentValue origin = isHead
                    ? own
                    : file.withFieldPaths(Map.of(
                            ScenarioFieldName.NAME,
                            List.of(key),
                            ScenarioFieldName.RESOURCES,
                            List.of(key, "resources")));
            add(name, origin, own, own, min, max, isHead);
        } else if (defaults != null) {
            DocumentValue type =
                    DocumentParser.parse(new SourceText("", defaults)).get(0);
            add(name, file.require("provider"), type, type.get("node_config"), 0, max, isHead);
        } else {
            addUnsized(name, 0, max);
        }
    }

    private void addUnsized(String name, int min, int max) {
        FieldsWithUnknownValues unknown = new FieldsWithUnknownValues(
                Set.of(FieldsWithUnknownValues.RESOURCES, FieldsWithUnknownValues.label(Labels.ACCELERATOR_TYPE)));
        types.add(new NodeType(
                name,
                Resources.NONE,
                Map.of(),
                min,
                max,
                0,
                1,
                1,
                null,
                0,
                new NodeType.Started(null, Resources.NONE, Map.of(), PodConstraints.NONE, unknown),
                NodeType.Manager.LAUNCHER,
                file.require("provider")));
        replicas.put(name, (long) min);
    }

    private void add(DocumentValue entry, boolean isHead, int maxWorkers) {
        int min = entry.wholeAt("min_workers", 0, InputLimits.NODES, 0);
        long max = entry.wholeAt("max_workers", min, Integer.MAX_VALUE, Math.max(min, isHead ? 0 : maxWorkers));
        add(entry.key(), entry, entry, entry.get("node_config"), min, max, isHead);
        remarks.addAll(UnquotedValueCheck.nonStringFindings(
                entry.key(),
                entry.find("labels").filter(DocumentValue::isMapping).stream()
                        .flatMap(given -> given.entries().stream())));
        remarks.addAll(MisspeltKeyCheck.among(entry, LauncherRefusalCheck.KEYS_OF_NODE_TYPE, entry.key()));
    }

    /**
     * Adds a node type. {@code entry} holds its {@code resources} and {@code labels}, and {@code config} is its {@code
     * node_config}.
     */
    private void add(
            String name,
            DocumentValue origin,
            DocumentValue entry,
            @Nullable DocumentValue config,
            int min,
            long max,
            boolean isHead) {
        // In the launcher's legacy head_node/worker_nodes format, `entry` and `config` are the same mapping. Its
        // `labels` are then the cloud's instance labels, not Ray labels, so ignore them.
        Map<String, String> labels =
                entry.equals(config) ? Map.of() : SelectorAndLabelReader.labels(entry.get("labels"));
        SliceShape tpu = Optional.ofNullable(config)
                .flatMap(ClusterLauncherReader::slice)
                .orElse(null);
        boolean learnsFromNodes = !release.has(RayFeature.LAUNCHER_V2) && min > 0;
        LauncherNodeResources machine = LauncherNodeResources.of(
                config,
                RayArgumentReader.resources(entry.get("resources")),
                TpuVmCpus.of(tpu).overlaid(OverriddenStartOptionsCheck.given(file, isHead)),
                isHead,
                learnsFromNodes);
        Resources resources = machine.declared();
        int hosts = tpu == null ? 1 : tpu.topology().chips() / tpu.realChipsPerHost();
        Resources detected = tpu == null || resources.contains(Resources.TPU)
                ? machine.detected()
                : machine.detected().withDefault(Resources.TPU, tpu.realChipsPerHost());
        FieldsWithUnknownValues unknown =
                machine.unknown().without(Lists.map(labels.keySet(), FieldsWithUnknownValues::label));
        // Berth reads the `TPU` resource as the number of chips on a host, and computes slice sizes from it. Some
        // launcher files instead state `TPU: 1` for a whole host of four chips. If the stated amount is not the real
        // number of chips, Berth does not model the node type as a TPU slice.
        boolean countsChips = tpu == null
                || !resources.contains(Resources.TPU)
                || resources.get(Resources.TPU) == tpu.realChipsPerHost();
        if (!countsChips) {
            unknown = unknown.and(new FieldsWithUnknownValues(Set.of(FieldsWithUnknownValues.LABELS)));
        }
        types.add(new NodeType(
                name,
                tpu == null ? resources : resources.with(tpu.headResource(), 1),
                labels,
                (long) min * hosts,
                max * hosts,
                0,
                hosts,
                hosts,
                entry.amountAt("idle_timeout_s"),
                entry.equals(config) ? 0 : entry.wholeAt("priority", Integer.MIN_VALUE, Integer.MAX_VALUE, 0),
                new NodeType.Started(
                        countsChips ? tpu : null,
                        detected,
                        machine.labels(),
                        LauncherNodeResources.whereabouts(config),
                        unknown),
                NodeType.Manager.LAUNCHER,
                origin));
        replicas.put(name, (long) min);
    }

    /** Reads the TPU shape from a GCP node config, which gives either a pod type or a generation and a topology. */
    private static Optional<SliceShape> slice(DocumentValue machine) {
        return machine.find("acceleratorType")
                .flatMap(podType -> SliceShape.ofPodType(podType.text()))
                .or(() -> machine.find("acceleratorConfig")
                        .flatMap(config -> TpuGeneration.ofVersion(
                                        config.require("type").text().replace("_", ""))
                                .map(generation -> new SliceShape(
                                        generation, RayArgumentReader.topology(config.require("topology"))))));
    }

    private NodeTypesAndInitialReplicas configuration(String head, long maxWorkers) {
        double idle = 60 * requireNonNullElse(file.amountAt("idle_timeout_minutes"), DEFAULT_IDLE_MINUTES);
        types.forEach(type -> remarks.addAll(
                OverriddenStartOptionsCheck.overridden(file, type, type.name().equals(head))));
        remarks.addAll(LauncherRefusalCheck.of(file, release));
        Cluster.AutoscalerVersion autoscaler =
                release.has(RayFeature.LAUNCHER_V2) ? Cluster.AutoscalerVersion.V2 : Cluster.AutoscalerVersion.V1;
        Optional<Finding> noAutoscaler = NoAutoscalerCheck.of(file)
                .filter(finding -> maxWorkers > 0 && types.stream().anyMatch(type -> type.maxWorkers() > 0));
        if (noAutoscaler.isPresent()) {
            remarks.add(noAutoscaler.get());
            autoscaler = Cluster.AutoscalerVersion.NONE;
            replicas.replaceAll((type, count) -> 0L);
        }
        Cluster.Origins written = new Cluster.Origins(file, file, null, remarks);

        Cluster cluster = new Cluster(
                RayReleaseDetector.ofLauncher(file).orElse(null),
                autoscaler,
                maxWorkers,
                idle,
                types,
                List.of(),
                FieldsWithUnknownValues.NONE,
                List.of(),
                null,
                written);
        return new NodeTypesAndInitialReplicas(
                cluster, head, replicas, file.find("available_node_types").orElse(file));
    }
}
