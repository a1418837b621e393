package dev.berth.app.live;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.port.Connection;
import dev.berth.port.Snapshot;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The servers of one connection. */
public final class Peers implements AutoCloseable {
    private final Connection connection;
    private final Map<String, String> environment;
    private final Duration timeout;
    private final Dashboard dashboard;
    private @Nullable Kubernetes kubernetes;

    public Peers(Connection connection, @Nullable String token, Map<String, String> environment, Duration timeout) {
        this.connection = connection;
        this.environment = environment;
        this.timeout = timeout;
        boolean own = token != null || !connection.usesRayToken();
        dashboard =
                new Dashboard(connection, own ? token : RayToken.of(environment).orElse(null), timeout);
    }

    public Connection connection() {
        return connection;
    }

    public Dashboard dashboard() {
        return dashboard;
    }

    public synchronized Kubernetes kubernetes() {
        if (kubernetes == null) {
            kubernetes = new Kubernetes(connection, environment, timeout);
        }
        return kubernetes;
    }

    /** Empty if the connection names none. */
    public Optional<ObjectNode> rayCluster() {
        return Optional.ofNullable(connection.rayCluster())
                .map(name -> kubernetes().get(Kubernetes.CLUSTERS, name));
    }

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
