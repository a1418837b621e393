package dev.berth.engine.format.anyscale;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.FieldsWithUnknownValues;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.PodConstraints;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.kind.RayArgumentReader;
import dev.berth.engine.format.kind.SelectorAndLabelReader;
import dev.berth.engine.format.machine.InstanceTypeHardware;
import dev.berth.engine.format.machine.InstanceTypes;
import dev.berth.engine.format.scenario.NodeTypesAndInitialReplicas;
import dev.berth.engine.input.InputErrorCollector;
import dev.berth.engine.input.InputLimits;
import dev.berth.engine.label.Labels;
import dev.berth.engine.origin.ScenarioFieldName;
import dev.berth.engine.text.Placeholder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads an Anyscale compute config into node types: the present form, with {@code head_node} and {@code worker_nodes}, or the API's
 * older one, with {@code head_node_type} and {@code worker_node_types}. The defaults are those of {@code anyscale/compute_config} in
 * Anyscale's SDK.
 */
final class ComputeConfigReader {
    private static final String HEAD = "head";
    private static final int DEFAULT_MAX_NODES = 10;
    private static final Map<ScenarioFieldName, List<String>> NEW_PATHS = Map.of(
            ScenarioFieldName.NAME,
            List.of("instance_type"),
            ScenarioFieldName.MIN_WORKERS,
            List.of("min_nodes"),
            ScenarioFieldName.MAX_WORKERS,
            List.of("max_nodes"));
    private static final Map<String, String> OLD_RESOURCES = Map.of("cpu", Resources.CPU, "gpu", Resources.GPU);

    /** Matches a GCP machine with the GPUs that Anyscale attaches to it, such as {@code n1-standard-8-nvidia-t4-16gb-1}. */
    private static final Pattern WITH_GPUS = Pattern.compile("(.+?)-(nvidia-.+)-(\\d{1,2})");

    /** Matches the name of a pod's shape on Kubernetes, such as {@code 8CPU-32GB-1xT4}. */
    private static final Pattern POD_SHAPE =
            Pattern.compile("(\\d{1,4})CPU-(\\d{1,5})GB(?:-(\\d{1,2})x([A-Z]\\d+[A-Z]?))?");

    private final DocumentValue config;
    private final List<NodeType> types = new ArrayList<>();
    private final List<Finding> remarks = new ArrayList<>();
    private final Set<String> unknown = new HashSet<>();
    private boolean isOld;

    ComputeConfigReader(DocumentValue config) {
        this.config = config;
    }

    static boolean reads(DocumentValue document) {
        return document.has("auto_select_worker_config")
                || Stream.of("head_node", "worker_nodes", "head_node_type", "worker_node_types")
                        .flatMap(key -> document.find(key).stream())
                        .flatMap(value -> value.isList() ? value.items().stream() : Stream.of(value))
                        .anyMatch(group ->
                                group.isMapping() && (group.has("instance_type") || group.has("required_resources")));
    }

    /** Returns a cluster whose node types are unknown, with a finding whose text is {@code why}. */
    NodeTypesAndInitialReplicas unknown(String why, @Nullable String rayVersion) {
        mayHaveMore(config, why);
        return configuration(null, rayVersion);
    }

