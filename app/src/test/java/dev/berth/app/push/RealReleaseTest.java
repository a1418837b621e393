package dev.berth.app.push;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.app.ChildJava;
import dev.berth.app.Cli;
import dev.berth.app.live.dashboard.DashboardClient;
import dev.berth.app.live.http.Json;
import dev.berth.app.push.apply.BackoffPoller;
import dev.berth.engine.release.RayFeature;
import dev.berth.engine.release.RayRelease;
import dev.berth.service.live.ConnectionSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * Snapshots, pushes, undoes and records on whichever release of Ray the lab holds, through a restart of the head. It starts a cluster of
 * its own, so it needs {@code .ci/lab/sealed} without {@code demo-cluster}.
 */
@Tag("live")
@EnabledIfSystemProperty(named = "berth.live.release", matches = ".+")
@EnabledIfEnvironmentVariable(named = "BERTH_LAB", matches = ".+")
class RealReleaseTest {
    private static final Path SCRIPTS = Path.of("src/test/resources/live").toAbsolutePath();
    private static final String TOKEN = "hush-" + UUID.randomUUID();
    private static final RayRelease FIRST_WITH_TOKENS = new RayRelease(2052);
    private static final String SPREAD =
            "workloads: [{name: hold, kind: placement_group, bundles: [{CPU: 1}, {CPU: 1}], bundle_label_selector: [{zone: b}, {zone: '!b'}]}]";

    private final RayRelease release =
            RayRelease.of(System.getProperty("berth.live.release")).orElseThrow();
    private Cli cli;
    private String store;

    @Test
    void worksThroughARestartOfTheHead(@TempDir Path folder) throws Exception {
        cli = new Cli(folder);
        store = folder.resolve("history.db").toString();
        cli.environment.putAll(Map.of("RAY_API_SERVER_ADDRESS", OwnRay.ADDRESS, "RAY_AUTH_TOKEN", TOKEN));
        boolean hasTokens = release.number() >= FIRST_WITH_TOKENS.number();
        Process recorder = null;
        try {
            try (OwnRay ray = new OwnRay(hasTokens ? TOKEN : null)) {
                awaitNodes(1);
                ray.addWorker();
                assertThat(awaitNodes(2).at("/cluster/ray_version").asText()).startsWith(release.version() + ".");
                if (hasTokens) {
                    aWrongTokenIsRefused();
                }
                recorder = record();
                aGroupLandsAsPlannedAndIsUndone();
                if (release.has(RayFeature.TOPOLOGY_STRATEGY)) {
                    aTopologyIsPushedAndRead();
                    aFallbackIsRead(ray);
                    aGangIsReadAndMoved();
                }
                asPlanned("push", "--yes", cli.file("w.yaml", SPREAD));
                await(
                        "the group in the recording",
                        () -> cli.run("snapshot", "--json", "--store", store, "--at", "now"),
                        named("hold"));
            }
            assertThat(cli.run("snapshot").status()).isEqualTo(3);
            // Berth still has the token, which the newest Ray refuses once authentication is off.
            OwnRay restarted = new OwnRay(null);
            try (restarted) {
                whatRayHeldWentWithTheRestart();
            }
        } finally {
            if (recorder != null) {
                recorder.destroyForcibly().waitFor();
            }
        }
    }

    private void aWrongTokenIsRefused() {
        cli.environment.put("RAY_AUTH_TOKEN", "wrong");
        Cli.Run run = cli.run("snapshot");
        cli.environment.put("RAY_AUTH_TOKEN", TOKEN);
        assertThat(run.status() + run.err()).startsWith("3").contains("refused the token");
    }

    private void aGroupLandsAsPlannedAndIsUndone() {
        asPlanned("push", "--yes", cli.file("w.yaml", SPREAD));
        assertThat(zonesOf("hold", awaitWork("hold"))).containsExactly("b", "a");
        assertThat(asPlanned("undo", "--yes").out()).contains("removed");
        awaitIdle();
    }

    private void aTopologyIsPushedAndRead() {
        asPlanned(
                "push",
                "--yes",
                cli.file(
                        "w.yaml",
                        "workloads: [{name: rack, kind: placement_group, bundles: [{CPU: 1}, {CPU: 1}], topology_strategy: {rack: STRICT_PACK, ray.io/node-id: STRICT_SPREAD}}]"));
        JsonNode snapshot = awaitWork("rack");
        assertThat(zonesOf("rack", snapshot)).containsExactlyInAnyOrder("a", "b");
        assertThat(work("rack", snapshot).at("/topology_strategy/rack").asText())
                .isEqualTo("STRICT_PACK");
        asPlanned("undo", "--yes");
        awaitIdle();
    }

    private void aFallbackIsRead(OwnRay ray) throws IOException, InterruptedException {
        Process driver = ray.python(SCRIPTS.resolve("later.py").toString());
        JsonNode stuck = work("Stuck", awaitWork("Stuck"));
        assertThat(stuck.at("/fallback_strategy/0/label_selector/zone").asText())
                .as("%s", stuck)
                .isEqualTo("!in(a,b)");
        driver.getOutputStream().close();
        driver.waitFor();
    }

