package dev.berth.engine.format.kuberay;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.FieldsWithUnknownValues;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.format.document.DocumentParser;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.kind.MisspeltKeyCheck;
import dev.berth.engine.format.kind.RayArgumentReader;
import dev.berth.engine.format.kind.SelectorAndLabelReader;
import dev.berth.engine.format.kind.UnquotedValueCheck;
import dev.berth.engine.format.scenario.NodeTypesAndInitialReplicas;
import dev.berth.engine.format.scenario.RayReleaseDetector;
import dev.berth.engine.input.InputErrorCollector;
import dev.berth.engine.input.InputException;
import dev.berth.engine.input.InputLimits;
import dev.berth.engine.kubernetes.KubeRayOperatorSettings;
import dev.berth.engine.label.Labels;
import dev.berth.engine.origin.ScenarioFieldName;
import dev.berth.engine.release.RayFeature;
import dev.berth.engine.release.RayRelease;
import dev.berth.engine.text.SourceText;
import dev.berth.engine.tpu.SliceShape;
import dev.berth.engine.tpu.TpuGeneration;
import dev.berth.engine.tpu.TpuTopology;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a RayCluster spec into node types as Ray's {@code python/ray/autoscaler/_private/kuberay/autoscaling_config.py}
 * does. It also records the resources and labels that running pods have but the autoscaler does not see, following
 * KubeRay's {@code ray-operator/controllers/ray/common/pod.go}.
 */
final class RayClusterSpecReader {
    private static final List<String> SPEC_KEYS =
            List.of("headGroupSpec", "workerGroupSpecs", "rayVersion", "enableInTreeAutoscaling", "autoscalerOptions");
    private static final Map<ScenarioFieldName, List<String>> SPEC_PATHS = Map.of(
            ScenarioFieldName.NAME,
            List.of("enableInTreeAutoscaling"),
            ScenarioFieldName.AUTOSCALER,
            List.of("autoscalerOptions", "version"));
    private static final Map<ScenarioFieldName, List<String>> GROUP_PATHS = Map.of(
            ScenarioFieldName.NAME,
            List.of("groupName"),
            ScenarioFieldName.MIN_WORKERS,
            List.of("minReplicas"),
            ScenarioFieldName.MAX_WORKERS,
            List.of("maxReplicas"),
            ScenarioFieldName.START_PARAMS,
            List.of("rayStartParams"),
            ScenarioFieldName.HOSTS_PER_REPLICA,
            List.of("numOfHosts"));
    static final String HEAD_TYPE = "headgroup";

    private static final double DEFAULT_IDLE_SECONDS = 60;
    private static final Set<String> STANDARD = Set.of(Resources.CPU, Resources.GPU, Resources.TPU, Resources.MEMORY);
    private static final Pattern GPU_DEVICE = Pattern.compile(".*gpu|nvidia\\.com/mig-\\d+g\\.\\d+gb");
    private static final Pattern GKE_GPU = Pattern.compile("nvidia-(?:tesla-)?([a-z]+\\d+).*");
    private static final List<Map.Entry<String, String>> LABEL_VARIABLES = List.of(
            Map.entry("RAY_NODE_MARKET_TYPE", Labels.MARKET_TYPE),
            Map.entry("RAY_NODE_REGION", Labels.REGION),
            Map.entry("RAY_NODE_ZONE", Labels.ZONE));

    private RayClusterSpecReader() {}

