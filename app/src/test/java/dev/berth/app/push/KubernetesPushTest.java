package dev.berth.app.push;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.app.Cli;
import dev.berth.app.FakeRay;
import dev.berth.app.live.Json;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KubernetesPushTest {
    private static final String CLUSTER = "/apis/ray.io/v1/namespaces/default/rayclusters/demo";

    private final FakeRay ray = new FakeRay().start();
    private final FakeRay kube = new FakeRay().start();
    private final ObjectNode live = (ObjectNode) FakeRay.captured("kube-raycluster");
    private final ObjectNode wanted = live.deepCopy();
    private Cli cli;

    @BeforeEach
    void start(@TempDir Path folder) {
        cli = new Cli(folder);
        cli.environment.put("RAY_API_SERVER_ADDRESS", ray.address());
        cli.file(
                ".kube/config",
                "current-context: c\nclusters: [{name: k, cluster: {server: '" + kube.address()
                        + "'}}]\nusers: [{name: u, user: {token: kube-token}}]\ncontexts: [{name: c, context: {cluster: k, user: u}}]");
        kube.routes.put(CLUSTER, live);
        kube.faults.put("PATCH", asked -> {
            if (asked.getUrl().queryParameter("dryRun") == null) {
                Json.parse(asked.getBody().utf8())
                        .orElseThrow()
                        .forEach(operation -> FieldPaths.put(
                                (ObjectNode) kube.routes
                                        .get(asked.getUrl().encodedPath())
                                        .at(operation.path("path").asText().replaceFirst("/[^/]*$", "")),
                                Json.object()
                                        .set(
                                                operation.path("path").asText().replaceFirst(".*/", "/"),
                                                operation.get("value"))));
            }
            return FakeRay.json(live);
        });
        wanted.withObject("/spec/workerGroupSpecs/1")
                .put("maxReplicas", 2)
                .putObject("labels")
                .put("ray.io/market-type", "spot");
    }

    @AfterEach
    void stop() {
        ray.close();
        kube.close();
    }

    private Cli.Run push(String... more) {
        return cli.run(Stream.concat(
                        Stream.of(
                                "push",
                                "--yes",
                                "--wait",
                                "0",
                                "--raycluster",
                                "demo",
                                cli.file("c.json", wanted.toString())),
                        Stream.of(more))
                .toArray(String[]::new));
    }

    @Test
    void patchesOneGroupAfterADryRunAndUndoes() {
        JsonNode before = live.deepCopy();
        Cli.Run run = push();
        assertThat(run.status() + run.out())
                .startsWith("0")
                .contains("+ labels.ray.io/market-type: spot", "Running pods keep");
        assertThat(live).isEqualTo(wanted);
        assertThat(kube.writes())
                .extracting(asked -> asked.getUrl().query())
                .containsExactly(
                        "fieldValidation=Strict&fieldManager=berth&dryRun=All",
                        "fieldValidation=Strict&fieldManager=berth");
        assertThat(kube.requests)
                .allMatch(asked -> "Bearer kube-token".equals(asked.getHeaders().get("Authorization")));
        assertThat(ray.requests).allMatch(asked -> asked.getHeaders().get("Authorization") == null);
        assertThat(cli.run("undo", "--yes").status()).isZero();
        assertThat(live).isEqualTo(before);
    }

    @Test
    void aConflictThatLastsIsAMessageAndStatusThree() {
        kube.faults.put("PATCH", asked -> FakeRay.answer(409, "application/json", "{}"));
        Cli.Run run = push();
        assertThat(run.status() + run.all())
                .startsWith("3")
                .contains("changed meanwhile (409)", "refused, not applied");
        assertThat(kube.writes()).hasSize(3);
    }

    @Test
    void warnsOfGitOpsAndOfRecreatedPods() {
        live.withObject("/metadata/annotations").put("argocd.argoproj.io/tracking-id", "x");
        live.withObject("/spec/upgradeStrategy").put("type", "Recreate");
        assertThat(push("--diff-only").out()).contains("Argo CD manages", "every pod is deleted");
        assertThat(kube.writes()).isEmpty();
    }

    @Test
    void objectsToWhatItCannotCarryAndToWhatTheOperatorWouldReject() {
        wanted.withObject("/spec/workerGroupSpecs/1").put("numOfHosts", 2).put("minReplicas", 3);
        assertThat(push().out()).contains("apply the rest with kubectl", "operator-rejects");
        assertThat(kube.writes()).isEmpty();
    }

    @Test
    void neverFallsBackFromAContextThatIsMissing() {
        assertThat(push("--context", "prod").err()).contains("no context `prod`");
        assertThat(kube.requests).isEmpty();
    }

    @Test
    void goesThroughTheRayServiceThatOwnsTheCluster() {
        live.withArray("/metadata/ownerReferences")
                .addObject()
                .put("kind", "RayService")
                .put("name", "svc");
        assertThat(push().out()).contains("owns this RayCluster");
        String config =
                "applications:\n  - name: llm  # ours\n    import_path: app:app\n    deployments:\n      - name: Model\n        ray_actor_options:\n          label_selector: {zone: nowhere}  # why\n";
        ObjectNode service = Json.object();
        service.withObject("/metadata").put("name", "svc").put("resourceVersion", "1");
        service.withObject("/spec").put("serveConfigV2", config);
        kube.routes.put(CLUSTER.replace("rayclusters/demo", "rayservices/svc"), service);
        String draft = cli.file(
                "w.yaml",
                "workloads: [{name: Model, application: llm, kind: serve_deployment, ray_actor_options: {label_selector: {zone: b}}}]");
        assertThat(cli.run("push", "--yes", "--wait", "0", "--raycluster", "demo", draft)
                        .out())
                .contains("its operator has not submitted it yet");
        assertThat(service.at("/spec/serveConfigV2").asText()).isEqualTo(config.replace("nowhere", "b"));
        cli.run("undo", "--yes", "--wait", "0");
        assertThat(service.at("/spec/serveConfigV2").asText()).isEqualTo(config);
        assertThat(ray.writes()).isEmpty();
    }
}
