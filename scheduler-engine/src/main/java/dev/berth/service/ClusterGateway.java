package dev.berth.service;

import dev.berth.engine.input.InputException;
import dev.berth.service.live.ConnectionSettings;
import dev.berth.service.live.LiveCluster;
import dev.berth.service.recording.RecordingStores;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The way to live clusters, and the record of what was pushed to them. */
public interface ClusterGateway {
    /** A push in the journal, with each change and how far it got. */
    record PastPush(
            String id,
            Instant time,
            ConnectionSettings connection,
            String session,
            List<String> changes,
            String state,
            boolean undoable,
            @Nullable Instant undone) {
        /** What the title of a job's stop begins with. A stop is journaled as a push of that one change. */
        public static final String STOP_TITLE = "Stop job ";

        public boolean isStop() {
            return changes.size() == 1 && changes.get(0).startsWith(STOP_TITLE);
        }
    }

    /** Opens no socket yet. Throws {@link InputException} if the address, token or CA file is malformed. */
    LiveCluster connect(ConnectionSettings connection, @Nullable String token);

    /** Returns the names of the kubeconfig's contexts. It reads only that file, and throws {@link InputException} if there is none. */
    default List<String> kubeContexts() {
        return List.of();
    }

    /** Asks a context's API server for its RayClusters, each as {@code NAMESPACE/NAME}. */
    default List<String> rayClusters(String context) {
        return List.of();
    }

    /** The newest first. */
    List<PastPush> history();

    /** Takes a push off those that can be undone, for a cluster that is gone. It changes only the journal. */
    void forget(String pushId);

    RecordingStores histories();
}
