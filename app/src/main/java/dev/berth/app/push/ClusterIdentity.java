package dev.berth.app.push;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.app.live.ClusterClients;
import dev.berth.app.live.Json;
import dev.berth.app.live.SnapshotReader;
import dev.berth.service.live.ClusterException;
import dev.berth.service.live.Snapshot;
import java.util.Optional;

/** How the cluster behind an address stands to the one that a push went to. */
enum ClusterIdentity {
    /** The same run of Ray. */
    SAME,
    /** A later run of the same RayCluster. */
    RESTARTED,
    /** Another cluster, or a restart that nothing proves: Ray keeps no identity from one run to the next. */
    FOREIGN,
    /** The dashboard does not answer, which the push may have caused. */
    UNREACHABLE;

    static ClusterIdentity of(ClusterClients peers, PushJournal.Entry entry) {
        try {
            if (Json.has(peers.dashboard().version(), "session_name", entry.session())) {
                return SAME;
            }
        } catch (ClusterException unread) {
            if (entry.changes().stream()
                    .anyMatch(change ->
                            change.state().mayBeInEffect() && !change.target().survivesRayRestart())) {
                throw unread;
            }
            return UNREACHABLE;
        }
        return hasRestarted(peers, entry) ? RESTARTED : FOREIGN;
    }

    /** The uid alone is no proof, since the kubeconfig and a port-forward can lead to different clusters. */
    private static boolean hasRestarted(ClusterClients peers, PushJournal.Entry entry) {
        Optional<String> uid = Optional.ofNullable(entry.uid())
                .or(() -> entry.changes().stream()
                        .map(ClusterChange::target)
                        .filter(ChangeTarget.WorkerGroup.class::isInstance)
                        .map(group -> ((ChangeTarget.WorkerGroup) group).uid())
                        .findFirst());
        try {
            Optional<ObjectNode> rayCluster = uid.flatMap(
                    wanted -> peers.rayCluster().filter(found -> Json.has(found.path("metadata"), "uid", wanted)));
            if (rayCluster.isEmpty()) {
                return false;
            }
            Snapshot.Head head =
                    SnapshotReader.read(peers.dashboard(), null).snapshot().head();
            return head != null
                    && head.ip()
                            .equals(rayCluster.get().at("/status/head/podIP").textValue());
        } catch (ClusterException unread) {
            return false;
        }
    }
}
