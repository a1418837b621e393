package dev.berth.app.history;

import dev.berth.engine.history.RecordedSeries;
import dev.berth.engine.history.Recording;
import dev.berth.engine.input.InputException;
import dev.berth.service.live.Snapshot;
import dev.berth.service.recording.RecordingStore;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;

/** The history of an address: the cluster that it led to last, and for a moment, the one that it led to then. */
record MultiClusterRecordingStore(StoreFileFamily family) implements RecordingStore {
    private RecordingStore latest() {
        return new SqliteRecordingStore(family.members().stream().findFirst().orElse(family.first()));
    }

    @Override
    public Recording recording() {
        return latest().recording();
    }

    @Override
    public Map<String, RecordedSeries> lanes() {
        return latest().lanes();
    }

    @Override
    public Snapshot at(Instant time) {
        InputException refusal = null;
        for (Path store : family.members()) {
            try {
                return new SqliteRecordingStore(store).at(time);
            } catch (InputException unrecorded) {
                refusal = refusal == null ? unrecorded : refusal;
            }
        }
        if (refusal != null) {
            throw refusal;
        }
        return latest().at(time);
    }
}
