package dev.berth.service.recording;

import dev.berth.engine.capacity.SearchProgress;
import dev.berth.engine.dryrun.DryRunInputs;
import dev.berth.engine.history.RecordingOverview;
import dev.berth.engine.history.RecordingReplayResult;
import dev.berth.engine.history.TimelineSeries;
import dev.berth.engine.input.InputException;
import dev.berth.engine.observe.ObservableJob;
import dev.berth.engine.observe.ObservedJobNeeds;
import dev.berth.service.live.Snapshot;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One store of readings, which may be written while it is read. What cannot be read throws {@link InputException}. */
public interface RecordingStore {
    RecordingOverview recording();

    /** By name, the figures that a timeline draws. */
    Map<String, TimelineSeries> lanes();

    /** The cluster at the last reading up to a time. A time in a gap, or outside the recording, is refused. */
    Snapshot at(Instant time);

    /** The jobs that held or asked for something, the one that was seen last first. */
    List<ObservableJob> jobs();

    /** A job's peak, or empty if no reading shows the job. An id that comes again after a restart of Ray is the later job's. */
    Optional<ObservedJobNeeds> peakOf(String job);

    default RecordingReplayResult replay(
            RecordingOverview recording, Instant since, Instant until, DryRunInputs files, SearchProgress progress) {
        return RecordingReplayResult.of(
                recording,
                since,
                until,
                files,
                (time, inputs) -> inputs.withLiveCluster(at(time).running(), null),
                progress);
    }
}
