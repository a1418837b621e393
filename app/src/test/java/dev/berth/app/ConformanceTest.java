package dev.berth.app;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.app.live.http.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Answers recorded from Ray 2.54.0. Those of the diagnoses and of the faults are model-labelled. */
class ConformanceTest {
    @TempDir
    Path folder;

    private void agrees(String corpus, String command, BiFunction<JsonNode, JsonNode, Map<String, Object>> answer) {
        Cli cli = new Cli(folder);
        List<JsonNode> cases = Cli.resource("conformance/" + corpus + ".jsonl")
                .lines()
                .map(line -> Json.parse(line).orElseThrow())
                .toList();
        Stream<String> files = cases.stream()
                .map(each -> cli.file(
                        each.path("id").asText() + ".yaml",
                        each.has("file")
                                ? Cli.resource(each.path("file").asText())
                                : (each.path("input").isArray()
                                                ? each.path("input").valueStream()
                                                : Stream.of(each.path("input")))
                                        .map(JsonNode::toString)
                                        .collect(joining("\n---\n"))));
        List<String> lines = cli.run(Stream.concat(Stream.of((command + " --each --json").split(" ", -1)), files)
                        .toArray(String[]::new))
                .out()
                .lines()
                .toList();
        assertThat(lines).hasSameSizeAs(cases).isNotEmpty();
        for (int at = 0; at < cases.size(); at++) {
            JsonNode expected = cases.get(at).path("expect");
            JsonNode got = ((ObjectNode) Json.tree(
                            answer.apply(expected, Json.parse(lines.get(at)).orElseThrow())))
                    .retain(expected.propertyStream().map(Map.Entry::getKey).toList());
            assertThat(Json.same(got, expected))
                    .as("%s: expected %s, got %s", cases.get(at).path("id"), expected, got)
                    .isTrue();
        }
    }

    private static List<String> texts(JsonNode list) {
        return list.valueStream().map(JsonNode::asText).toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"syntax", "options"})
    void acceptsWhatRayAccepts(String corpus) {
        agrees(corpus, "check", (expected, out) -> Map.of("valid", !out.has("error")));
    }

    @Test
    void readsGroupsAsTheKubeRayAutoscaler() {
        agrees("kuberay", "show", (expected, out) -> {
            out.at("/cluster/node_types")
                    .forEach(type -> ((ObjectNode) type).retain("resources", "labels", "min_workers", "max_workers"));
            return Map.of("node_types", out.at("/cluster/node_types"));
        });
    }

    @Test
    void scalesAsRay() {
        agrees(
                "autoscale",
                "autoscale",
                (expected, out) -> Map.of(
                        "launch",
                        out.path("launch"),
                        "terminate",
                        new TreeSet<>(texts(out.path("terminate"))),
                        "infeasible",
                        new TreeSet<>(texts(out.path("infeasible")))));
    }

    @Test
    void placesAsRay() {
        agrees(
                "core",
                "plan --no-autoscale",
                (expected, out) -> Map.of(
                        "status",
                        out.at("/workloads/0/status"),
                        "fallback",
                        out.at("/workloads/0/placements/0/fallback"),
                        "nodes",
                        out.at("/workloads/0/placements").findValues("node")));
    }

    @Test
    void endsAWholeRunAsRay() {
        agrees(
                "retries",
                "plan",
                (expected, out) -> Map.of(
                        "launch",
                        out.path("launch"),
                        "running",
                        out.path("workloads")
                                .valueStream()
                                .collect(Collectors.toMap(
                                        each -> each.path("name").asText(),
                                        each -> each.path("placements")
                                                .valueStream()
                                                .filter(unit ->
                                                        !unit.path("node").isNull())
                                                .count()))));
    }

    @Test
    void packsAsServe() {
        agrees(
                "serve-pack",
                "plan --no-autoscale",
                (expected, out) -> Map.of(
                        "nodes",
                        out.path("workloads")
                                .valueStream()
                                .collect(Collectors.toMap(
                                        each -> each.path("name").asText(),
                                        each -> each.path("placements")
                                                .valueStream()
                                                .collect(Collectors.groupingBy(
                                                        unit -> unit.path("node")
                                                                .asText(),
                                                        Collectors.counting()))))));
    }

    @ParameterizedTest
    @ValueSource(strings = {"diagnoses", "trust"})
    void diagnoses(String corpus) {
        agrees(corpus, "plan", (expected, out) -> {
            Set<String> rules = new TreeSet<>(out.path("findings").findValuesAsText("rule"));
            String words = String.join(" ", out.path("findings").findValuesAsText("message"));
            Map<String, String> statuses = out.path("workloads")
                    .valueStream()
                    .collect(Collectors.toMap(
                            each -> each.path("name").asText(),
                            each -> each.path("status").asText()));
            List<String> blamed = out.path("findings")
                    .valueStream()
                    .filter(each -> each.path("severity").asText().equals("error"))
                    .map(each -> each.path("workload").asText())
                    .toList();
            List<String> unexplained = statuses.keySet().stream()
                    .filter(name -> statuses.get(name).matches("waiting|infeasible") && !blamed.contains(name))
                    .toList();
            boolean runs = statuses.values().stream().noneMatch(status -> status.matches("waiting|infeasible"));
            statuses.keySet().removeIf(name -> !expected.path("statuses").has(name));
            return Map.of(
                    "rules",
                    texts(expected.path("rules")).stream()
                            .filter(rules::contains)
                            .toList(),
                    "not_rules",
                    texts(expected.path("not_rules")).stream()
                            .filter(rule -> !rules.contains(rule))
                            .toList(),
                    "mentions",
                    texts(expected.path("mentions")).stream()
                            .filter(words::contains)
                            .toList(),
                    "statuses",
                    statuses,
                    "launch",
                    out.path("launch"),
                    "unexplained",
                    unexplained,
                    "runs",
                    runs,
                    "errors",
                    !blamed.isEmpty(),
                    "certain",
                    out.path("workloads")
                            .valueStream()
                            .allMatch(each -> each.path("certain").asBoolean()),
                    "noise",
                    rules.size() - expected.path("rules").size() > 3 ? rules : List.of());
        });
    }
}