    private void aGangIsReadAndMoved() {
        Map<String, Object> model = Map.of(
                "name",
                "Model",
                "num_replicas",
                2,
                "ray_actor_options",
                Map.of("num_cpus", 0.25),
                "gang_scheduling_config",
                Map.of("gang_size", 2),
                "placement_group_bundles",
                List.of(Map.of("CPU", 0.25)),
                "placement_group_bundle_label_selector",
                List.of(Map.of("zone", "a")));
        Map<String, Object> application = Map.of(
                "name",
                "one",
                "import_path",
                "later:gang",
                "deployments",
                List.of(model),
                "runtime_env",
                Map.of("env_vars", Map.of("PYTHONPATH", SCRIPTS.toString())));
        try (DashboardClient dashboard = new DashboardClient(
                new ConnectionSettings("", OwnRay.ADDRESS, "", false, false, null, null, null, null),
                TOKEN,
                OwnRay.PATIENCE)) {
            dashboard.send(
                    "PUT",
                    dashboard.route("api", "serve", "applications", ""),
                    Json.tree(Map.of("proxy_location", "Disabled", "applications", List.of(application))));
            JsonNode serve = BackoffPoller.until(
                    OwnRay.PATIENCE,
                    dashboard::serve,
                    now -> now.at("/applications/one/status").asText().matches("RUNNING|DEPLOY_FAILED"));
            assertThat(serve.at("/applications/one/status").asText())
                    .as("%s", serve)
                    .isEqualTo("RUNNING");
        }
        JsonNode before = awaitWork("Model");
        assertThat(before.path("workloads").findValuesAsText("name")).noneMatch(name -> name.startsWith("SERVE_GANG"));
        assertThat(work("Model", before).at("/gang_scheduling_config/gang_size").asInt())
                .isEqualTo(2);
        assertThat(zonesOf("Model", before)).containsExactly("a", "a");
        asPlanned(
                "push",
                "--yes",
                cli.file(
                        "w.yaml",
                        "workloads: [{name: Model, application: one, kind: serve_deployment, ray_actor_options: {num_cpus: 0.25}, placement_group_bundles: [{CPU: 0.25}], placement_group_bundle_label_selector: [{zone: b}]}]"));
        awaitSnapshot("the gang in zone b", now -> zonesOf("Model", now).equals(List.of("b", "b")));
        asPlanned("undo", "--yes");
        awaitSnapshot("the gang in zone a again", now -> zonesOf("Model", now).equals(List.of("a", "a")));
    }

    private void whatRayHeldWentWithTheRestart() {
        assertThat(work("hold", awaitNodes(1))).isEmpty();
        Cli.Run undo = cli.run("undo", "--yes");
        assertThat(undo.status()).as(undo.all()).isNotZero();
        assertThat(undo.all()).contains("the cluster has restarted");
        JsonNode history = await(
                "the restart in the recording",
                () -> cli.run("history", "--json", "--store", store),
                read -> read.path("events").findValuesAsText("kind").contains("restart"));
        assertThat(history.path("gaps")).isNotEmpty();
        assertThat(history.toString()).doesNotContain(TOKEN);
    }

    private Process record() throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                        ChildJava.JAVA,
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-cp",
                        ChildJava.CLASS_PATH,
                        "dev.berth.app.Main",
                        "record",
                        "--address",
                        OwnRay.ADDRESS,
                        "--store",
                        store,
                        "--every",
                        "5")
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD);
        builder.environment().putAll(cli.environment);
        return builder.start();
    }

    private Cli.Run asPlanned(String... arguments) {
        Cli.Run run = cli.run(arguments);
        assertThat(run.status()).as(run.all()).isZero();
        assertThat(run.out()).contains("as planned");
        return run;
    }

    /** A node has a name once its agent runs, and only then can it take a job. */
    private JsonNode awaitNodes(int count) {
        return awaitSnapshot(
                count + " nodes",
                now -> now.at("/cluster/nodes").size() == count
                        && now.at("/cluster/nodes")
                                .valueStream()
                                .allMatch(node -> isKnown(node)
                                        && !node.path("name")
                                                .asText("127.0.0.1")
                                                .equals("127.0.0.1")));
    }

    private void awaitIdle() {
        awaitSnapshot(
                "free CPUs",
                now -> now.at("/cluster/nodes")
                        .valueStream()
                        .noneMatch(node -> node.path("available").has("CPU") || !isKnown(node)));
    }

    private JsonNode awaitWork(String name) {
        return awaitSnapshot(name, named(name));
    }

    private JsonNode awaitSnapshot(String what, Predicate<JsonNode> condition) {
        return await(what, () -> cli.run("snapshot", "--json"), condition);
    }

    private static JsonNode await(String what, Supplier<Cli.Run> command, Predicate<JsonNode> condition) {
        Predicate<Cli.Run> holds = run -> run.status() <= 1 && condition.test(run.json());
        Cli.Run last = BackoffPoller.until(OwnRay.PATIENCE, command, holds);
        assertThat(holds.test(last))
                .as("Timed out waiting for %s. The last answer was: %s", what, last.all())
                .isTrue();
        return last.json();
    }

    private static Predicate<JsonNode> named(String name) {
        return snapshot -> !work(name, snapshot).isEmpty();
    }

    private static JsonNode work(String name, JsonNode snapshot) {
        return Json.named(snapshot.path("workloads"), name).orElse(Json.object());
    }

    private static List<String> zonesOf(String name, JsonNode snapshot) {
        return work(name, snapshot)
                .path("running_on")
                .valueStream()
                .flatMap(id -> snapshot.at("/cluster/nodes")
                        .valueStream()
                        .filter(node -> node.path("id").equals(id)))
                .map(node -> node.at("/labels/zone").asText())
                .toList();
    }

    /** Only an autoscaler tells for how long a node has been idle, and this cluster has none. */
    private static boolean isKnown(JsonNode node) {
        return node.path("unknown")
                .valueStream()
                .allMatch(field -> field.asText().equals("idle_s"));
    }
}
