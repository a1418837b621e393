package dev.berth.app.history;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.format.kubernetes.LiveClusterYamlAssembler;
import dev.berth.engine.format.scenario.LiveScenario;
import dev.berth.engine.label.Labels;
import dev.berth.engine.label.Selector;
import dev.berth.engine.text.SourceText;
import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.LiveWorkloadMetadata;
import dev.berth.engine.workload.PlacementGroup;
import dev.berth.engine.workload.PlacementGroupBundles;
import dev.berth.engine.workload.PlacementStrategy;
import dev.berth.engine.workload.RequestResourcesCall;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.SchedulingOptions;
import dev.berth.engine.workload.ServeDeployment;
import dev.berth.engine.workload.TaskOrActor;
import dev.berth.engine.workload.WorkloadSpec;
import dev.berth.service.live.Snapshot;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Decodes an {@link EncodedSnapshot}, also called a frame, into the engine's records. It builds them with a
 * {@link LiveScenario}, just as the code that reads a live cluster does. A frame has only the kinds of workload that
 * Ray's dashboard lists: tasks, actors, placement groups, Serve deployments and {@code request_resources}.
 */
final class EncodedSnapshotDecoder {
    private record NodeLine(
            String number,
            String id,
            JsonNode fields,
            Resources total,
            Resources available,
            Map<String, String> labels) {
        static NodeLine parse(String[] row) {
            String id = parseJson(row[1]).asText();
            JsonNode fields = parseJson(row[2]);
            return new NodeLine(
                    EncodedSnapshot.nodeNumber(row),
                    id,
                    fields,
                    resources(fields.path("resources")),
                    resources(fields.path("available")),
                    labelsOf(id, fields));
        }
    }

    private record WorkloadLine(JsonNode fields, LiveWorkloadMetadata metadata, List<@Nullable String> runningOn) {
        static WorkloadLine parse(String[] row, Map<String, String> nodeIdsByNumber) {
            List<@Nullable String> runningOn = new ArrayList<>();
            if (!row[2].isEmpty()) {
                for (String number : row[2].split(",", -1)) {
                    runningOn.add(nodeIdsByNumber.get(number));
                }
            }
            JsonNode fields = parseJson(row[1]);
            return new WorkloadLine(fields, EncodedSnapshotDecoder.metadata(fields.path("about")), runningOn);
        }
    }

    private static final ObjectMapper MAPPER = new ObjectMapper();
    private final LiveScenario live = LiveScenario.recorded();
    private final Map<String, String> nodeIdsByNumber = new HashMap<>();

    private EncodedSnapshotDecoder() {}

    /** Decodes a stored frame into the snapshot of the cluster that it recorded. Throws {@link IOException} if the frame is damaged. */
    static Snapshot decode(EncodedSnapshot frame, String session, Instant time) throws IOException {
        try {
            return new EncodedSnapshotDecoder().snapshot(frame, session, time);
        } catch (IndexOutOfBoundsException | IllegalArgumentException | DateTimeException damaged) {
            throw new IOException(damaged);
        }
    }

    /**
     * Decodes only a frame's workloads and skips its nodes, which is much faster. The frame's node numbers are used in
     * place of node ids.
     */
    static Scenario decodeWork(EncodedSnapshot frame, Instant time) throws IOException {
        EncodedSnapshotDecoder decoder = new EncodedSnapshotDecoder();
        for (String[] row : frame.rows(EncodedSnapshot.WORKLOAD)) {
            for (String number : row[row.length - 1].split(",", -1)) {
                if (!number.equals(EncodedSnapshot.PENDING)) {
                    decoder.nodeIdsByNumber.put(number, number);
                }
            }
        }
        return decoder.snapshot(frame, "", time).running().scenario();
    }

    /** Decodes only the metadata, such as job id, submitter and entrypoint, from one workload's line of a frame. */
    static LiveWorkloadMetadata decodeMetadata(String line) throws IOException {
        return metadata(MAPPER.readTree(line.split("\t", -1)[1]).path("about"));
    }

