package dev.berth.service.recording;

import dev.berth.engine.capacity.SearchProgress;
import dev.berth.engine.dryrun.DryRunInputs;
import dev.berth.engine.history.RecordedSeries;
import dev.berth.engine.history.Recording;
import dev.berth.engine.history.RecordingReplay;
import dev.berth.engine.input.InputException;
import dev.berth.service.live.Snapshot;
import java.time.Instant;
import java.util.Map;

/** One store of readings, which may be written while it is read. What cannot be read throws {@link InputException}. */
public interface RecordingStore {
    Recording recording();

    /** By name, the figures that a timeline draws. */
    Map<String, RecordedSeries> lanes();

    /** The cluster at the last reading up to a time. A time in a gap, or outside the recording, is refused. */
    Snapshot at(Instant time);

    default RecordingReplay replay(
            Recording recording, Instant since, Instant until, DryRunInputs files, SearchProgress progress) {
        return RecordingReplay.of(
                recording,
                since,
                until,
                files,
                (time, inputs) -> inputs.withLiveCluster(at(time).running(), null),
                progress);
    }
}
