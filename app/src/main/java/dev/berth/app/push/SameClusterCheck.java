package dev.berth.app.push;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.app.live.ClusterClients;
import dev.berth.app.live.http.Json;
import dev.berth.app.live.snapshot.SnapshotReader;
import dev.berth.app.push.change.ChangeTarget;
import dev.berth.app.push.change.ClusterChange;
import dev.berth.app.push.journal.PushJournal;
import dev.berth.service.live.ClusterException;
import dev.berth.service.live.Snapshot;
import java.util.Optional;

/** Whether the cluster that an address leads to now is the one that a journaled push went to. */
enum SameClusterCheck {
    /** The same Ray session that the push went to. */
    SAME,
    /** A later Ray session of the same RayCluster. */
    RESTARTED,
    /**
     * Another cluster, or a restart that cannot be proved, since Ray keeps no identity from one session to the next.
     */
    FOREIGN,
    /** The dashboard does not answer. The push itself may have caused that. */
    UNREACHABLE;

    static SameClusterCheck of(ClusterClients clients, PushJournal.Entry entry) {
        try {
            if (Json.has(clients.dashboard().version(), "session_name", entry.session())) {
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
        return hasRestarted(clients, entry) ? RESTARTED : FOREIGN;
    }

    /**
     * Returns whether the RayCluster has the journaled uid and its head pod is the head that the dashboard reports. The
     * uid alone proves nothing, because the kubeconfig and a forwarded port can lead to different clusters.
     */
    private static boolean hasRestarted(ClusterClients clients, PushJournal.Entry entry) {
        Optional<String> uid = Optional.ofNullable(entry.uid())
                .or(() -> entry.changes().stream()
                        .map(ClusterChange::target)
                        .filter(ChangeTarget.WorkerGroup.class::isInstance)
                        .map(group -> ((ChangeTarget.WorkerGroup) group).uid())
                        .findFirst());
        try {
            Optional<ObjectNode> rayCluster = uid.flatMap(
                    wanted -> clients.rayCluster().filter(found -> Json.has(found.path("metadata"), "uid", wanted)));
            if (rayCluster.isEmpty()) {
                return false;
            }
            Snapshot.Head head =
                    SnapshotReader.read(clients.dashboard(), null).snapshot().head();
            return head != null
                    && head.ip()
                            .equals(rayCluster.get().at("/status/head/podIP").textValue());
        } catch (ClusterException unread) {
            return false;
        }
    }
}
