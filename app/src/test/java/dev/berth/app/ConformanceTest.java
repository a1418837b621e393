package dev.berth.app;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.app.live.http.Json;
import dev.berth.engine.release.RayRelease;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Compares Berth's answers with the recorded cases in {@code conformance/}. CONTRIBUTING.md says where each corpus's
 * answers come from. The corpora that need a working directory or KubeRay's own files are left to
 * {@code .ci/conformance}.
 */
class ConformanceTest {
    /**
     * How to answer the cases that expect {@code key}.
     *
     * @param answer takes what a case expects and the command's JSON, and returns Berth's answer in the case's shape
     */
    private record Question(String key, String command, BiFunction<JsonNode, JsonNode, Map<String, Object>> answer) {}

    /** The first question whose key a corpus expects is the one that it asks. */
    private static final List<Question> QUESTIONS = List.of(
            new Question("valid", "check", (expected, out) -> Map.of("valid", !isRefused(out))),
            new Question("node_types", "show", (expected, out) -> nodeTypes(out)),
            new Question("pods", "plan", (expected, out) -> pods(out)),
            new Question("rules", "plan", ConformanceTest::diagnosis),
            new Question("infeasible", "autoscale", (expected, out) -> scalingDecision(out)),
            new Question("running", "plan", ConformanceTest::endOfRun),
            new Question("status", "plan --no-autoscale", (expected, out) -> placement(out)),
            new Question("nodes", "plan --no-autoscale", ConformanceTest::replicasByNode));

    private static final int MOST_UNEXPECTED_RULES = 3;

    @TempDir
    Path folder;

