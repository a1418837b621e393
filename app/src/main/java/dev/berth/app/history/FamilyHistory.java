package dev.berth.app.history;

import dev.berth.engine.history.Lane;
import dev.berth.engine.history.Recording;
import dev.berth.engine.source.InputException;
import dev.berth.port.History;
import dev.berth.port.Snapshot;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;

/** The history of an address: the cluster that it led to last, and for a moment, the one that it led to then. */
record FamilyHistory(StoreFamily family) implements History {
    private History latest() {
        return new StoredHistory(family.members().stream().findFirst().orElse(family.first()));
    }

    @Override
    public Recording recording() {
        return latest().recording();
    }

    @Override
    public Map<String, Lane> lanes() {
        return latest().lanes();
    }

    @Override
    public Snapshot at(Instant time) {
        InputException refusal = null;
        for (Path store : family.members()) {
            try {
                return new StoredHistory(store).at(time);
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