    private Snapshot snapshot(EncodedSnapshot frame, String session, Instant time) throws IOException {
        for (NodeLine node : parseAll(frame, EncodedSnapshot.NODE, NodeLine::parse)) {
            nodeIdsByNumber.put(node.number, node.id);
            live.addNode(
                    node.id,
                    node.fields.path("name").textValue(),
                    node.fields.path("type").textValue(),
                    node.fields.path("head").asBoolean(),
                    node.total,
                    node.available,
                    node.labels,
                    unknownFields(node.fields));
        }
        for (WorkloadLine workload :
                parseAll(frame, EncodedSnapshot.WORKLOAD, row -> WorkloadLine.parse(row, nodeIdsByNumber))) {
            addWorkload(workload);
        }
        JsonNode cluster = MAPPER.readTree(frame.rows(EncodedSnapshot.CLUSTER).get(0)[1]);
        live.finish(
                cluster.path("ray_version").asText(),
                Cluster.AutoscalerVersion.valueOf(
                        cluster.path("autoscaler").asText().toUpperCase(Locale.ROOT)),
                unknownFields(cluster),
                Lists.map(cluster.path("stuck_launches"), JsonNode::asText),
                time);
        String manifest = frame.rows(EncodedSnapshot.MANIFEST).get(0)[1];
        SourceText types = manifest.isEmpty() ? null : new SourceText("recorded node types", manifest);
        List<String[]> kubernetes = frame.rows(EncodedSnapshot.KUBERNETES);
        if (types != null && !kubernetes.isEmpty()) {
            types = LiveClusterYamlAssembler.of(
                    types, kubernetes.get(0)[1], Lists.map(frame.rows(EncodedSnapshot.OBJECT), row -> row[1]));
        }
        return new Snapshot(live, types, session, time, null, null);
    }

    /** Parses a frame's lines of one kind on all cores. Parsing is most of decoding, and no line depends on another. */
    private static <T> List<T> parseAll(EncodedSnapshot frame, String kind, Function<String[], T> parser) {
        return frame.lines().parallelStream()
                .filter(line -> line.startsWith(kind))
                .map(EncodedSnapshot::cells)
                .map(parser)
                .toList();
    }

    private static JsonNode parseJson(String text) {
        try {
            return MAPPER.readTree(text);
        } catch (JsonProcessingException damaged) {
            throw new IllegalArgumentException(damaged);
        }
    }

    private static Map<String, String> labelsOf(String id, JsonNode node) {
        Map<String, String> labels = new LinkedHashMap<>(Map.of(Labels.NODE_ID, id));
        String type = node.path("type").textValue();
        boolean head = node.path("head").asBoolean();
        if (type != null && !head) {
            // As in a scenario file, a worker's type is also its node group label.
            labels.put(Labels.NODE_GROUP, type);
        }
        labels.putAll(strings(node.path("labels")));
        return labels;
    }

    private void addWorkload(WorkloadLine line) throws IOException {
        live.addWork(
                line.fields.path("name").asText(),
                spec(line.fields),
                line.runningOn,
                line.metadata,
                unknownFields(line.fields));
    }

    private WorkloadSpec spec(JsonNode workload) throws IOException {
        String kind = workload.path("kind").asText();
        return switch (kind) {
            case "task", "actor" ->
                new TaskOrActor(
                        kind.equals("actor"),
                        workload.path("count").asInt(1),
                        actorOptions(workload),
                        false,
                        null,
                        null,
                        false);
            case "placement_group" -> group(workload);
            case "request_resources" ->
                new RequestResourcesCall(workload.path("num_cpus").asInt(), bundles(workload, ""));
            case "serve_deployment" -> deployment(workload);
            default -> throw new IOException("A frame holds no workload of the kind " + kind + ".");
        };
    }

    private PlacementGroup group(JsonNode workload) {
        JsonNode topology = workload.path("topology_strategy");
        String domain = topology.propertyStream()
                .map(Map.Entry::getKey)
                .filter(key -> !key.equals(Labels.NODE_ID))
                .findFirst()
                .orElse(null);
        PlacementStrategy strategy =
                strategy(topology.isObject() ? topology.path(Labels.NODE_ID) : workload.path("strategy"));
        return new PlacementGroup(
                List.of(new PlacementGroupBundles(bundles(workload, ""), strategy).withDomain(domain)),
                1,
                false,
                topology.isObject());
    }