    NodeTypesAndInitialReplicas read(@Nullable String rayVersion) {
        if (config.has("configs")) {
            return unknown(
                    "This compute config spans several clouds, of which Anyscale picks one. Plan each by itself.",
                    rayVersion);
        }
        isOld = config.has("head_node_type") || config.has("worker_node_types");
        String workersKey = isOld ? "worker_node_types" : "worker_nodes";
        List<DocumentValue> workers = config.itemsAt(workersKey);
        boolean autoSelects = config.flagAt("auto_select_worker_config");
        if (autoSelects || (!isOld && !config.has(workersKey))) {
            mayHaveMore(
                    config.nearest("auto_select_worker_config"),
                    "Anyscale picks workers for this compute config as the work asks for them, so Berth does not know them. List them under `worker_nodes`.");
        }
        DocumentValue head = config.get(isOld ? "head_node_type" : "head_node");
        // Anyscale's SDK keeps work off the head of a cluster that has workers, unless the config sets the head's
        // `resources`.
        boolean headTakesWork = isOld || (workers.isEmpty() && !autoSelects);
        if (head != null) {
            add(HEAD, head, 0, 0, headTakesWork || head.has("resources"));
        } else if (headTakesWork) {
            mayHaveMore(
                    config, "The head is the cloud's default machine, which Berth does not know. State `head_node`.");
        } else {
            addDefaultHead();
        }
        InputErrorCollector.each(workers, this::addWorkers);
        config.find("max_resources")
                .or(() -> config.find("flags", "max_resources"))
                .ifPresent(this::limitTo);
        config.find("min_resources")
                .or(() -> config.find("flags", "min_resources"))
                .ifPresent(this::warnOfUnmetMinimums);
        return configuration(head == null && headTakesWork ? null : HEAD, rayVersion);
    }

    /** Anyscale picks the machine. It offers no CPU or GPU beside workers, but it runs a job's driver. */
    private void addDefaultHead() {
        FieldsWithUnknownValues unknownFields = new FieldsWithUnknownValues(Set.of(
                FieldsWithUnknownValues.label(Labels.REGION),
                FieldsWithUnknownValues.label(Labels.ZONE),
                FieldsWithUnknownValues.resource(Resources.MEMORY)));
        addType(HEAD, Resources.NONE, Map.of(Labels.MARKET_TYPE, "on-demand"), 0, 0, unknownFields, config);
    }

    private void addWorkers(DocumentValue group) {
        String name = group.find("name")
                .or(() -> group.find("instance_type"))
                .map(DocumentValue::text)
                .orElse("custom");
        int min = count(group, isOld ? "min_workers" : "min_nodes", 0, 0);
        int max = count(group, isOld ? "max_workers" : "max_nodes", min, Math.max(min, isOld ? 0 : DEFAULT_MAX_NODES));
        if (isOld && !group.has("max_workers")) {
            mayHaveMore(
                    group,
                    "Berth does not know how many nodes Anyscale allows " + code(name) + ". State `max_workers`.");
        }
        add(
                types.stream().anyMatch(type -> type.name().equals(name)) ? name + "-" + types.size() : name,
                group,
                min,
                max,
                true);
    }

    /**
     * Reads a node count such as {@code max_nodes}. Returns {@code absent} if the key is missing, and the lowest
     * allowed count, {@code least}, if its value is an unresolved template placeholder.
     */
    private int count(DocumentValue group, String key, int least, int absent) {
        Placeholder open = group.find(key).map(DocumentValue::unfilled).orElse(null);
        if (open != null) {
            mayHaveMore(group.require(key), Placeholder.howToFill(List.of(open.name())));
            return least;
        }
        return group.wholeAt(key, least, Integer.MAX_VALUE, absent);
    }

