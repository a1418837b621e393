package dev.berth.app.history;

import static java.util.stream.Collectors.joining;

import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.format.document.MapBuilder;
import dev.berth.engine.format.document.YamlWriter;
import dev.berth.engine.format.scenario.ScenarioToMapConverter;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot of a cluster in the form in which a recording stores it, which this package calls a "frame". A frame is a
 * list of text lines that change little from one snapshot to the next, so that {@link SnapshotDeltaCodec} can keep only
 * their differences. {@link EncodedSnapshotDecoder} turns a frame back into a snapshot. This is format version 1.
 *
 * <p>Each line is a key followed by its values, all separated by tabs. Fields are written as JSON objects that have
 * only the keys of a scenario file, so no environment variable is stored. The keys and their values are:
 *
 * <pre>
 * M            node types and autoscaler limits as a scenario document; empty if unknown
 * C            the cluster's own fields
 * N{number}    the node's id; then the node's fields
 * W{identity}  the workload's fields; then, for each of its tasks, actors, replicas or bundles, the number of the
 *              node that it runs on, or - if it is pending
 * K            the scenario's kubernetes section without its objects; absent if there is none
 * O{identity}  the fields that Berth keeps of one Kubernetes object
 * </pre>
 *
 * A node keeps its number from frame to frame, so the lines of its workloads stay short and unchanged.
 */
record EncodedSnapshot(List<String> lines) {
    static final EncodedSnapshot EMPTY = new EncodedSnapshot(List.of());
    static final String MANIFEST = "M";
    static final String CLUSTER = "C";
    static final String NODE = "N";
    static final String WORKLOAD = "W";
    static final String KUBERNETES = "K";
    static final String OBJECT = "O";
    static final String PENDING = "-";
    private static final String JOB_KEY = "\"job\": ";
    /** The keys of a cluster that come from its manifest rather than from Ray. */
    private static final Set<String> MANIFEST_KEYS = Set.of("node_types", "max_workers", "idle_timeout_s", "suspended");

    /**
     * Encodes the next snapshot of the cluster as a new frame. Nodes that are already in this frame keep their numbers,
     * which keeps the delta between the two small.
     */
    EncodedSnapshot next(Scenario scenario) {
        Map<String, Object> cluster = new LinkedHashMap<>(ScenarioToMapConverter.cluster(
                scenario.cluster().withTypesAndNodes(scenario.cluster().types(), List.of())));
        cluster.keySet().removeAll(Set.of("taken", "nodes"));
        Map<String, Object> manifestCluster = new LinkedHashMap<>(cluster);
        manifestCluster.keySet().removeIf(key -> !MANIFEST_KEYS.contains(key) && !key.equals("autoscaler"));
        cluster.keySet().removeAll(MANIFEST_KEYS);
        Map<String, Object> manifest = new MapBuilder()
                .put("cluster", manifestCluster)
                .putIfNotEmpty("settings", ScenarioToMapConverter.settings(scenario))
                .map();
        List<String> next = new ArrayList<>();
        next.add(MANIFEST + "\t" + (scenario.cluster().types().isEmpty() ? "" : json(manifest)));
        next.add(CLUSTER + "\t" + json(cluster));

        Map<String, String> previousNumbers = new HashMap<>();
        rows(NODE).forEach(cells -> previousNumbers.put(cells[1], nodeNumber(cells)));
        long highestNumber = previousNumbers.values().stream()
                .mapToLong(Long::parseLong)
                .max()
                .orElse(0);
        Map<String, String> numbersById = new HashMap<>();
        for (RayNode node : scenario.cluster().nodes()) {
            String id = json(node.id());
            String number = previousNumbers.containsKey(id) ? previousNumbers.get(id) : String.valueOf(++highestNumber);
            numbersById.put(node.id(), number);
            Map<String, Object> fields = ScenarioToMapConverter.node(node);
            fields.remove("id");
            next.add(NODE + number + "\t" + id + "\t" + json(fields));
        }
        for (Workload workload : scenario.workloads()) {
            Map<String, Object> fields = ScenarioToMapConverter.workload(workload);
            fields.remove("running_on");
            String nodeNumbers = workload.runningOn().stream()
                    .map(id -> numbersById.getOrDefault(id, PENDING))
                    .collect(joining(","));
            next.add(WORKLOAD + json(workload.identity()) + "\t" + json(fields) + "\t" + nodeNumbers);
        }
        addKubernetes(scenario, next);
        return new EncodedSnapshot(next);
    }

    private static void addKubernetes(Scenario scenario, List<String> lines) {
        Map<String, Object> section =
                new LinkedHashMap<>(scenario.cluster().kubernetes().section().get());
        if (section.isEmpty()) {
            return;
        }
        Object objects = section.remove("objects");
        lines.add(KUBERNETES + "\t" + json(section));
        for (Object object : objects instanceof List<?> all ? all : List.of()) {
            if (object instanceof Map<?, ?> fields && fields.get("metadata") instanceof Map<?, ?> metadata) {
                lines.add(
                        OBJECT + json(fields.get("kind") + "/" + metadata.get("namespace") + "/" + metadata.get("name"))
                                + "\t" + json(object));
            }
        }
    }

    /** Returns the lines that start with the prefix {@code kind}, such as {@code N} for nodes, each split at its tabs. */
    List<String[]> rows(String kind) {
        return lines.stream()
                .filter(line -> line.startsWith(kind))
                .map(EncodedSnapshot::cells)
                .toList();
    }

    static String[] cells(String line) {
        return line.split("\t", -1);
    }

    /**
     * Returns the job id in a workload's line, still quoted as JSON, or null if there is none. It searches the text
     * instead of parsing it, because a week's recording has millions of lines. The search is safe because quotes inside
     * JSON strings are escaped, so no name or label can look like a key.
     */
    static @Nullable String jobAsJson(String line) {
        int about = line.startsWith(WORKLOAD) ? line.indexOf("\"about\": {") : -1;
        int key = about < 0 ? -1 : line.indexOf(JOB_KEY, about);
        if (key < 0) {
            return null;
        }
        int start = key + JOB_KEY.length();
        int end = start + 1;
        while (line.charAt(end) != '"') {
            end += line.charAt(end) == '\\' ? 2 : 1;
        }
        return line.substring(start, end + 1);
    }

    static String nodeNumber(String[] nodeRow) {
        return nodeRow[0].substring(NODE.length());
    }

    static String json(Object value) {
        return YamlWriter.inline(value, true);
    }
}
