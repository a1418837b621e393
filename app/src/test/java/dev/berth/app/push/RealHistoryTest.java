package dev.berth.app.push;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.app.ChildJava;
import dev.berth.app.Cli;
import dev.berth.app.live.dashboard.DashboardClient;
import dev.berth.app.live.http.Json;
import dev.berth.app.push.apply.BackoffPoller;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Records a real Ray, on which one job waits behind another. */
@Tag("live")
@EnabledIfSystemProperty(named = "berth.live.ray", matches = ".+")
class RealHistoryTest {
    private static final Path SCRIPT =
            Path.of("src/test/resources/live/hold_gpu.py").toAbsolutePath();

    private final RealRay ray = new RealRay();
    private final DashboardClient dashboard = ray.dashboard;
    private Cli cli;
    private String store;
    private Process recorder;

    private void record() throws IOException {
        String jar = System.getProperty("berth.jar");
        List<String> command = new ArrayList<>(List.of(ChildJava.JAVA, "-XX:TieredStopAtLevel=1"));
        command.addAll(jar == null ? List.of("-cp", ChildJava.CLASS_PATH, "dev.berth.app.Main") : List.of("-jar", jar));
        command.addAll(List.of("record", "--address", RealRay.ADDRESS, "--store", store, "--every", "2"));
        ProcessBuilder builder =
                new ProcessBuilder(command).inheritIO().redirectOutput(ProcessBuilder.Redirect.DISCARD);
        builder.environment().putAll(cli.environment);
        recorder = builder.start();
    }

    private void submit(String id, String role, String user) {
        ObjectNode job = Json.object()
                .put("submission_id", id)
                .put("entrypoint", "API_KEY=hush-1 python " + SCRIPT + " " + role);
        job.putObject("metadata").put("user", user);
        job.withObject("/runtime_env/env_vars").put("PASSWORD", "hush-2");
        dashboard.send("POST", dashboard.route("api", "jobs", ""), job);
    }

    private void stop(String id) {
        dashboard.send("POST", dashboard.route("api", "jobs", id, "stop"), Json.object());
    }

    private JsonNode historyOnce(Predicate<JsonNode> condition) {
        JsonNode history = BackoffPoller.until(
                RealRay.PATIENCE,
                () -> cli.run("history", "--json", "--store", store).json(),
                condition);
        assertThat(condition).accepts(history);
        return history;
    }

    private static JsonNode busy(JsonNode history) {
        return history.path("episodes")
                .valueStream()
                .filter(each -> Json.has(each, "rule", "busy") && Json.has(each, "workload", "Trainer"))
                .findFirst()
                .orElse(Json.object());
    }

    @Test
    void aWaitBehindAnotherJobOutlastsTheRecorder(@TempDir Path folder) throws Exception {
        cli = new Cli(folder);
        store = folder.resolve("history.db").toString();
        ray.awaitIdle();
        record();
        try {
            submit("eval-nightly", "Evaluator", "evaluation");
            assertThat(BackoffPoller.until(
                                    RealRay.PATIENCE,
                                    ray::snapshot,
                                    now -> now.workload("Evaluator")
                                            .filter(work -> !work.isPending())
                                            .isPresent())
                            .workload("Evaluator"))
                    .isPresent();
            historyOnce(history -> history.has("recorded"));
            Instant submitted = Instant.now().truncatedTo(ChronoUnit.SECONDS);
            submit("train", "Trainer", "research");
            historyOnce(history -> busy(history).path("message").asText().contains("has waited"));
            Instant stopped = Instant.now().truncatedTo(ChronoUnit.SECONDS);
            stop("eval-nightly");
            historyOnce(history -> busy(history).hasNonNull("to"));

            assertThat(recorder.destroyForcibly().waitFor())
                    .as("killed by signal 9")
                    .isEqualTo(137);
            record();
            JsonNode history = historyOnce(read -> !read.path("gaps").isEmpty());

            JsonNode wait = busy(history);
            assertThat(Json.map(wait))
                    .containsAllEntriesOf(Map.of("workload", "Trainer", "job", "train", "submitter", "research"));
            assertThat(Instant.parse(wait.path("from").asText())).isBetween(submitted, stopped);
            assertThat(Instant.parse(wait.path("to").asText()))
                    .isBetween(
                            stopped.minusSeconds(5),
                            Instant.parse(history.at("/gaps/0/from").asText()));
            assertThat(wait.path("ending").asText()).contains("after `Evaluator` of job `eval-nightly` ended");
            Cli.Run then =
                    cli.run("plan", "--store", store, "--at", wait.path("from").asText());
            assertThat(then.status()).isOne();
            assertThat(then.out()).contains("error busy", "held by `Evaluator` of job `eval-nightly` (1 GPU, for ");
            assertThat(cli.run(
                                    "snapshot",
                                    "--store",
                                    store,
                                    "--at",
                                    wait.path("from").asText())
                            .out())
                    .contains("API_KEY=*** python")
                    .doesNotContain("hush", System.getenv().getOrDefault("RAY_AUTH_TOKEN", "hush"));
        } finally {
            recorder.destroy();
            recorder.waitFor();
            dashboard
                    .get(dashboard.route("api", "jobs", ""))
                    .valueStream()
                    .map(job -> job.path("submission_id").asText())
                    .filter(Set.of("eval-nightly", "train")::contains)
                    .forEach(this::stop);
        }
    }
}
