package dev.berth.app;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.app.live.http.Json;
import dev.berth.engine.collect.Lists;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Holds Berth to how whole runs ended on real Ray. Each was made once, so it shows only one of the ends that Ray can give:
 * Berth agrees with it, or says that it is not certain. The test prints how often it does which.
 */
class RecordedRunsTest {
    private enum Verdict {
        AGREES_AND_CERTAIN,
        AGREES_AND_NOT_CERTAIN,
        DIFFERS_AND_NOT_CERTAIN,
        WRONG
    }

    @TempDir
    Path folder;

    @ParameterizedTest(name = "{0}")
    @ValueSource(strings = {"runs-2.54", "losses-2.54", "runs-2.61", "losses-2.61"})
    void agreesOrSaysThatItIsNotCertain(String corpus) {
        List<JsonNode> runs = parseLines(Cli.resource("runs/" + corpus + ".jsonl"));
        Cli cli = new Cli(folder);
        List<String> arguments = new ArrayList<>(List.of("plan", "--each", "--json"));
        if (corpus.startsWith("losses")) {
            arguments.addAll(List.of("--without", "lost=yes"));
        }
        runs.forEach(run -> arguments.add(
                cli.file(run.path("id").asText() + ".yaml", run.path("input").toString())));
        List<JsonNode> plans =
                parseLines(cli.run(arguments.toArray(String[]::new)).out());
        assertThat(plans).hasSameSizeAs(runs).isNotEmpty();

        List<Verdict> verdicts = new ArrayList<>();
        List<String> wrong = new ArrayList<>();
        for (int index = 0; index < runs.size(); index++) {
            JsonNode run = runs.get(index);
            Verdict verdict = verdict(run, plans.get(index));
            verdicts.add(verdict);
            if (verdict == Verdict.WRONG) {
                wrong.add(run.path("id").asText() + ": expected " + run.path("expect") + ", got "
                        + end(run, plans.get(index)));
            }
        }
        Map<Verdict, Long> counts = verdicts.stream().collect(groupingBy(verdict -> verdict, counting()));
        System.out.println(corpus + ": " + counts);
        assertThat(String.join("\n", wrong)).isEmpty();
        assertThat(counts.getOrDefault(Verdict.AGREES_AND_CERTAIN, 0L))
                .as("doubt is no way out")
                .isGreaterThan(runs.size() / 2);
    }

    private static List<JsonNode> parseLines(String text) {
        return text.lines().map(line -> Json.parse(line).orElseThrow()).toList();
    }

    /** A workload of which another number runs has to be the one in doubt. Any doubt covers the nodes that start and end. */
    private static Verdict verdict(JsonNode run, JsonNode plan) {
        JsonNode expected = run.path("expect");
        List<JsonNode> workloads = plan.path("workloads").valueStream().toList();
        List<JsonNode> certain =
                Lists.filter(workloads, workload -> workload.path("certain").asBoolean());
        boolean doubts = certain.size() < workloads.size();
        if (Json.same(end(run, plan), expected)) {
            return doubts ? Verdict.AGREES_AND_NOT_CERTAIN : Verdict.AGREES_AND_CERTAIN;
        }
        boolean certainOnesAgree = certain.stream()
                .allMatch(workload -> running(workload)
                        == expected.path("running")
                                .path(workload.path("name").asText())
                                .asLong());
        return doubts && certainOnesAgree ? Verdict.DIFFERS_AND_NOT_CERTAIN : Verdict.WRONG;
    }

    private static JsonNode end(JsonNode run, JsonNode plan) {
        List<JsonNode> terminated = plan.path("terminate").valueStream().toList();
        Map<String, Long> ended = run.at("/input/cluster/nodes")
                .valueStream()
                .filter(node -> terminated.contains(node.path("id")))
                .collect(groupingBy(node -> node.path("type").asText(), counting()));
        Map<String, Long> running = plan.path("workloads")
                .valueStream()
                .collect(toMap(workload -> workload.path("name").asText(), RecordedRunsTest::running));
        return Json.tree(Map.of("launch", plan.path("launch"), "ended", ended, "running", running));
    }

    static long running(JsonNode workload) {
        return workload.path("placements").findValues("node").stream()
                .filter(node -> !node.isNull())
                .count();
    }
}
