package dev.berth.service.recording;

import dev.berth.engine.history.WaitingEpisode;
import dev.berth.engine.input.InputException;
import dev.berth.service.live.ConnectionSettings;
import dev.berth.service.live.Snapshot;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The stores of recorded clusters. */
public interface RecordingStores {
    /** Keeps the readings of one address, with a store for each cluster that it leads to. What it cannot write throws {@link InputException}, and it may be tried again. */
    interface Recorder extends AutoCloseable {
        /** Returns the episodes that began or ended with it. */
        List<WaitingEpisode> add(Snapshot reading);

        /** The store of the cluster that was read last. */
        Path store();

        /** A reading failed, so a gap begins. */
        void miss(String why);

        @Override
        void close();
    }

    Duration USUAL_INTERVAL = Duration.ofSeconds(15);

    /** Among files that are opened, a store is told by its name. */
    static boolean isStore(Path path) {
        return path.toString().matches("(?i).*\\.(db|sqlite3?)");
    }

    /** Where a cluster is recorded unless another file is named. */
    Path storeOf(ConnectionSettings connection);

    /** Returns the store of each address that has been recorded in the data folder. */
    List<Path> stores();

    RecordingStore open(Path store);

    /** Follows a recorder of this store to the cluster that it read last, and for a moment to the one that it read then. */
    RecordingStore openLatest(Path store);

    /** A recording that is no file yet. */
    RecordingStore open(String name, byte[] store);

    /** Empty if another process records into that store. */
    Optional<Recorder> recorder(Path store, ConnectionSettings connection, Duration interval);
}
