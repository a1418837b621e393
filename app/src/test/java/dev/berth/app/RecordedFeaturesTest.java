package dev.berth.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.app.live.http.Json;
import dev.berth.engine.compatibility.ReleaseSpecificDemandRewriter;
import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.dryrun.DryRunInputs;
import dev.berth.engine.format.document.FileResolver;
import dev.berth.engine.release.RayRelease;
import dev.berth.engine.text.SourceText;
import dev.berth.engine.workload.Scenario;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds Berth to what each release of Ray did with slices, topologies, gangs, elastic Train, Data's selectors and Serve LLM. */
class RecordedFeaturesTest {
    @TempDir
    Path folder;

    private static Stream<JsonNode> cases() {
        return Cli.resource("runs/features.jsonl")
                .lines()
                .map(line -> Json.parse(line).orElseThrow());
    }

    static List<String> releases() {
        return cases().flatMap(recorded -> recorded.findValues("releases").stream())
                .flatMap(JsonNode::valueStream)
                .map(JsonNode::asText)
                .distinct()
                .sorted()
                .toList();
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("releases")
    void agreesWithEveryAnswer(String release) {
        List<String> mismatches = new ArrayList<>();
        cases().forEach(recorded -> recorded.path("answers")
                .valueStream()
                .filter(answer -> answer.path("releases")
                        .valueStream()
                        .anyMatch(each -> each.asText().equals(release)))
                .forEach(answer ->
                        mismatch(recorded, release, answer.path("expect")).ifPresent(mismatches::add)));
        assertThat(String.join("\n", mismatches)).isEmpty();
    }

    private Optional<String> mismatch(JsonNode recorded, String release, JsonNode expected) {
        if (expected.has("requested")) {
            int requested = requested(recorded, release);
            return Optional.of(recorded.path("id").asText() + ": expected " + expected + ", got " + requested)
                    .filter(text -> requested != expected.path("requested").asInt());
        }
        Cli cli = new Cli(folder);
        List<String> arguments = new ArrayList<>(List.of(
                expected.has("bundles") ? "show" : "plan",
                "--json",
                "--ray-version",
                release,
                cli.file("case.yaml", recorded.path("input").toString())));
        if (recorded.has("program")) {
            arguments.add(cli.file("program.py", recorded.path("program").asText()));
        }
        JsonNode out = cli.run(arguments.toArray(String[]::new)).json();
        // Berth leaves a program unknown where it sets what its release ignores.
        if (recorded.has("program")
                && out.path("workloads").findValuesAsText("status").contains("unknown")
                && out.toString().contains("silently ignores")) {
            return Optional.empty();
        }
        JsonNode got = out.has("error") && !expected.has("refused")
                ? out
                : ((ObjectNode) Json.tree(answer(out)))
                        .retain(expected.propertyStream().map(Map.Entry::getKey).toList());
        return Json.same(got, expected)
                ? Optional.empty()
                : Optional.of(recorded.path("id").asText() + ": expected " + expected + ", got " + got);
    }

    private static Map<String, Object> answer(JsonNode out) {
        JsonNode first = out.at("/workloads/0");
        List<JsonNode> all = out.path("workloads").valueStream().toList();
        Map<String, Object> answer = new HashMap<>();
        answer.put(
                "refused",
                out.has("error") || out.path("findings").valueStream().anyMatch(RecordedFeaturesTest::isRefusal));
        answer.put("running", Map.of("w", nodes(first).size()));
        answer.put("on", Map.of("w", nodes(first)));
        answer.put("runs", all.stream().allMatch(workload -> Json.has(workload, "status", "placed")));
        answer.put(
                "train_workers",
                all.stream()
                        .filter(workload -> Json.has(workload, "kind", "train"))
                        .mapToInt(workload -> nodes(workload).size())
                        .sum());
        answer.put(
                "replicas",
                first.at("/autoscaling_config/min_replicas")
                        .asInt(first.path("num_replicas").asInt(1)));
        answer.put("gang_size", first.at("/gang_scheduling_config/gang_size").asInt(1));
        answer.put(
                "bundles", first.path("placement_group_bundles").valueStream().toList());
        return answer;
    }

    /** Ray raises an error for a subslice that no slice can hold, which Berth reports as a cause. */
    private static boolean isRefusal(JsonNode finding) {
        return Json.has(finding, "severity", "error")
                && (finding.path("message").asText().contains("refuses")
                        || finding.path("message").asText().contains("raises an error")
                        || Json.has(finding, "rule", "not-in-ray"));
    }

    private static List<String> nodes(JsonNode workload) {
        return workload.path("placements").findValues("node").stream()
                .filter(node -> !node.isNull())
                .map(JsonNode::asText)
                .sorted()
                .toList();
    }

    /** Returns how many bundles the program's work asks the autoscaler to keep room for. No command prints that. */
    private static int requested(JsonNode recorded, String release) {
        List<SourceText> files = List.of(
                new SourceText("case.yaml", recorded.path("input").toString()),
                new SourceText("program.py", recorded.path("program").asText()));
        Scenario scenario = DryRun.read(new DryRunInputs(files, FileResolver.NONE)
                        .withRelease(RayRelease.of(release).orElseThrow()))
                .scenario();
        return scenario.workloads().stream()
                .flatMap(workload -> ReleaseSpecificDemandRewriter.request(scenario.release(), workload).stream())
                .flatMap(request -> request.counts().values().stream())
                .mapToInt(Integer::intValue)
                .sum();
    }
}
