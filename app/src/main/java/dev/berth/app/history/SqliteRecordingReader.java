package dev.berth.app.history;

import dev.berth.engine.history.ClusterEvent;
import dev.berth.engine.history.RecordingOverview;
import dev.berth.engine.history.TimelineSeries;
import dev.berth.engine.history.WaitingEpisode;
import dev.berth.engine.observe.JobSeenOnCluster;
import dev.berth.engine.observe.ObservedJobWorkloads;
import dev.berth.service.live.Snapshot;
import dev.berth.service.recording.RecordingStore;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Reads one SQLite recording of a cluster: its snapshots, workload waits (episodes), events and time series (lanes). */
record SqliteRecordingReader(Path file) implements RecordingStore {
    private record SpanRow(Instant first, Instant last, long every, String session) {}

    @Override
    public RecordingOverview recording() {
        return RecordingDatabase.read(
                file,
                database -> new RecordingOverview(
                        database.query("SELECT cluster FROM recording", row -> row.getString(1)).stream()
                                .findFirst()
                                .orElse(""),
                        spans(database),
                        episodes(database, "TRUE"),
                        database.query(
                                "SELECT * FROM events ORDER BY time",
                                row -> new ClusterEvent(
                                        RecordingDatabase.time(row, "time"),
                                        ClusterEvent.Kind.valueOf(
                                                row.getString("kind").toUpperCase(Locale.ROOT)),
                                        row.getString("subject"),
                                        row.getString("detail")))));
    }

    private static List<RecordingOverview.Span> spans(RecordingDatabase database) {
        List<RecordingOverview.Span> spans = database.query(
                "SELECT * FROM spans ORDER BY first",
                row -> new RecordingOverview.Span(
                        RecordingDatabase.time(row, "first"),
                        RecordingDatabase.time(row, "last"),
                        row.getString("stop")));
        if (spans.isEmpty()) {
            throw database.refusal("Nothing is recorded here yet.");
        }
        return spans;
    }

    static List<WaitingEpisode> episodes(RecordingDatabase database, String condition) {
        return database.query(
                "SELECT * FROM episodes WHERE " + condition + " ORDER BY first, job, workload",
                row -> new WaitingEpisode(
                        row.getString("identity"),
                        row.getString("workload"),
                        row.getString("job"),
                        row.getString("submitter"),
                        new WaitingEpisode.Cause(
                                row.getString("rule"), row.getString("message"), row.getBoolean("certain")),
                        RecordingDatabase.timeOrNull(row, "submitted"),
                        RecordingDatabase.time(row, "first"),
                        RecordingDatabase.time(row, "seen"),
                        RecordingDatabase.timeOrNull(row, "ended"),
                        row.getString("ending")));
    }

    @Override
    public Map<String, TimelineSeries> lanes() {
        Map<String, TimelineSeries> lanes = new TreeMap<>();
        RecordingDatabase.read(
                file,
                database -> database.query("SELECT lane, time, value FROM levels ORDER BY time", row -> {
                    TimelineSeries lane = lanes.computeIfAbsent(row.getString(1), name -> new TimelineSeries());
                    long time = row.getLong(2);
                    double value = row.getDouble(3);
                    lane.add(time, row.wasNull() ? Double.NaN : value);
                    return lane;
                }));
        return lanes;
    }

    @Override
    public Snapshot at(Instant time) {
        return RecordingDatabase.read(file, database -> at(database, time));
    }

    static Snapshot at(RecordingDatabase database, Instant asked) {
        Instant time = asked.truncatedTo(ChronoUnit.SECONDS);
        RecordingOverview times = new RecordingOverview("", spans(database), List.of(), List.of());
        times.gapAt(time).ifPresent(gap -> {
            throw database.refusal("Nothing is known of " + time + ": there is a gap from " + gap.from() + " to "
                    + gap.to() + ". " + gap.why());
        });
        // Accept a time up to two recording intervals after the last snapshot of a recorded period, so that asking for
        // "now" works while a recorder is running.
        SpanRow span = database
                .query(
                        "SELECT * FROM spans WHERE first <= ? ORDER BY first DESC LIMIT 1",
                        row -> new SpanRow(
                                RecordingDatabase.time(row, "first"),
                                RecordingDatabase.time(row, "last"),
                                row.getLong("every_s"),
                                row.getString("session")),
                        time)
                .stream()
                .filter(found -> !found.last.plusSeconds(2 * found.every).isBefore(time))
                .findFirst()
                .orElseThrow(() -> database.refusal("Nothing is known of " + time + ": the recording goes from "
                        + times.first() + " to " + times.last() + "."));
        List<byte[]> deltas = database.query(
                "SELECT delta FROM frames WHERE time BETWEEN (SELECT max(time) FROM frames WHERE whole AND time <= ?1) AND ?1 ORDER BY time",
                row -> row.getBytes(1),
                time);
        try {
            List<String> lines = SnapshotDeltaCodec.apply(List.of(), deltas);
            return EncodedSnapshotDecoder.decode(
                    new EncodedSnapshot(lines), span.session, time.isAfter(span.last) ? span.last : time);
        } catch (IOException unreadable) {
            throw database.damaged();
        }
    }

    @Override
    public List<JobSeenOnCluster> jobs() {
        return RecordingDatabase.read(file, database -> new RecordedJobNeedsScanner(database).list());
    }

    @Override
    public Optional<ObservedJobWorkloads> peakOf(String job) {
        return RecordingDatabase.read(file, database -> new RecordedJobNeedsScanner(database).peakOf(job));
    }
}