    static List<String> corpora() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("src/test/resources/conformance"))) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name ->
                            name.endsWith(".jsonl") && casesOf(name).stream().allMatch(ConformanceTest::runsHere))
                    .sorted()
                    .toList();
        }
    }

    private static boolean runsHere(JsonNode recorded) {
        return !recorded.has("args") && !recorded.path("file").asText().startsWith("kuberay/");
    }

    private static List<JsonNode> casesOf(String corpus) {
        return parseLines(Cli.resource("conformance/" + corpus));
    }

    private static List<JsonNode> parseLines(String text) {
        return text.lines().map(line -> Json.parse(line).orElseThrow()).toList();
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("corpora")
    void agreesWithEveryCase(String corpus) {
        List<JsonNode> cases = casesOf(corpus);
        List<String> mismatches = mismatches(cases);
        // One message, because AssertJ would shorten a long list.
        if (!mismatches.isEmpty()) {
            fail(
                    "%d of %d cases of %s differ:%n%s",
                    mismatches.size(), cases.size(), corpus, String.join("\n", mismatches));
        }
    }

    static List<RecordedRelease> releases() throws IOException {
        return RecordedRelease.all();
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("releases")
    void agreesWithEveryAnswerOfARelease(RecordedRelease recorded) throws IOException {
        List<String> mismatches = new ArrayList<>();
        int answers = 0;
        for (String corpus : recorded.corpora()) {
            List<JsonNode> cases = recorded.cases(corpus);
            answers += cases.size();
            mismatches.addAll(
                    mismatches(cases, "--ray-version", recorded.release().version()));
        }
        assertThat(answers).isPositive();
        if (!mismatches.isEmpty()) {
            fail(
                    "%d of %d answers of %s differ:%n%s",
                    mismatches.size(), answers, recorded, String.join("\n", mismatches));
        }
    }

    @Test
    void hasTheAnswersOfEveryReleaseUpToTheNewest() throws IOException {
        assertThat(releases())
                .extracting(RecordedRelease::release)
                .as("RayRelease.NEWEST is the last release in src/test/resources/releases")
                .isEqualTo(RayRelease.KNOWN.subList(1, RayRelease.KNOWN.size()));
    }

    @Test
    void reportsEveryMismatchAlsoAfterARefusal() {
        String runs =
                "{'cluster': {'nodes': [{'id': 'a', 'resources': {'CPU': 1}}]}, 'workloads': [{'name': 'w', 'kind': 'task'}]}";
        String cases = """
                {'id': 'wrong', 'input': RUNS, 'expect': {'running': {'w': 2}}}
                {'id': 'refused', 'input': {'workloads': 7}, 'expect': {'running': {'w': 0}}}
                {'id': 'right', 'input': RUNS, 'expect': {'running': {'w': 1}}}
                {'id': 'unknown-key', 'input': RUNS, 'expect': {'running': {'w': 1}, 'lunch': {}}}
                """;
        assertThat(mismatches(parseLines(cases.replace("RUNS", runs).replace('\'', '"'))))
                .extracting(line -> line.substring(0, line.indexOf(':')))
                .containsExactly("wrong", "refused", "unknown-key");
    }

    /** Returns a line for each case on which Berth's answer differs from the recorded one. */
    private List<String> mismatches(List<JsonNode> cases, String... options) {
        JsonNode firstExpected = cases.get(0).path("expect");
        Question question = QUESTIONS.stream()
                .filter(candidate -> firstExpected.has(candidate.key()))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No command is known to answer " + firstExpected));
        Cli cli = new Cli(folder);
        List<String> arguments = new ArrayList<>(List.of((question.command() + " --each --json").split(" ", -1)));
        arguments.addAll(List.of(options));
        cases.forEach(recorded -> arguments.add(cli.file(recorded.path("id").asText() + ".yaml", inputOf(recorded))));
        Cli.Run run = cli.run(arguments.toArray(String[]::new));
        List<JsonNode> outputs = parseLines(run.out());
        assertThat(outputs.size()).as("lines of output, beside: %s", run.err()).isEqualTo(cases.size());

        List<String> mismatches = new ArrayList<>();
        for (int index = 0; index < cases.size(); index++) {
            JsonNode expected = cases.get(index).path("expect");
            JsonNode got = answer(question, expected, outputs.get(index));
            if (!Json.same(got, expected)) {
                mismatches.add(cases.get(index).path("id").asText() + ": expected " + expected + ", got " + got);
            }
        }
        boolean refusesAny = outputs.stream().anyMatch(out -> out.has("error"));
        Set<Integer> rightStatuses = refusesAny ? Set.of(2) : Set.of(0, 1, 4);
        if (!rightStatuses.contains(run.status())) {
            mismatches.add("the exit status is " + run.status() + ", not one of " + rightStatuses);
        }
        return mismatches;
    }

    private static String inputOf(JsonNode recorded) {
        if (recorded.has("file")) {
            return Cli.resource(recorded.path("file").asText());
        }
        JsonNode input = recorded.path("input");
        Stream<JsonNode> documents = input.isArray() ? input.valueStream() : Stream.of(input);
        return documents.map(JsonNode::toString).collect(joining("\n---\n"));
    }

    private static JsonNode answer(Question question, JsonNode expected, JsonNode out) {
        if (out.has("error") && !expected.has("valid")) {
            return out;
        }
        ObjectNode whole = (ObjectNode) Json.tree(question.answer().apply(expected, out));
        return whole.retain(expected.propertyStream().map(Map.Entry::getKey).toList());
    }

    /** Berth reads an argument that only other releases of Ray take, and reports that this one refuses it. */
    private static boolean isRefused(JsonNode out) {
        return out.has("error")
                || out.path("findings")
                        .valueStream()
                        .anyMatch(finding -> Json.has(finding, "rule", "ray-version")
                                && Json.has(finding, "severity", "error")
                                && finding.path("message").asText().contains(" refuses "));
    }

    private static Map<String, Object> nodeTypes(JsonNode out) {
        JsonNode types = out.at("/cluster/node_types");
        types.forEach(
                type -> ((ObjectNode) type).retain("resources", "labels", "min_workers", "max_workers", "priority"));
        return Map.of("node_types", types);
    }

    private static Map<String, Object> pods(JsonNode out) {
        out.path("pods").forEach(group -> ((ObjectNode) group).retain("wanted", "scheduled", "reasons"));
        return Map.of("pods", out.path("pods"));
    }

    private static Map<String, Object> scalingDecision(JsonNode out) {
        return Map.of(
                "launch", out.path("launch"),
                "terminate", new TreeSet<>(texts(out.path("terminate"))),
                "infeasible", new TreeSet<>(texts(out.path("infeasible"))));
    }

    private static Map<String, Object> placement(JsonNode out) {
        return Map.of(
                "status", out.at("/workloads/0/status"),
                "fallback", out.at("/workloads/0/placements/0/fallback"),
                "nodes", out.at("/workloads/0/placements").findValues("node"));
    }

    private static Map<String, Object> endOfRun(JsonNode expected, JsonNode out) {
        return Map.of(
                "launch", out.path("launch"),
                "running",
                        byWorkload(
                                out,
                                expected.path("running")::has,
                                workload -> nodesOf(workload).size()));
    }

    private static Map<String, Object> replicasByNode(JsonNode expected, JsonNode out) {
        return Map.of(
                "nodes",
                byWorkload(
                        out,
                        name -> true,
                        workload -> workload.path("placements")
                                .valueStream()
                                .collect(groupingBy(unit -> unit.path("node").asText(), counting()))));
    }

    private static Map<String, Object> diagnosis(JsonNode expected, JsonNode out) {
        JsonNode findings = out.path("findings");
        Set<String> rules = new TreeSet<>(findings.findValuesAsText("rule"));
        String messages = String.join(" ", findings.findValuesAsText("message"));
        List<String> blamed = findings.valueStream()
                .filter(finding -> finding.path("severity").asText().equals("error"))
                .map(finding -> finding.path("workload").asText())
                .toList();
        Map<String, String> statuses = byWorkload(out, name -> true, ConformanceTest::statusOf);
        List<String> unexplained = statuses.keySet().stream()
                .filter(name -> statuses.get(name).matches("waiting|infeasible") && !blamed.contains(name))
                .toList();
        List<String> expectedRules = texts(expected.path("rules"));
        boolean noisy =
                rules.stream().filter(rule -> !expectedRules.contains(rule)).count() > MOST_UNEXPECTED_RULES;

        Map<String, Object> answer = new HashMap<>();
        answer.put("rules", textsThat(expected.path("rules"), rules::contains));
        answer.put("not_rules", textsThat(expected.path("not_rules"), rule -> !rules.contains(rule)));
        answer.put("mentions", textsThat(expected.path("mentions"), messages::contains));
        answer.put("statuses", byWorkload(out, expected.path("statuses")::has, ConformanceTest::statusOf));
        answer.put("on", byWorkload(out, expected.path("on")::has, ConformanceTest::nodesOf));
        answer.put("launch", out.path("launch"));
        answer.put("unexplained", unexplained);
        answer.put("runs", statuses.values().stream().allMatch(status -> status.matches("placed|scale_up")));
        answer.put("errors", !blamed.isEmpty());
        answer.put(
                "certain",
                out.path("workloads")
                        .valueStream()
                        .allMatch(workload -> workload.path("certain").asBoolean()));
        answer.put("noise", noisy ? rules : List.of());
        return answer;
    }

    private static <T> Map<String, T> byWorkload(
            JsonNode out, Predicate<String> wantsName, Function<JsonNode, T> value) {
        Map<String, T> values = new HashMap<>();
        for (JsonNode workload : out.path("workloads")) {
            String name = workload.path("name").asText();
            if (wantsName.test(name)) {
                values.put(name, value.apply(workload));
            }
        }
        return values;
    }

    private static String statusOf(JsonNode workload) {
        return workload.path("status").asText();
    }

    /** Returns the node of each unit that has one, sorted. */
    private static List<String> nodesOf(JsonNode workload) {
        return workload.path("placements").findValues("node").stream()
                .filter(node -> !node.isNull())
                .map(JsonNode::asText)
                .sorted()
                .toList();
    }

    private static List<String> texts(JsonNode list) {
        return list.valueStream().map(JsonNode::asText).toList();
    }

    private static List<String> textsThat(JsonNode list, Predicate<String> holds) {
        return texts(list).stream().filter(holds).toList();
    }
}
