package dev.berth.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.app.live.http.Json;
import dev.berth.engine.release.RayRelease;
import dev.berth.resources.EmbeddedResources;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds what Berth says of the embedded examples on 2.54 and on the newest release to how they ended on real Ray. */
class RecordedExamplesTest {
    @TempDir
    Path folder;

    @Test
    void plansEndAsOnRealRay() {
        List<JsonNode> cases = Cli.resource("runs/examples.jsonl")
                .lines()
                .map(line -> Json.parse(line).orElseThrow())
                .toList();
        assertThat(cases).isNotEmpty();
        for (JsonNode recorded : cases) {
            for (JsonNode answer : recorded.path("answers")) {
                answer.path("releases").forEach(release -> {
                    JsonNode got = end(recorded, release.asText());
                    assertThat(Json.same(got, answer.path("expect")))
                            .as(
                                    "%s on %s: expected %s, got %s",
                                    recorded.path("id"), release, answer.path("expect"), got)
                            .isTrue();
                });
            }
        }
    }

    private JsonNode end(JsonNode recorded, String release) {
        Cli cli = new Cli(folder);
        String id = recorded.path("example").asText();
        List<String> arguments = new ArrayList<>(List.of("plan", "--json", "--ray-version", release, cli.example(id)));
        if (recorded.has("replicas")) {
            String work = EmbeddedResources.example(id).text("workloads.yaml");
            cli.file(
                    id + "/workloads.yaml",
                    work.replaceAll("num_replicas: \\d+", "num_replicas: " + recorded.path("replicas")));
        }
        if (recorded.has("out_of_stock")) {
            arguments.addAll(List.of(
                    "--outage",
                    "ray.io/node-group=" + recorded.path("out_of_stock").asText()));
        }
        JsonNode plan = cli.run(arguments.toArray(String[]::new)).json();
        return Json.tree(Map.of(
                "launch",
                plan.path("launch"),
                "running",
                Map.of("w", RecordedRunsTest.running(plan.at("/workloads/0")))));
    }

    @Test
    void diffReportsTheChangesThatWereRecordedAndNoOthers() {
        Cli cli = new Cli(folder);
        for (EmbeddedResources.Example example : EmbeddedResources.EXAMPLES) {
            String report = cli.run("diff", "--ray-version", RayRelease.NEWEST.version(), cli.example(example.id()))
                    .out();
            if (example.id().equals("upgrade")) {
                assertThat(report).contains("crawl", "on-demand", "fallback-no-scale-up");
            } else {
                assertThat(report)
                        .contains("changes neither what runs nor what launches")
                        .doesNotContain("New findings");
            }
        }
    }
}