    /**
     * Reads the head group, the worker groups and the autoscaler's options.
     *
     * @param suspendedBy the {@code suspend} setting of the cluster, or of the RayJob or RayService that owns it, if it
     *     keeps the pods from starting
     * @param resizing the {@code ray.io/ippr} annotation, which lets pods grow in place
     */
    static NodeTypesAndInitialReplicas read(
            DocumentValue spec,
            @Nullable DocumentValue suspendedBy,
            @Nullable DocumentValue resizing,
            RayRelease release,
            KubeRayOperatorSettings operator) {
        List<NodeType> types = new ArrayList<>();
        Map<String, Long> replicas = new HashMap<>();
        InputErrorCollector.all(
                () -> types.add(
                        type(HEAD_TYPE, new KubeRayGroupSettings(spec.require("headGroupSpec")), 0, 0, release)),
                () -> InputErrorCollector.each(spec.itemsAt("workerGroupSpecs"), group -> {
                    String name = group.require("groupName").text();
                    // Clamp negative or inverted bounds instead of refusing the file. The operator rejects them, which
                    // KubeRayGroupValidation reports as a finding.
                    long min = Math.max(0, bound(group, "minReplicas", 0));
                    long max =
                            group.flagAt("suspend") ? 0 : Math.max(0, bound(group, "maxReplicas", Integer.MAX_VALUE));
                    replicas.put(name, Math.min(max, Math.max(min, bound(group, "replicas", 0))));
                    types.add(type(name, new KubeRayGroupSettings(group), min, max, release));
                }));
        List<Finding> remarks =
                new ArrayList<>(UnquotedValueCheck.nonStringFindings("", spec.find("rayVersion").stream()));
        remarks.addAll(MisspeltKeyCheck.among(spec.withFieldPaths(SPEC_PATHS), SPEC_KEYS, ""));
        boolean scales = spec.flagAt("enableInTreeAutoscaling");
        for (NodeType type : types) {
            KubeRayGroupSettings group = KubeRayGroupSettings.of(type).orElseThrow();
            roundedUp(type.name(), group).ifPresent(remarks::add);
            remarks.addAll(KubeRayGroupValidation.find(spec, type.name(), group, operator));
            remarks.addAll(UnquotedValueCheck.nonStringFindings(type.name(), group.texts()));
            remarks.addAll(scales ? AutoscalerCrashCheck.find(type, group, release) : List.of());
            remarks.addAll(MisspeltKeyCheck.among(group.spec(), KubeRayGroupSettings.KEYS, type.name()));
            remarks.addAll(group.misplacedKeys(type.name()));
        }
        boolean stopped = remarks.stream().anyMatch(remark -> remark.rule() == RuleId.AUTOSCALER_CONFIG);
        Optional<Boolean> v2 = namesV2(spec);
        remarks.addAll(GroupPriorityAndPodResizeReader.remarks(spec, resizing, v2.orElse(false), release, operator));
        Cluster.AutoscalerVersion scaling = Cluster.AutoscalerVersion.NONE;
        if (scales && !stopped) {
            scaling = v2.orElse(release.has(RayFeature.KUBERAY_V2))
                    ? Cluster.AutoscalerVersion.V2
                    : Cluster.AutoscalerVersion.V1;
        }
        double idle = spec.find("autoscalerOptions")
                .flatMap(RayClusterSpecReader::idleSeconds)
                .orElse(DEFAULT_IDLE_SECONDS);
        Cluster.Origins written = new Cluster.Origins(spec, spec, suspendedBy, remarks);
        Cluster cluster = new Cluster(
                RayReleaseDetector.ofSpec(spec).orElse(null),
                scaling,
                null,
                idle,
                types,
                List.of(),
                GroupPriorityAndPodResizeReader.unknowns(resizing, release),
                List.of(),
                null,
                written);
        return new NodeTypesAndInitialReplicas(cluster, HEAD_TYPE, replicas, spec);
    }

    /**
     * Treats a negative {@code idleTimeoutSeconds} as absent. It is reported as a finding elsewhere, and does not stop
     * the plan.
     */
    private static Optional<Double> idleSeconds(DocumentValue owner) {
        return owner.find("idleTimeoutSeconds").map(DocumentValue::number).filter(seconds -> seconds >= 0);
    }

    private static long bound(DocumentValue group, String key, int absent) {
        return group.wholeAt(key, Integer.MIN_VALUE, Integer.MAX_VALUE, absent);
    }

    /**
     * Returns whether the manifest selects autoscaler v2, or empty if it leaves the version to the Ray release's
     * default.
     */
    private static Optional<Boolean> namesV2(DocumentValue spec) {
        return spec.find("autoscalerOptions", "version")
                .map(version -> version.oneOf(List.of("v1", "v2")).equals("v2"))
                .or(() -> new KubeRayGroupSettings(spec.require("headGroupSpec")).picksV2());
    }

    private static NodeType type(
            String name, KubeRayGroupSettings group, long minReplicas, long maxReplicas, RayRelease release) {
        DocumentValue spec = group.spec().withFieldPaths(GROUP_PATHS);
        int hosts = spec.wholeAt("numOfHosts", 1, InputLimits.NODES, 1);
        Resources groupResources = resources(group, true);
        SliceShape tpu = groupResources.contains(Resources.TPU) ? tpu(group) : null;
        Resources resources = Optional.ofNullable(tpu)
                .flatMap(release::autoscalerHeadResource)
                .map(head -> groupResources.with(head, 1))
                .orElse(groupResources);
        Map<String, String> labels = PodConstraintsReader.texts(spec.entriesAt("labels"));
        NodeType.Started started = started(group, resources, labels, tpu);
        Resources seen = resources;
        if (!release.has(RayFeature.GROUP_FIELDS)) {
            // In this Ray release, the autoscaler ignores a group's `labels` and `resources` fields, but the KubeRay
            // operator still passes them to the nodes that it starts.
            Map<String, String> all = new LinkedHashMap<>(started.labels());
            all.putAll(labels);
            seen = resources
                    .filter((resource, amount) -> SliceShape.isHeadResource(resource))
                    .overlaid(resources(group, false));
            Resources known = seen;
            Resources unseen = resources.filter((resource, amount) -> known.get(resource) != amount);
            started = new NodeType.Started(
                    tpu, unseen.overlaid(started.resources()), all, started.pod(), started.unknown());
            labels = group.startParam("labels")
                    .filter(param -> release.has(RayFeature.START_PARAM_LABELS))
                    .map(SelectorAndLabelReader::pairs)
                    .orElse(Map.of());
        }
        return new NodeType(
                name,
                seen,
                labels,
                minReplicas * hosts,
                maxReplicas * hosts,
                0,
                hosts,
                1,
                idleSeconds(spec).orElse(null),
                GroupPriorityAndPodResizeReader.priority(spec, release),
                started,
                NodeType.Manager.KUBERAY,
                spec);
    }

