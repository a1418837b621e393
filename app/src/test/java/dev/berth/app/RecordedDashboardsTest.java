package dev.berth.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.app.live.http.Json;
import dev.berth.engine.release.RayRelease;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import mockwebserver3.MockResponse;
import mockwebserver3.RecordedRequest;
import okhttp3.HttpUrl;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Takes a snapshot from each release's recorded responses. {@code record_dashboard.py} starts the work that they show. */
class RecordedDashboardsTest {
    private static final RayRelease FIRST_TO_LIST_FALLBACKS = new RayRelease(2055);

    static List<String> releases() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("src/test/resources/releases/dashboard"))) {
            return files.map(file -> file.getFileName().toString().replace(".json", ""))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("releases")
    void aSnapshotShowsTheWork(String version, @TempDir Path folder) {
        JsonNode responses = Json.parse(Cli.resource("releases/dashboard/" + version + ".json"))
                .orElseThrow();
        JsonNode snapshot;
        try (FakeRay ray = new FakeRay()) {
            ray.faults.put("GET /", asked -> recorded(responses, asked));
            Cli.Run run = new Cli(folder).run("snapshot", "--json", ray.start().address());
            assertThat(run.status()).as(run.err()).isZero();
            snapshot = run.json();
        }
        assertThat(snapshot.at("/cluster/ray_version").asText()).startsWith(version + ".");
        JsonNode worker = snapshot.at("/cluster/nodes")
                .valueStream()
                .filter(node -> !node.path("head").asBoolean())
                .findFirst()
                .orElseThrow();
        assertThat(worker.at("/labels/cost_center").asText()).isEqualTo("ml_infra");
        assertThat(worker.at("/available/CPU").asDouble()).isEqualTo(4.5);
        assertThat(worker.at("/available/GPU").asDouble()).isEqualTo(0.5);

        JsonNode id = worker.path("id");
        assertThat(work(snapshot, "shard").path("running_on")).containsExactly(id, id);
        assertThat(work(snapshot, "half").path("running_on")).containsExactly(id);
        assertThat(work(snapshot, "Model").path("running_on")).containsExactly(id);
        assertThat(work(snapshot, "waiting").path("running_on")).hasSize(3).allMatch(JsonNode::isNull);
        assertThat(work(snapshot, "waiting").path("strategy").asText()).isEqualTo("STRICT_SPREAD");
        assertThat(snapshot.path("workloads").findValuesAsText("kind")).contains("request_resources");

        JsonNode stuck = work(snapshot, "stuck");
        assertThat(stuck.path("running_on")).hasSize(1).allMatch(JsonNode::isNull);
        if (RayRelease.of(version).orElseThrow().number() >= FIRST_TO_LIST_FALLBACKS.number()) {
            assertThat(stuck.at("/fallback_strategy/0/label_selector/zone").asText())
                    .isEqualTo("in(x,y)");
        }
    }

    private static JsonNode work(JsonNode snapshot, String name) {
        return Json.named(snapshot.path("workloads"), name)
                .orElseThrow(() -> new AssertionError("No " + name + " in " + snapshot));
    }

    private static MockResponse recorded(JsonNode responses, RecordedRequest asked) {
        return responses
                .propertyStream()
                .filter(route -> isSame(HttpUrl.get("http://127.0.0.1" + route.getKey()), asked.getUrl()))
                .findFirst()
                .map(route -> FakeRay.json(route.getValue()))
                .orElse(FakeRay.answer(404, "text/plain", "404: Not Found"));
    }

    private static boolean isSame(HttpUrl recorded, HttpUrl asked) {
        return recorded.encodedPath().equals(asked.encodedPath())
                && Stream.of("format", "filter_values")
                        .allMatch(key -> recorded.queryParameterValues(key).equals(asked.queryParameterValues(key)));
    }
}
