package dev.berth.app.live.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.app.Cli;
import dev.berth.app.FakeKube;
import dev.berth.app.FakeRay;
import dev.berth.app.live.dashboard.DashboardClient;
import dev.berth.app.live.http.Json;
import dev.berth.app.push.HttpClusterGateway;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reading what lies beneath a RayCluster from an API server. */
class KubernetesObjectsTest {
    private static final String NODE =
            "{'metadata': {'name': 'NAME'}, 'status': {'allocatable': {'cpu': '1', 'memory': '1Gi'}}}";
    private static final String PENDING_HEAD =
            "{'metadata': {'name': 'demo-head', 'namespace': 'default', 'annotations': {'a': 'hunter2'}, 'labels': {'ray.io/cluster': 'demo', 'ray.io/node-type': 'head'}},"
                    + "'spec': {'containers': [{'name': 'ray', 'args': ['hunter2'], 'env': [{'name': 'TOKEN', 'value': 'hunter2'}]}]},"
                    + "'status': {'phase': 'Pending', 'conditions': [{'type': 'PodScheduled', 'status': 'False', 'message': '0/2 nodes are available: 2 Insufficient memory. preemption: no'}]}}";

    private final FakeKube kube = new FakeKube();
    private Cli cli;

    private static JsonNode page(String next, String item) {
        return Json.parse(("{'metadata': {'continue': '" + next + "'}, 'items': [" + item + "]}").replace('\'', '"'))
                .orElseThrow();
    }

    @BeforeEach
    void start(@TempDir Path folder) {
        cli = new Cli(folder);
        kube.startFor(cli);
        kube.http.faults.put(
                "GET /api/v1/nodes",
                asked -> FakeRay.json(
                        asked.getUrl().queryParameter("continue") == null
                                ? page("more", NODE.replace("NAME", "a"))
                                : page("", NODE.replace("NAME", "b"))));
        kube.http.routes.put("/api/v1/pods", page("", PENDING_HEAD));
    }

    @AfterEach
    void stop() {
        kube.close();
    }

    private void deny(String path) {
        kube.http.faults.put(
                "GET " + path, asked -> FakeRay.answer(403, "application/json", "{\"message\": \"forbidden\"}"));
    }

    @Test
    void readsEveryPageAndExplainsAPendingPodBesideTheSchedulersMessage() {
        Cli.Run run = cli.run("plan", "--raycluster", "demo");
        assertThat(run.out())
                .contains(
                        "The closest is machine `a`",
                        "kube-scheduler says: 0/2 nodes are available: 2 Insufficient memory.")
                .doesNotContain("preemption");
        assertThat(run.status()).isEqualTo(1);
        assertThat(cli.run("show", "--raycluster", "demo").out())
                .contains("name: b")
                .doesNotContain("hunter2");
        assertThat(kube.http.writes()).isEmpty();
    }

    @Test
    void goesOnWithoutWhatItMayNotRead() {
        deny("/api/v1/nodes");
        deny("/api/v1/pods");
        kube.http.routes.put("/api/v1/namespaces/default/pods", page("", PENDING_HEAD));
        assertThat(cli.run("plan", "--raycluster", "demo").out())
                .contains("did not let Berth list nodes and pods", "kube-scheduler says: 0/2 nodes");
    }

    @Test
    void aPodIsNotCalledImpossibleWhileThePoolsCannotBeRead() {
        deny("/apis/karpenter.sh");
        Cli.Run run = cli.run("plan", "--raycluster", "demo", cli.file("w.yaml", "workloads: [{name: w, kind: task}]"));
        assertThat(run.status()).as(run.all()).isEqualTo(4);
    }

    @Test
    void aDraftOfTheManifestIsPlannedOnTheLiveMachines() {
        Cli.Run run =
                cli.run("plan", "--json", "--raycluster", "demo", cli.file("draft.json", kube.cluster.toString()));
        assertThat(run.json().at("/pods/headgroup/scheduled").asInt(-1))
                .as(run.all())
                .isZero();
        assertThat(run.json().at("/findings/0/file").asText()).endsWith("draft.json");
    }

    @Test
    void aSnapshotKeepsTheLayer() {
        try (FakeRay ray = new FakeRay().start()) {
            JsonNode live = cli.run("plan", "--json", "--address", ray.address(), "--raycluster", "demo")
                    .json();
            String snapshot =
                    cli.run("snapshot", ray.address(), "--raycluster", "demo").out();
            assertThat(snapshot).doesNotContain("hunter2");
            assertThat(live.path("pods").size()).isPositive();
            assertThat(cli.run("plan", "--json", cli.file("saved.yaml", snapshot))
                            .json()
                            .path("pods"))
                    .isEqualTo(live.path("pods"));
        }
    }

    @Test
    void listsTheContextsAndTheirRayClusters() {
        kube.http.routes.put(
                "/apis/ray.io/v1/namespaces/default/rayclusters",
                page("", "{'metadata': {'name': 'demo', 'namespace': 'default'}}"));
        deny("/apis/ray.io/v1/rayclusters");
        HttpClusterGateway gateway = new HttpClusterGateway(cli.environment, DashboardClient.TIMEOUT);
        assertThat(gateway.kubeContexts()).containsExactly("c");
        assertThat(gateway.rayClusters("c")).containsExactly("default/demo");
    }
}
