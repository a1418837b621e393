package dev.berth.app.history;

import static java.util.stream.Collectors.joining;

import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.format.document.MapBuilder;
import dev.berth.engine.format.document.YamlWriter;
import dev.berth.engine.format.scenario.LiveScenario;
import dev.berth.engine.format.scenario.ScenarioWriter;
import dev.berth.engine.text.SourceText;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.Workload;
import dev.berth.service.live.Snapshot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One reading as lines that change little from one to the next: the manifest, the cluster, then a line for each node and
 * workload. A line is a key and fields, with tabs between. Work names its nodes by small numbers, which a node keeps.
 * Only what a scenario holds gets in, so no environment variable does.
 */
record Frame(List<String> lines) {
    static final Frame EMPTY = new Frame(List.of());

    private static final String NODE = "N";
    private static final String WORK = "W";
    private static final String PENDING = "-";
    private static final Set<String> OF_THE_MANIFEST =
            Set.of("node_types", "max_workers", "idle_timeout_s", "suspended");

    /** The frame of a scenario, in which the nodes of this one keep their numbers. */
    Frame next(Scenario scenario) {
        Map<String, Object> cluster = new LinkedHashMap<>(ScenarioWriter.cluster(
                scenario.cluster().with(scenario.cluster().types(), List.of())));
        cluster.keySet().removeAll(Set.of("taken", "nodes"));
        Map<String, Object> manifest = new LinkedHashMap<>(cluster);
        manifest.keySet().removeIf(key -> !OF_THE_MANIFEST.contains(key) && !key.equals("autoscaler"));
        cluster.keySet().removeAll(OF_THE_MANIFEST);
        Map<String, Object> configuration = new MapBuilder()
                .put("cluster", manifest)
                .putSome("settings", ScenarioWriter.settings(scenario))
                .map();
        List<String> next = new ArrayList<>();
        next.add("M\t" + (scenario.cluster().types().isEmpty() ? "" : json(configuration)));
        next.add("C\t" + json(cluster));

        Map<String, String> known = new HashMap<>();
        nodeIds().forEach((number, id) -> known.put(id, number));
        long unused = known.values().stream().mapToLong(Long::parseLong).max().orElse(0);
        Map<String, String> numbers = new HashMap<>();
        for (RayNode node : scenario.cluster().nodes()) {
            String id = json(node.id());
            String number = known.containsKey(id) ? known.get(id) : String.valueOf(++unused);
            numbers.put(node.id(), number);
            Map<String, Object> fields = ScenarioWriter.node(node);
            fields.remove("id");
            next.add(NODE + number + "\t" + id + "\t" + json(fields));
        }
        for (Workload work : scenario.workloads()) {
            Map<String, Object> fields = ScenarioWriter.workload(work);
            fields.remove("running_on");
            String places = work.runningOn().stream()
                    .map(id -> numbers.getOrDefault(id, PENDING))
                    .collect(joining(","));
            next.add(WORK + json(work.identity()) + "\t" + json(fields) + "\t" + places);
        }
        return new Frame(next);
    }

    private static String json(Object value) {
        return YamlWriter.inline(value, true);
    }

    private Stream<String[]> fieldsOf(String kind) {
        return lines.stream().filter(line -> line.startsWith(kind)).map(line -> line.split("\t", -1));
    }

    /** By number, each node's id as JSON. */
    private Map<String, String> nodeIds() {
        return fieldsOf(NODE).collect(Collectors.toMap(node -> node[0].substring(NODE.length()), node -> node[1]));
    }

    Snapshot snapshot(String session, Instant time) {
        Map<String, String> ids = nodeIds();
        String nodes = fieldsOf(NODE)
                .map(node -> "  {\"id\": " + node[1] + ", " + node[2].substring(1))
                .collect(joining(",\n"));
        String work = fieldsOf(WORK)
                .map(each -> Arrays.stream(each[2].split(",", -1))
                        .filter(number -> !number.isEmpty())
                        .map(number -> ids.getOrDefault(number, "null"))
                        .collect(joining(", ", "  " + unclosed(each[1]) + ", \"running_on\": [", "]}")))
                .collect(joining(",\n"));
        String text = "{\"version\": 1,\n\"cluster\": " + unclosed(lines.get(1).substring(2)) + ", \"taken\": \"" + time
                + "\", \"nodes\": [\n" + nodes + "]},\n\"workloads\": [\n" + work + "]}\n";
        String manifest = lines.get(0).substring(2);
        return new Snapshot(
                LiveScenario.read(new SourceText("recorded cluster", text)),
                manifest.isEmpty() ? null : new SourceText("recorded node types", manifest),
                session,
                time,
                null,
                null);
    }

    private static String unclosed(String object) {
        return object.substring(0, object.length() - 1);
    }
}