    private ServeDeployment deployment(JsonNode workload) {
        int replicas = workload.path("num_replicas").asInt();
        ServeDeployment.Range range = null;
        JsonNode autoscaling = workload.path("autoscaling_config");
        if (autoscaling.isObject()) {
            range = new ServeDeployment.Range(
                    autoscaling.path("min_replicas").asInt(),
                    autoscaling.path("max_replicas").asInt());
            replicas = autoscaling.path("initial_replicas").asInt(range.min());
        }
        List<Bundle> bundles = bundles(workload, "placement_group_");
        JsonNode gang = workload.path("gang_scheduling_config");
        JsonNode maxPerNode = workload.path("max_replicas_per_node");
        return new ServeDeployment(
                workload.path("application").textValue(),
                workload.path("deployment").asText(workload.path("name").asText()),
                replicas,
                range,
                actorOptions(workload.path("ray_actor_options")),
                maxPerNode.isNumber() ? maxPerNode.asInt() : null,
                bundles.isEmpty()
                        ? List.of()
                        : List.of(new PlacementGroupBundles(
                                bundles, strategy(workload.path("placement_group_strategy")))),
                gang.isObject()
                        ? new ServeDeployment.GangConfig(
                                gang.path("gang_size").asInt(1), strategy(gang.path("gang_placement_strategy")))
                        : null);
    }

    /**
     * Reads {@code bundles} and {@code bundle_label_selector}. For a Serve deployment, {@code keyPrefix} is
     * {@code placement_group_}. A single selector applies to every bundle.
     */
    private List<Bundle> bundles(JsonNode workload, String keyPrefix) {
        JsonNode selectors = workload.path(keyPrefix + "bundle_label_selector");
        List<Bundle> bundles = new ArrayList<>();
        for (JsonNode amounts : workload.path(keyPrefix + "bundles")) {
            bundles.add(new Bundle(
                    resources(amounts), selector(selectors.path(selectors.size() == 1 ? 0 : bundles.size()))));
        }
        return bundles;
    }

    private SchedulingOptions actorOptions(JsonNode options) {
        return new SchedulingOptions(
                amount(options.path("num_cpus")),
                amount(options.path("num_gpus")),
                amount(options.path("memory")),
                options.path("accelerator_type").textValue(),
                options.has("resources") ? resources(options.path("resources")) : null,
                selector(options.path("label_selector")),
                Lists.map(options.path("fallback_strategy"), fallback -> selector(fallback.path("label_selector"))));
    }

    private Selector selector(JsonNode clauses) {
        return live.selector(strings(clauses));
    }

    private static PlacementStrategy strategy(JsonNode name) {
        return PlacementStrategy.valueOf(name.asText("PACK"));
    }

    private static LiveWorkloadMetadata metadata(JsonNode about) {
        return new LiveWorkloadMetadata(
                about.path("id").textValue(),
                about.path("job").textValue(),
                about.path("submitter").textValue(),
                about.path("entrypoint").textValue(),
                time(about.path("since")),
                time(about.path("waiting_since")));
    }

    private static Resources resources(JsonNode amounts) {
        Map<String, Double> byName = new LinkedHashMap<>();
        amounts.forEachEntry((name, amount) -> byName.put(name, amount.asDouble()));
        return new Resources(byName);
    }

    private static Map<String, String> strings(JsonNode object) {
        Map<String, String> byKey = new LinkedHashMap<>();
        object.forEachEntry((key, value) -> byKey.put(key, value.asText()));
        return byKey;
    }

    private static Set<String> unknownFields(JsonNode owner) {
        return owner.has("unknown")
                ? new LinkedHashSet<>(Lists.map(owner.path("unknown"), JsonNode::asText))
                : Set.of();
    }

    private static @Nullable Double amount(JsonNode number) {
        return number.isNumber() ? number.asDouble() : null;
    }

    private static @Nullable Instant time(JsonNode text) {
        return text.isTextual() ? Instant.parse(text.asText()) : null;
    }
}