    private void add(String name, DocumentValue group, int min, int max, boolean takesWork) {
        InstanceTypeHardware machine = machine(group).orElse(null);
        Map<String, String> labels = new LinkedHashMap<>();
        Set<String> unknownOfNode = new HashSet<>(
                List.of(FieldsWithUnknownValues.label(Labels.REGION), FieldsWithUnknownValues.label(Labels.ZONE)));
        Resources resources = machine == null ? Resources.NONE : machine.processors();
        if (machine != null && machine.memory() != null) {
            resources = resources.with(Resources.MEMORY, machine.memory());
        }
        resources = resources.overlaid(
                takesWork ? stated(group) : Resources.of(Resources.CPU, 0).with(Resources.GPU, 0));
        String model = machine == null ? null : machine.detectedType();
        if (model != null && resources.hasAccelerator()) {
            labels.put(Labels.ACCELERATOR_TYPE, model);
            resources = resources.with(Resources.ACCELERATOR_PREFIX + model, 1);
        }
        if ("A100".equals(model) && resources.hasAccelerator()) {
            // Mark the accelerator type as unknown. Besides A100, Ray has the types A100-40G and A100-80G, and the
            // config does not say which of the three names Anyscale gives the node.
            labels.remove(Labels.ACCELERATOR_TYPE);
            unknownOfNode.addAll(List.of(
                    FieldsWithUnknownValues.label(Labels.ACCELERATOR_TYPE),
                    FieldsWithUnknownValues.resource(Resources.ACCELERATOR_PREFIX + "A100-40G"),
                    FieldsWithUnknownValues.resource(Resources.ACCELERATOR_PREFIX + "A100-80G")));
        }
        if (takesWork && machine == null) {
            mayHaveMore(
                    group.nearest("instance_type"),
                    "Berth does not know the instance type of " + code(name)
                            + ", so it counts only the `resources` that are stated.");
        }
        if (!resources.contains(Resources.MEMORY)) {
            unknownOfNode.add(FieldsWithUnknownValues.resource(Resources.MEMORY));
        }
        marketType(group)
                .ifPresentOrElse(
                        market -> labels.put(Labels.MARKET_TYPE, market),
                        () -> unknownOfNode.add(FieldsWithUnknownValues.label(Labels.MARKET_TYPE)));
        labels.putAll(SelectorAndLabelReader.labels(group.get("required_labels")));
        labels.putAll(SelectorAndLabelReader.labels(group.get("labels")));
        FieldsWithUnknownValues unknownFields = new FieldsWithUnknownValues(unknownOfNode)
                .without(Lists.map(labels.keySet(), FieldsWithUnknownValues::label));
        addType(name, resources.positive(), labels, min, max, unknownFields, group);
    }

    private void addType(
            String name,
            Resources resources,
            Map<String, String> labels,
            int min,
            int max,
            FieldsWithUnknownValues unknownFields,
            DocumentValue group) {
        types.add(new NodeType(
                name,
                resources,
                labels,
                min,
                max,
                0,
                1,
                1,
                null,
                0,
                new NodeType.Started(null, Resources.NONE, Map.of(), PodConstraints.NONE, unknownFields),
                NodeType.Manager.LAUNCHER,
                isOld ? group : group.withFieldPaths(NEW_PATHS)));
    }

    private static Optional<InstanceTypeHardware> machine(DocumentValue group) {
        DocumentValue shape = group.get("required_resources");
        if (shape != null) {
            InstanceTypeHardware pod = new InstanceTypeHardware(
                    shape.wholeAt(Resources.CPU, 0, InputLimits.NODES, 0),
                    shape.amountAt("memory"),
                    shape.wholeAt(Resources.GPU, 0, InputLimits.NODES, 0),
                    shape.find("accelerator")
                            .or(() -> group.find("required_labels", Labels.ACCELERATOR_TYPE))
                            .map(DocumentValue::text)
                            .orElse(null));
            return Optional.of(pod).filter(known -> !shape.has(Resources.TPU));
        }
        String name = group.require("instance_type").text();
        Matcher pod = POD_SHAPE.matcher(name);
        if (pod.matches()) {
            return Optional.of(new InstanceTypeHardware(
                    Integer.parseInt(pod.group(1)),
                    Double.parseDouble(pod.group(2)) * (1L << 30),
                    pod.group(3) == null ? 0 : Integer.parseInt(pod.group(3)),
                    pod.group(4)));
        }
        Matcher attached = WITH_GPUS.matcher(name);
        return !attached.matches()
                ? InstanceTypes.named(name)
                : InstanceTypes.named(attached.group(1))
                        .flatMap(plain -> InstanceTypes.gcpGpu(attached.group(2))
                                .map(model -> plain.withAccelerators(Integer.parseInt(attached.group(3)), model)));
    }

    private Resources stated(DocumentValue group) {
        Map<String, Double> amounts = new LinkedHashMap<>();
        for (DocumentValue entry : group.entriesAt("resources")) {
            if (entry.key().equals("custom_resources") && entry.isMapping()) {
                amounts.putAll(RayArgumentReader.resources(entry).amounts());
            } else if (!entry.isNull() && !entry.key().matches("object_store_memory|system_reserved_.*")) {
                amounts.put(isOld ? OLD_RESOURCES.getOrDefault(entry.key(), entry.key()) : entry.key(), entry.amount());
            }
        }
        return new Resources(amounts);
    }

