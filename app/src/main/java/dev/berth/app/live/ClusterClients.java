package dev.berth.app.live;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.app.live.dashboard.DashboardClient;
import dev.berth.app.live.dashboard.RayAuthTokenFinder;
import dev.berth.app.live.kubernetes.KubeRayClient;
import dev.berth.app.live.snapshot.SnapshotReader;
import dev.berth.service.live.ConnectionSettings;
import dev.berth.service.live.Snapshot;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The clients of one connection: Ray's dashboard, and Kubernetes, which is set up only when it is first used. */
public final class ClusterClients implements AutoCloseable {
    private final ConnectionSettings connection;
    private final Map<String, String> environment;
    private final Duration timeout;
    private final DashboardClient dashboard;
    private @Nullable KubeRayClient kubernetes;

    public ClusterClients(
            ConnectionSettings connection, @Nullable String token, Map<String, String> environment, Duration timeout) {
        this.connection = connection;
        this.environment = environment;
        this.timeout = timeout;
        boolean usesGivenToken = token != null || !connection.usesRayToken();
        dashboard = new DashboardClient(
                connection,
                usesGivenToken ? token : RayAuthTokenFinder.of(environment).orElse(null),
                timeout);
    }

    public ConnectionSettings connection() {
        return connection;
    }

    public DashboardClient dashboard() {
        return dashboard;
    }

    public synchronized KubeRayClient kubernetes() {
        if (kubernetes == null) {
            kubernetes = new KubeRayClient(connection, environment, timeout);
        }
        return kubernetes;
    }

    /** Reads the RayCluster object from Kubernetes. Returns empty if the connection names no RayCluster. */
    public Optional<ObjectNode> rayCluster() {
        return Optional.ofNullable(connection.rayCluster())
                .map(name -> kubernetes().get(KubeRayClient.CLUSTERS, name));
    }

    /** Reads the cluster's nodes and workloads, with its RayCluster if the connection names one. */
    public Snapshot snapshot() {
        return SnapshotReader.read(dashboard, rayCluster().orElse(null)).snapshot();
    }

    @Override
    public synchronized void close() {
        dashboard.close();
        if (kubernetes != null) {
            kubernetes.close();
        }
    }
}
