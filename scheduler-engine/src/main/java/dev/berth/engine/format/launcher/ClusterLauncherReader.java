package dev.berth.engine.format.launcher;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.PodConstraints;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.cluster.UnknownFields;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.kind.MisspeltKeyCheck;
import dev.berth.engine.format.kind.RayArgumentReader;
import dev.berth.engine.format.kind.SelectorAndLabelReader;
import dev.berth.engine.format.kind.UnquotedValueCheck;
import dev.berth.engine.format.scenario.ClusterConfiguration;
import dev.berth.engine.format.scenario.RayReleaseDetector;
import dev.berth.engine.input.InputErrorCollector;
import dev.berth.engine.input.InputLimits;
import dev.berth.engine.label.Labels;
import dev.berth.engine.release.RayFeature;
import dev.berth.engine.release.RayRelease;
import dev.berth.engine.tpu.SliceShape;
import dev.berth.engine.tpu.TpuGeneration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Reads the cluster launcher's YAML file, which {@code ray up} takes. Its schema is
 * {@code python/ray/autoscaler/ray-schema.json}.
 */
public final class ClusterLauncherReader {
    private static final List<String> TYPE_KEYS =
            List.of("resources", "labels", "min_workers", "max_workers", "node_config");
    private static final int DEFAULT_MAX_WORKERS = 2;
    private static final double DEFAULT_IDLE_MINUTES = 5;
    private static final String ON_PREMISES_TYPE = "local.cluster.node";
    /** Matches the names of AWS and Azure machine types that have GPUs. */
    private static final PodConstraints ON_SPOT =
            new PodConstraints(Map.of(), Map.of(), List.of(), Map.of(Labels.MARKET_TYPE, Set.of("spot")));