    /**
     * Returns "spot" or "on-demand", or empty for a group that prefers spot machines and falls back to on-demand ones.
     */
    private static Optional<String> marketType(DocumentValue group) {
        String market = group.find("market_type")
                .map(given -> given.text().toUpperCase(Locale.ROOT))
                .orElse(group.flagAt("use_spot") ? "SPOT" : "ON_DEMAND");
        return market.equals("PREFER_SPOT") || group.flagAt("fallback_to_ondemand")
                ? Optional.empty()
                : Optional.of(market.equals("SPOT") ? "spot" : "on-demand");
    }

    /**
     * Applies the cluster-wide {@code max_resources} by lowering each node type's maximum. If several types together
     * could still exceed a limit, warns that Berth does not simulate a limit that they share.
     */
    private void limitTo(DocumentValue limits) {
        RayArgumentReader.resources(limits).amounts().forEach((resource, most) -> {
            double onHead = types.stream()
                    .filter(type -> type.name().equals(HEAD))
                    .mapToDouble(type -> type.resources().get(resource))
                    .sum();
            types.replaceAll(type -> {
                double each = type.resources().get(resource);
                return each == 0
                        ? type
                        : type.withLimits(
                                type.minWorkers(), Math.max(type.minWorkers(), Math.min(type.maxWorkers(), (long)
                                        ((most - onHead) / each))));
            });
            boolean mayBind = onHead
                            + types.stream()
                                    .mapToDouble(type ->
                                            type.maxWorkers() * type.resources().get(resource))
                                    .sum()
                    > most;
            if (mayBind && unknown.add(FieldsWithUnknownValues.RESOURCE_LIMITS)) {
                remarks.add(RuleId.UNKNOWN_RESOURCES.warning(
                        limits,
                        "Berth does not model a `max_resources` limit that several groups share, such as this limit on "
                                + code(resource) + ". Keep each group's `max_nodes` within it."));
            }
        });
    }

    /** Anyscale starts nodes of its own choice to reach {@code min_resources}, so the real cluster is larger than the plan's. */
    private void warnOfUnmetMinimums(DocumentValue minimums) {
        RayArgumentReader.resources(minimums).amounts().forEach((resource, least) -> {
            double started = types.stream()
                    .mapToDouble(type -> (type.name().equals(HEAD) ? 1 : type.minWorkers())
                            * type.resources().get(resource))
                    .sum();
            if (started < least) {
                remarks.add(RuleId.UNKNOWN_RESOURCES
                        .warning(
                                minimums,
                                "Anyscale also starts nodes of its own choice to reach "
                                        + Resources.describe(resource, least)
                                        + ". This plan's nodes, launches and cost leave those out. State them with `min_nodes`.")
                        .about(resource));
            }
        });
    }

    private void mayHaveMore(DocumentValue at, String why) {
        unknown.add(FieldsWithUnknownValues.MORE_NODE_TYPES);
        remarks.add(RuleId.UNKNOWN_RESOURCES.finding(Severity.INFO, at, why).about(why));
    }

    private NodeTypesAndInitialReplicas configuration(@Nullable String head, @Nullable String rayVersion) {
        Long maxWorkers = isOld
                ? config.find("max_workers")
                        .map(most -> most.whole(0, Integer.MAX_VALUE))
                        .orElse(null)
                : null;
        Cluster cluster = new Cluster(
                rayVersion,
                Cluster.AutoscalerVersion.V2,
                maxWorkers,
                null,
                types,
                List.of(),
                new FieldsWithUnknownValues(unknown),
                List.of(),
                null,
                new Cluster.Origins(config, config, null, remarks));
        Map<String, Long> replicas = new HashMap<>();
        types.forEach(type -> replicas.put(type.name(), type.minWorkers()));
        return new NodeTypesAndInitialReplicas(cluster, head, replicas, config);
    }
}
