package dev.berth.port;

import dev.berth.engine.capacity.Progress;
import dev.berth.engine.dryrun.Inputs;
import dev.berth.engine.history.Lane;
import dev.berth.engine.history.Recording;
import dev.berth.engine.history.Replay;
import dev.berth.engine.source.InputException;
import java.time.Instant;
import java.util.Map;

/** One store of readings, which may be written while it is read. What cannot be read throws {@link InputException}. */
public interface History {
    Recording recording();

    /** By name, the figures that a timeline draws. */
    Map<String, Lane> lanes();

    /** The cluster at the last reading up to a time. A time in a gap, or outside the recording, is refused. */
    Snapshot at(Instant time);

    default Replay replay(Recording recording, Instant since, Instant until, Inputs files, Progress progress) {
        return Replay.of(
                recording, since, until, files, (time, inputs) -> inputs.on(at(time).running(), null), progress);
    }
}
