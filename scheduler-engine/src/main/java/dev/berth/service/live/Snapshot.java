package dev.berth.service.live;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.dryrun.DryRunInputs;
import dev.berth.engine.format.document.FileResolver;
import dev.berth.engine.format.scenario.LiveScenario;
import dev.berth.engine.text.SourceText;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A live cluster at one moment, as inputs.
 *
 * @param running its nodes and work
 * @param manifest its RayCluster and the Kubernetes objects beneath that, if the connection names one
 * @param session Ray's {@code session_name}, which identifies this run of the cluster
 * @param head null if Ray did not list it, and in a recorded moment
 * @param uid that of the RayCluster, which outlasts a run
 */
public record Snapshot(
        LiveScenario running,
        @Nullable SourceText manifest,
        String session,
        Instant taken,
        @Nullable Head head,
        @Nullable String uid) {
    /** The head node, on which a run of the cluster began. */
    public record Head(String host, String ip, Instant started) {}

    public DryRunInputs with(List<SourceText> files, FileResolver resolver) {
        return new DryRunInputs(files, resolver, running, manifest);
    }

    /** Returns a cluster in which Ray does not run yet. It has no nodes or work of its own, and is planned from its manifest. */
    public static Snapshot withoutHead(String address, SourceText manifest, Instant taken) {
        return new Snapshot(new LiveScenario(address), manifest, "", taken, null, null);
    }

    public Snapshot withManifest(SourceText other) {
        return new Snapshot(running, other, session, taken, head, uid);
    }

    public boolean rayRuns() {
        return !running.scenario().cluster().equals(Cluster.EMPTY);
    }
}
