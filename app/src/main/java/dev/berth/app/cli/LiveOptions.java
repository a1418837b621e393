package dev.berth.app.cli;

import dev.berth.app.live.Dashboard;
import dev.berth.app.live.Kubernetes;
import dev.berth.app.push.RayClusters;
import dev.berth.app.store.FolderStore;
import dev.berth.app.store.Home;
import dev.berth.engine.source.InputException;
import dev.berth.engine.source.Lists;
import dev.berth.engine.source.SourceText;
import dev.berth.port.Connection;
import dev.berth.port.LiveCluster;
import dev.berth.port.Settings;
import dev.berth.port.Snapshot;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to reach a live cluster, apart from its address. */
final class LiveOptions {
    static final String ADDRESS_VARIABLE = "RAY_API_SERVER_ADDRESS";

    @Option(
            names = "--raycluster",
            paramLabel = "NAME",
            description = "Take node types from this RayCluster, through your kubeconfig.")
    @Nullable
    String rayCluster;

    @Option(names = "--namespace", paramLabel = "NAME", description = "Its namespace; by default the context's.")
    private @Nullable String namespace;

    @Option(
            names = "--context",
            paramLabel = "NAME",
            description = "The kubeconfig context; by default the current one.")
    private @Nullable String context;

    @Option(names = "--ca-file", paramLabel = "PEM", description = "A private CA to trust for the dashboard's HTTPS.")
    private @Nullable String caFile;

    @Option(names = "--timeout", paramLabel = "SECONDS", description = "How long to wait for one answer (default 60).")
    private int timeout = (int) Dashboard.TIMEOUT.toSeconds();

    Duration timeout() {
        return Duration.ofSeconds(Math.max(1, timeout));
    }

    Connection connection(String address) {
        String ca = caFile == null ? null : Path.of(caFile).toAbsolutePath().toString();
        return new Connection(address, address, "", false, true, ca, rayCluster, namespace, context);
    }

    /** The given address, or Ray's own variable. */
    static String address(Terminal terminal, @Nullable String given) {
        String address = given != null ? given : terminal.environment().getOrDefault(ADDRESS_VARIABLE, "");
        if (address.isBlank()) {
            throw new InputException("address", "Give the dashboard's address, or set " + ADDRESS_VARIABLE + ".");
        }
        return address;
    }

    LiveCluster connect(Terminal terminal, Connection connection) {
        return new RayClusters(terminal.environment(), timeout()).connect(connection, null);
    }

    Snapshot read(Terminal terminal, Connection connection) {
        try (LiveCluster cluster = connect(terminal, connection)) {
            return cluster.read();
        }
    }

    /** An address that a saved connection marks read-only is so on the command line too. */
    static Connection guarded(Terminal terminal, Connection connection) {
        Settings settings = new FolderStore(Home.of(terminal.environment())).settings();
        Optional<Connection> saved =
                Lists.first(settings.connections(), each -> each.readOnly() && each.isAt(connection.address()));
        return new Connection(
                saved.orElse(connection).name(),
                connection.address(),
                connection.colour(),
                saved.isPresent(),
                true,
                connection.caFile(),
                connection.rayCluster(),
                connection.namespace(),
                connection.context());
    }

    /** The RayCluster alone, for a plan without a dashboard. */
    SourceText manifest(Terminal terminal, String name) {
        try (Kubernetes kubernetes = new Kubernetes(connection(""), terminal.environment(), timeout())) {
            return Kubernetes.asInput(kubernetes.get(Kubernetes.CLUSTERS, name));
        }
    }
}