    private static final Pattern GPU_MACHINE = Pattern.compile("(?:[gp]|gr)\\d.*|Standard_N.*");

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
        return document.has("available_node_types") || (document.has("provider") && !document.has("workloads"));
    }

    public static ClusterConfiguration read(DocumentValue file, RayRelease release) {
        ClusterLauncherReader reader = new ClusterLauncherReader(file, release);
        return "local".equals(file.textAt("provider", "type")) && !file.has("available_node_types")
                ? reader.onPremises()
                : reader.inCloud();
    }

    /**
     * Reads a cluster of the {@code local} provider. The head and workers share one node type of unknown size, with at
     * most one worker for each listed address.
     */
    private ClusterConfiguration onPremises() {
        boolean listed = !file.has("provider", "coordinator_address");
        int addresses = listed ? file.itemsAt("provider", "worker_ips").size() : InputLimits.NODES;
        int max = Math.min(addresses, file.wholeAt("max_workers", 0, Integer.MAX_VALUE, addresses));
        addUnsized(
                ON_PREMISES_TYPE,
                Math.min(max, file.wholeAt("min_workers", 0, Integer.MAX_VALUE, listed ? addresses : 0)),
                max);
        return configuration(ON_PREMISES_TYPE, max);
    }

    private ClusterConfiguration inCloud() {
        boolean gcp = "gcp".equals(file.textAt("provider", "type"));
        String defaultHead = gcp ? "ray_head_default" : "ray.head.default";
        int maxWorkers = file.wholeAt("max_workers", 0, Integer.MAX_VALUE, DEFAULT_MAX_WORKERS);
        if (!file.has("available_node_types")) {
            addUnsized(defaultHead, 0, 0);
            addUnsized(gcp ? "ray_worker_small" : "ray.worker.default", 0, maxWorkers);
            return configuration(defaultHead, maxWorkers);
        }
        List<DocumentValue> entries = file.entriesAt("available_node_types");
        List<String> names = entries.stream().map(DocumentValue::key).toList();
        String head = !file.has("head_node_type") && names.contains(defaultHead)
                ? defaultHead
                : file.require("head_node_type").oneOf(names);
        InputErrorCollector.each(entries, entry -> add(entry, entry.key().equals(head) ? 0 : maxWorkers));
        return configuration(head, maxWorkers);
    }

    private void addUnsized(String name, int min, int max) {
        UnknownFields unknown =
                new UnknownFields(Set.of(UnknownFields.RESOURCES, UnknownFields.label(Labels.ACCELERATOR_TYPE)));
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

    private void add(DocumentValue entry, int defaultMax) {
        int min = entry.wholeAt("min_workers", 0, InputLimits.NODES, 0);
        long max = entry.wholeAt("max_workers", min, Integer.MAX_VALUE, Math.max(min, defaultMax));
        Resources resources = RayArgumentReader.resources(entry.get("resources"));
        Map<String, String> labels = SelectorAndLabelReader.labels(entry.get("labels"));
        SliceShape tpu =
                entry.find("node_config").flatMap(ClusterLauncherReader::slice).orElse(null);
        // Mark omitted resources as unknown: the launcher fills them in from the cloud, and a started node detects its
        // own devices.
        Set<String> unknown = new HashSet<>();
        if (!resources.contains(Resources.CPU)) {
            unknown.add(UnknownFields.RESOURCES);
        } else if (!resources.contains(Resources.MEMORY)) {
            unknown.add(UnknownFields.resource(Resources.MEMORY));
        }
        boolean unstatedGpus = !resources.contains(Resources.GPU)
                && entry.find("node_config")
                        .filter(ClusterLauncherReader::hasGpus)
                        .isPresent();
        if (unstatedGpus) {
            unknown.add(UnknownFields.resource(Resources.GPU));
        }
        if ((unstatedGpus || resources.get(Resources.GPU) > 0) && !labels.containsKey(Labels.ACCELERATOR_TYPE)) {
            unknown.add(UnknownFields.label(Labels.ACCELERATOR_TYPE));
        }
        int hosts = tpu == null ? 1 : tpu.topology().chips() / tpu.realChipsPerHost();
        Resources detected = tpu == null || resources.contains(Resources.TPU)
                ? Resources.NONE
                : Resources.of(Resources.TPU, tpu.realChipsPerHost());
        types.add(new NodeType(
                entry.key(),
                tpu == null ? resources : resources.with(tpu.headResource(), 1),
                labels,
                (long) min * hosts,
                max * hosts,
                0,
                hosts,
                hosts,
                entry.amountAt("idle_timeout_s"),
                entry.wholeAt("priority", Integer.MIN_VALUE, Integer.MAX_VALUE, 0),
                new NodeType.Started(
                        tpu,
                        detected,
                        Map.of(),
                        entry.find("node_config")
                                        .filter(ClusterLauncherReader::isSpot)
                                        .isPresent()
                                ? ON_SPOT
                                : PodConstraints.NONE,
                        new UnknownFields(unknown)),
                NodeType.Manager.LAUNCHER,
                entry));
        remarks.addAll(UnquotedValueCheck.nonStringFindings(
                entry.key(),
                entry.find("labels").filter(DocumentValue::isMapping).stream()
                        .flatMap(given -> given.entries().stream())));
        remarks.addAll(MisspeltKeyCheck.among(entry, TYPE_KEYS, entry.key()));
        replicas.put(entry.key(), (long) min);
    }

    /** Whether a node config asks GCP, AWS or Azure for a machine that the cloud may take back. */
    private static boolean isSpot(DocumentValue config) {
        if (config.isScalar()) {
            return config.key().matches("preemptible|spot")
                    ? config.text().equalsIgnoreCase("true")
                    : config.key().matches("provisioningModel|MarketType|priority")
                            && config.text().equalsIgnoreCase("spot");
        }
        return (config.isList() ? config.items() : config.entries()).stream().anyMatch(ClusterLauncherReader::isSpot);
    }

    private static boolean hasGpus(DocumentValue machine) {
        return machine.has("guestAccelerators")
                || machine.find("InstanceType")
                        .or(() -> machine.find("azure_arm_parameters", "vmSize"))
                        .filter(name -> GPU_MACHINE.matcher(name.text()).matches())
                        .isPresent();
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

    private ClusterConfiguration configuration(String head, long maxWorkers) {
        double idle = 60 * requireNonNullElse(file.amountAt("idle_timeout_minutes"), DEFAULT_IDLE_MINUTES);
        types.forEach(type -> remarks.addAll(
                OverriddenStartOptionsCheck.overridden(file, type, type.name().equals(head))));
        Cluster.Origins written = new Cluster.Origins(file, file, null, remarks);
        // It is not confirmed whether the first release with node type priorities reads them from a launcher file.
        boolean unsure =
                release.equals(RayFeature.PRIORITY.first()) && types.stream().anyMatch(type -> type.priority() != 0);
        Cluster cluster = new Cluster(
                RayReleaseDetector.ofLauncher(file).orElse(null),
                release.has(RayFeature.LAUNCHER_V2) ? Cluster.AutoscalerVersion.V2 : Cluster.AutoscalerVersion.V1,
                maxWorkers,
                idle,
                types,
                List.of(),
                new UnknownFields(unsure ? Set.of(UnknownFields.PRIORITY) : Set.of()),
                List.of(),
                null,
                written);
        return new ClusterConfiguration(
                cluster, head, replicas, file.find("available_node_types").orElse(file));
    }
}
