package dev.berth.app.history;

import dev.berth.service.live.Snapshot;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which cluster a store holds.
 *
 * @param sessions the runs of Ray that were recorded
 * @param headHost null, like the RayCluster's {@code uid}, where it is not known
 */
record RecordedClusterIdentity(
        List<String> sessions,
        Instant lastReading,
        @Nullable String headHost,
        @Nullable String uid) {
    static RecordedClusterIdentity of(RecordingDatabase database) {
        List<String> sessions = database.query("SELECT DISTINCT session FROM spans", row -> row.getString(1));
        Instant last = Instant.ofEpochSecond(database.queryLong("SELECT max(last) FROM spans"));
        RecordedClusterIdentity unnamed = new RecordedClusterIdentity(sessions, last, null, null);
        // A store of version 1 may lack the table.
        if (database.queryLong("SELECT count(*) FROM sqlite_schema WHERE name = 'identity'") == 0) {
            return unnamed;
        }
        return database
                .query(
                        "SELECT head_host, uid FROM identity",
                        row -> new RecordedClusterIdentity(sessions, last, row.getString(1), row.getString(2)))
                .stream()
                .findFirst()
                .orElse(unnamed);
    }

    static void write(RecordingDatabase database, Snapshot reading) {
        Snapshot.Head head = reading.head();
        database.execute("CREATE TABLE IF NOT EXISTS identity (one INTEGER PRIMARY KEY, head_host TEXT, uid TEXT)");
        database.execute(
                "INSERT INTO identity VALUES (1, ?, ?) ON CONFLICT DO UPDATE"
                        + " SET head_host = coalesce(excluded.head_host, head_host), uid = coalesce(excluded.uid, uid)",
                head == null ? null : head.host(),
                reading.uid());
    }

    /**
     * Whether a new run of Ray is a restart of this cluster. Ray keeps no identity from one run to the next, so the run
     * must have begun after this one was last seen, on the same host, and in no other RayCluster.
     */
    boolean isRestartedIn(Snapshot reading) {
        Snapshot.Head head = reading.head();
        return head != null
                && headHost != null
                && !head.started().isBefore(lastReading)
                && withoutPodSuffix(head.host()).equals(withoutPodSuffix(headHost))
                && (uid == null || reading.uid() == null || uid.equals(reading.uid()));
    }

    /** KubeRay names a head's pod after its RayCluster, and Kubernetes adds five random characters. */
    private static String withoutPodSuffix(String host) {
        return host.replaceFirst("(?<=-head)-[a-z0-9]{5}$", "");
    }
}