    /**
     * Finds where the manifest sets the Ray labels of a group's nodes. The result maps each label's key to the YAML
     * value that sets it, which is either an environment variable's value or an entry of {@code labels}.
     */
    private static Map<String, DocumentValue> writtenLabels(KubeRayGroupSettings group) {
        Map<String, DocumentValue> written = new LinkedHashMap<>();
        LABEL_VARIABLES.forEach(source -> group.env(source.getKey())
                .flatMap(variable -> variable.find("value"))
                .ifPresent(value -> written.put(source.getValue(), value)));
        group.spec().entriesAt("labels").forEach(label -> written.put(label.key(), label));
        return written;
    }

    private static Optional<Finding> roundedUp(String name, KubeRayGroupSettings group) {
        return group.cpu()
                .filter(cpu -> OwnStartResources.ownStart(group).isEmpty())
                .filter(cpu -> cpu.key().equals("cpu") && cpu.amount() != Math.ceil(cpu.amount()))
                .map(cpu -> RuleId.RESOURCE_OVERRIDDEN
                        .warning(
                                cpu,
                                "Ray counts " + Resources.describe(Resources.CPU, Math.ceil(cpu.amount()))
                                        + " on a pod of " + code(name) + ", which has " + code(cpu.text())
                                        + ": a fraction is rounded up, so work gets less than it asks for. Give it whole CPUs, or set `num-cpus`.")
                        .about(name));
    }

    /**
     * Reads the resources of a group's nodes.
     *
     * @param withResourcesField whether to include the group's own {@code resources} field
     */
    private static Resources resources(KubeRayGroupSettings group, boolean withResourcesField) {
        Map<String, Double> amounts = new LinkedHashMap<>();
        List<DocumentValue> entries = withResourcesField ? group.spec().entriesAt("resources") : List.of();
        BiConsumer<String, Supplier<Optional<DocumentValue>>> put = (name, otherwise) -> group.spec()
                .find("resources", name)
                .filter(fieldValue -> withResourcesField)
                .or(otherwise)
                .ifPresent(value -> amounts.put(name, Math.ceil(value.amount())));
        put.accept(Resources.CPU, () -> group.amountSource("num-cpus", "cpu"));
        put.accept(
                Resources.GPU, () -> group.startParam("num-gpus").or(() -> group.device(name -> name.endsWith("gpu"))));
        put.accept(Resources.TPU, () -> group.device("google.com/tpu"::equals));
        put.accept(Resources.MEMORY, () -> group.amountSource("memory", "memory"));
        if (entries.isEmpty()) {
            group.startParam("resources")
                    .ifPresent(json -> amounts.putAll(quotedResources(json).amounts()));
        }
        entries.stream()
                .filter(entry -> !STANDARD.contains(entry.key()))
                .forEach(entry -> amounts.put(entry.key(), Math.ceil(entry.amount())));
        return new Resources(amounts);
    }

    /**
     * Parses resources given as JSON inside a string, which is quoted and escaped for the shell that runs {@code ray
     * start}.
     */
    static Resources quotedResources(DocumentValue string) {
        String json =
                string.text().strip().replaceFirst("(?s)^([\"'])(.*)\\1$", "$2").replace("\\", "");
        try {
            return DocumentParser.parse(new SourceText("", json)).stream()
                    .map(RayArgumentReader::resources)
                    .findFirst()
                    .orElse(Resources.NONE);
        } catch (InputException broken) {
            throw string.mustBe("a quoted JSON object of amounts, such as '\"{\\\"ssd\\\": 1}\"'");
        }
    }

