package dev.berth.app.push;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.app.Cli;
import dev.berth.app.FakeRay;
import dev.berth.app.live.dashboard.DashboardClient;
import dev.berth.app.live.http.Json;
import dev.berth.app.live.kubernetes.KubeRayClient;
import dev.berth.app.push.apply.PythonApiCallJob;
import dev.berth.app.push.change.ChangeTarget;
import dev.berth.app.push.journal.PushJournal;
import dev.berth.service.live.ConnectionSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Against a real API server with KubeRay's CRDs and no operator. It makes objects there. */
@Tag("live")
@EnabledIfSystemProperty(named = "berth.live.kubeconfig", matches = ".+")
class RealKubernetesTest {
    private static final String KUBECONFIG = System.getProperty("berth.live.kubeconfig");

    private final FakeRay ray = new FakeRay().start();
    private final ObjectNode manifest = (ObjectNode) FakeRay.captured("kube-raycluster");
    private KubeRayClient kubernetes;
    private Cli cli;

    @BeforeEach
    void start(@TempDir Path folder) {
        cli = new Cli(folder);
        cli.environment.putAll(Map.of("KUBECONFIG", KUBECONFIG, "RAY_API_SERVER_ADDRESS", ray.address()));
        kubernetes = new KubeRayClient(
                new ConnectionSettings("", "", "", false, false, null, null, null, null),
                cli.environment,
                DashboardClient.TIMEOUT);
        manifest.withObject("/metadata").retain("name");
    }

    @AfterEach
    void stop() throws IOException, InterruptedException {
        kubectl("delete", "rayclusters/demo", "rayservices/svc", "--ignore-not-found");
        kubernetes.close();
        ray.close();
    }

