package dev.berth.app.push;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.app.live.dashboard.DashboardClient;
import dev.berth.app.live.http.Json;
import dev.berth.app.live.snapshot.SnapshotReader;
import dev.berth.app.push.apply.BackoffPoller;
import dev.berth.app.push.apply.JobApplier;
import dev.berth.app.push.forecast.StaleUsageCheck;
import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.workload.Scenario;
import dev.berth.service.live.ConnectionSettings;
import java.time.Duration;
import java.util.List;

/** The one real cluster that the live tests take turns on. */
public final class RealRay {
    public static final String ADDRESS = System.getProperty("berth.live.ray");
    public static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final int NODES_AT_START = 7;

    final DashboardClient dashboard = new DashboardClient(
            new ConnectionSettings("", ADDRESS, "", false, false, null, null, null, null),
            System.getenv("RAY_AUTH_TOKEN"),
            PATIENCE);

    Scenario snapshot() {
        return SnapshotReader.readRunningScenario(dashboard);
    }

    public void submit(String id, String entrypoint) {
        JobApplier.submit(dashboard, Json.object().put("submission_id", id).put("entrypoint", entrypoint));
    }

    /** Waits until a workload of this name runs. */
    public void awaitWork(String name) {
        assertThat(BackoffPoller.<Boolean>until(
                        PATIENCE,
                        () -> snapshot().workloads().stream()
                                .anyMatch(work -> work.name().equals(name) && !work.isPending()),
                        runs -> runs))
                .isTrue();
    }

    /** Waits until the cluster is as it started. Where usage lags, an idle report may predate the last work, so it must last. */
    public void awaitIdle() {
        assertThat(BackoffPoller.until(
                        PATIENCE, () -> snapshot().cluster().nodes().size(), nodes -> nodes == NODES_AT_START))
                .isEqualTo(NODES_AT_START);
        Duration lag = snapshot().cluster().scaling() == Cluster.AutoscalerVersion.V2
                ? Duration.ZERO
                : StaleUsageCheck.MAX_LAG;
        assertThat(BackoffPoller.until(
                        PATIENCE, () -> BackoffPoller.until(lag, this::inUse, used -> !used.isEmpty()), List::isEmpty))
                .isEmpty();
    }

    /** Serve's own actors outlive its applications and hold a little of a node's address; objects come and go. */
    static boolean isHeldByWork(String resource) {
        return !resource.startsWith("node:") && !resource.equals(Resources.OBJECT_STORE);
    }

    private List<String> inUse() {
        return snapshot().cluster().nodes().stream()
                .flatMap(node -> node.resources().amounts().keySet().stream()
                        .filter(RealRay::isHeldByWork)
                        .filter(name -> node.free(name) < node.resources().get(name))
                        .map(name -> name + " on " + node.shortName()))
                .toList();
    }
}