    private static @Nullable SliceShape tpu(KubeRayGroupSettings group) {
        Optional<TpuGeneration> generation = group.nodeSelector(KubeRayGroupSettings.TPU_ACCELERATOR)
                .flatMap(name -> TpuGeneration.ofGkeAccelerator(name.text()));
        Optional<TpuTopology> topology =
                group.nodeSelector(KubeRayGroupSettings.TPU_TOPOLOGY).map(RayArgumentReader::topology);
        return generation.isPresent() && topology.isPresent() ? new SliceShape(generation.get(), topology.get()) : null;
    }

    private static NodeType.Started started(
            KubeRayGroupSettings group, Resources resources, Map<String, String> declared, @Nullable SliceShape tpu) {
        Map<String, String> labels = new LinkedHashMap<>();
        Set<String> unknownLabels = new HashSet<>();
        for (Map.Entry<String, String> source : LABEL_VARIABLES) {
            group.env(source.getKey()).ifPresent(variable -> {
                String value = variable.textAt("value");
                if (value != null && Labels.valueProblem(value).isEmpty()) {
                    labels.put(source.getValue(), value);
                } else {
                    unknownLabels.add(source.getValue());
                }
            });
        }
        OwnStartResources own = OwnStartResources.of(group);
        Resources undeclared = undeclared(group, resources).overlaid(own.amounts());
        Resources all = resources.overlaid(undeclared);
        boolean detectsCores = !all.contains(Resources.NEURON_CORES)
                && group.device("aws.amazon.com/neuron"::equals).isPresent();
        if (detectsCores || all.get(Resources.NEURON_CORES) > 0) {
            unknownLabels.add(Labels.ACCELERATOR_TYPE);
        } else if (all.get(Resources.GPU) > 0) {
            group.nodeSelector(KubeRayGroupSettings.GPU_ACCELERATOR)
                    .map(name -> GKE_GPU.matcher(name.text()))
                    .filter(Matcher::matches)
                    .map(name -> name.group(1).toUpperCase(Locale.ROOT))
                    .or(() -> Optional.ofNullable(declared.get(Labels.ACCELERATOR_TYPE)))
                    .ifPresentOrElse(
                            type -> labels.put(Labels.ACCELERATOR_TYPE, type),
                            () -> unknownLabels.add(Labels.ACCELERATOR_TYPE));
        } else if (resources.get(Resources.TPU) > 0 && tpu == null) {
            unknownLabels.addAll(List.of(Labels.ACCELERATOR_TYPE, Labels.TOPOLOGY, Labels.POD_TYPE));
        }
        unknownLabels.removeAll(declared.keySet());
        Stream<String> detected = Stream.concat(
                        own.unknown().stream(),
                        Stream.of(Resources.CPU, Resources.MEMORY, Resources.NEURON_CORES)
                                .filter(name ->
                                        !all.contains(name) && (detectsCores || !name.equals(Resources.NEURON_CORES))))
                .map(FieldsWithUnknownValues::resource);
        return new NodeType.Started(
                tpu,
                undeclared,
                labels,
                PodConstraintsReader.read(group, writtenLabels(group)),
                new FieldsWithUnknownValues(
                        Stream.concat(unknownLabels.stream().map(FieldsWithUnknownValues::label), detected)
                                .collect(Collectors.toSet())));
    }

    /**
     * Returns the resource amounts in which a started node differs from {@code declared}, the autoscaler's reading of
     * the group. They differ because the KubeRay operator builds the {@code ray start} arguments by its own rules, for
     * example for Neuron cores.
     */
    private static Resources undeclared(KubeRayGroupSettings group, Resources declared) {
        Map<String, Double> amounts = new LinkedHashMap<>();
        if (!declared.contains(Resources.GPU)) {
            group.device(GPU_DEVICE.asMatchPredicate())
                    .ifPresent(mig -> amounts.put(Resources.GPU, Math.ceil(mig.amount())));
        }
        if (!declared.contains(Resources.NEURON_CORES)) {
            group.device("aws.amazon.com/neuroncore"::equals)
                    .ifPresent(cores -> amounts.put(Resources.NEURON_CORES, Math.ceil(cores.amount())));
        }
        for (DocumentValue entry : group.spec().entriesAt("resources")) {
            String flag = resourceNameInRay(entry.key());
            if (!flag.equals(entry.key())) {
                amounts.put(entry.key(), 0.0);
                amounts.put(flag, Math.ceil(entry.amount()));
            }
        }
        return new Resources(amounts);
    }

    /** Returns the resource that a key of a group's {@code resources} becomes when the operator starts Ray. */
    private static String resourceNameInRay(String key) {
        String name = key.toLowerCase(Locale.ROOT);
        if (name.equals("cpu")) {
            return Resources.CPU;
        }
        if (name.equals(Resources.MEMORY)) {
            return name;
        }
        return GPU_DEVICE.matcher(name).matches() ? Resources.GPU : key;
    }
}