    private static void kubectl(String... arguments) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(
                        Stream.concat(Stream.of("kubectl", "--kubeconfig", KUBECONFIG), Stream.of(arguments))
                                .toList())
                .redirectErrorStream(true)
                .start();
        String said = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(said).isZero();
    }

    private JsonNode spec() {
        return kubernetes.get(KubeRayClient.CLUSTERS, "demo").path("spec");
    }

    @Test
    void patchesAGroupAndUndoesUnlessSomeoneWasThereSince() throws IOException, InterruptedException {
        kubectl("create", "-f", cli.file("c.json", manifest.toString()));
        JsonNode before = spec();
        assertThat(cli.run("show", "--raycluster", "demo").out()).contains("cpu-spot", "max_workers: 3");
        ObjectNode group = manifest.withObject("/spec/workerGroupSpecs/0").put("minReplicas", 2);
        group.putObject("labels").put("ray.io/market-type", "spot");
        group.withObject("/resources").put("ssd", "1");
        Cli.Run run = cli.run("push", "--yes", "--raycluster", "demo", cli.file("c.json", manifest.toString()));
        assertThat(run.status()).as(run.all()).isZero();
        assertThat(spec()).isEqualTo(manifest.path("spec"));
        String setMinimum = "[{\"op\": \"replace\", \"path\": \"/spec/workerGroupSpecs/0/minReplicas\", \"value\": 3}]";
        kubectl("patch", "rayclusters/demo", "--type=json", "-p", setMinimum);
        assertThat(cli.run("undo", "--yes").out()).contains("Someone has changed");
        kubectl("patch", "rayclusters/demo", "--type=json", "-p", setMinimum.replace('3', '2'));
        assertThat(cli.run("undo", "--yes").status()).isZero();
        assertThat(spec()).isEqualTo(before);
    }

    @Test
    void aStaleVersionIsAConflictAndAnUnknownFieldQuotesNoObject() throws IOException, InterruptedException {
        kubectl("create", "-f", cli.file("c.json", manifest.toString()));
        JsonNode stale = kubernetes.get(KubeRayClient.CLUSTERS, "demo");
        kubectl("label", "rayclusters/demo", "touched=yes");
        assertThatThrownBy(() -> kubernetes.patch(KubeRayClient.CLUSTERS, stale, Json.array()))
                .hasMessageContaining("changed meanwhile (409)");
        ArrayNode unknown = Json.array().add(KubeRayClient.operation("add", "/spec/lables", Json.object()));
        assertThatThrownBy(() -> kubernetes.patch(
                        KubeRayClient.CLUSTERS, kubernetes.get(KubeRayClient.CLUSTERS, "demo"), unknown))
                .hasMessageContaining("unknown field")
                .hasMessageNotContaining("rayproject");
        assertThat(cli.run("show", "--raycluster", "absent").status()).isEqualTo(3);
    }

    @Test
    void aServePushGoesIntoTheRayService() throws IOException, InterruptedException {
        String config = "applications:\n  - name: llm  # ours\n    import_path: app:app\n";
        ObjectNode service = Json.object().put("apiVersion", "ray.io/v1").put("kind", "RayService");
        service.withObject("/metadata").put("name", "svc");
        service.withObject("/spec").put("serveConfigV2", config).set("rayClusterConfig", manifest.path("spec"));
        kubectl("create", "-f", cli.file("s.json", service.toString()));
        manifest.withArray("/metadata/ownerReferences")
                .addObject()
                .put("apiVersion", "ray.io/v1")
                .put("kind", "RayService")
                .put("name", "svc")
                .set("uid", kubernetes.get(KubeRayClient.SERVICES, "svc").at("/metadata/uid"));
        kubectl("create", "-f", cli.file("c.json", manifest.toString()));
        Supplier<String> stored = () -> kubernetes
                .get(KubeRayClient.SERVICES, "svc")
                .at("/spec/serveConfigV2")
                .asText();
        cli.run(
                "push",
                "--yes",
                "--wait",
                "0",
                "--raycluster",
                "demo",
                cli.file(
                        "w.yaml",
                        "workloads: [{name: Model, application: llm, kind: serve_deployment, ray_actor_options: {label_selector: {zone: b}}}]"));
        assertThat(stored.get()).startsWith(config).contains("label_selector: {zone: b}");
        cli.run("undo", "--yes", "--wait", "0");
        assertThat(stored.get())
                .startsWith(config)
                .contains("zone: nowhere", "cost_center: ml_infra")
                .doesNotContain("zone: b");
    }

    @Test
    @EnabledIfSystemProperty(named = "berth.live.ray", matches = ".+")
    void snapshotsPushesAndUndoesOnBothRealServers() throws IOException, InterruptedException {
        RealRay real = new RealRay();
        real.awaitIdle();
        cli.environment.putAll(Map.of(
                "RAY_API_SERVER_ADDRESS",
                RealRay.ADDRESS,
                "RAY_AUTH_TOKEN",
                System.getenv().getOrDefault("RAY_AUTH_TOKEN", "")));
        kubectl("create", "-f", cli.file("c.json", manifest.toString()));
        JsonNode before = spec();
        assertThat(cli.run("snapshot", "--raycluster", "demo").out())
                .contains("max_workers: 3", "cost_center: ml_infra");
        manifest.withObject("/spec/workerGroupSpecs/0").put("maxReplicas", 4);
        Cli.Run push = cli.run(
                "push",
                "--yes",
                "--raycluster",
                "demo",
                cli.file("c.json", manifest.toString()),
                cli.file("w.yaml", "workloads: [{name: both, kind: placement_group, bundles: [{GPU: 1}]}]"));
        assertThat(push.status()).as(push.all()).isZero();
        assertThat(spec()).isEqualTo(manifest.path("spec"));

        ChangeTarget.PlacementGroup made = (ChangeTarget.PlacementGroup) new PushJournal(cli.folder.resolve("home"))
                .entries()
                .get(0)
                .changes()
                .get(1)
                .target();
        JsonNode ids = Json.object().set("ids", Json.tree(made.ids()));
        JsonNode group =
                new PythonApiCallJob(real.dashboard).run("read_groups", ids).get(0);
        assertThat(group.path("state").asText()).isEqualTo("CREATED");
        assertThat(group.findValuesAsText("node_id"))
                .isEqualTo(real.snapshot().workload("both").orElseThrow().runningOn());

        assertThat(cli.run("undo", "--yes").status()).isZero();
        assertThat(spec()).isEqualTo(before);
        assertThat(real.snapshot().workload("both")).isEmpty();
    }
}
