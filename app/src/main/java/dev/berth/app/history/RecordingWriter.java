package dev.berth.app.history;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.explain.PlanAnalysis;
import dev.berth.engine.format.document.FileResolver;
import dev.berth.engine.history.ClusterEvent;
import dev.berth.engine.history.EpisodeTracker;
import dev.berth.engine.history.RecordedSeries;
import dev.berth.engine.history.WaitingEpisode;
import dev.berth.engine.input.InputException;
import dev.berth.engine.plan.WhatIf;
import dev.berth.service.live.Snapshot;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds each reading to a store in one transaction. It holds the last reading, and nothing older. */
final class RecordingWriter {
    /** The last reading that was stored; {@code deltas} have followed the whole frame of {@code wholeAt}. */
    private record StoredReading(
            Instant time,
            String session,
            Frame frame,
            Map<String, Double> levels,
            Instant wholeAt,
            int deltas) {}

    /** A moment is rebuilt from the whole frame before it, so this bounds the time that takes. */
    private static final int MAX_DELTAS = 60;

    /** Old readings are dropped up to a whole frame, so there is one this often although nothing changes. */
    private static final Duration MAX_WHOLE_FRAME_INTERVAL = Duration.ofHours(1);

    /** A reading that is so much later than its turn follows a gap, as when a laptop slept. */
    private static final Duration MAX_READING_DELAY = Duration.ofSeconds(90);

    private static final String NOT_RECORDING = "Berth was not recording.";

    private final RecordingDatabase database;
    private final String address;
    private final Duration interval;
    /** Given the runs of Ray that the store holds, the pushes that went to them. */
    private final Function<List<String>, List<ClusterEvent>> pushesToSessions;

    private final Retention retention;
    private EpisodeTracker tracker;
    private StoredReading last;

    /** Why the next reading follows a gap; empty if that is stored already, and null if it follows none. */
    private @Nullable String gapReason = "";

    RecordingWriter(
            Path file,
            String cluster,
            Duration interval,
            UnaryOperator<Retention> limits,
            Function<List<String>, List<ClusterEvent>> pushes) {
        this.address = cluster;
        this.interval = interval;
        this.pushesToSessions = pushes;
        database = RecordingDatabase.forWriting(file);
        try {
            retention = limits.apply(Retention.of(database));
            database.inTransaction(() -> {
                // The address changes only with a reading, since the first may show that it is another cluster's.
                String recorded = database.query("SELECT cluster FROM recording", row -> row.getString(1)).stream()
                        .findFirst()
                        .orElse(cluster);
                database.execute("DELETE FROM recording");
                database.execute(
                        "INSERT INTO recording VALUES (?, ?, ?)",
                        recorded,
                        retention.age().toSeconds(),
                        retention.bytes());
            });
            Instant end = Instant.ofEpochSecond(database.queryLong("SELECT max(last) FROM spans"));
            Snapshot before = end.equals(Instant.EPOCH) ? null : SqliteRecordingStore.at(database, end);
            Map<String, Double> lanes = new HashMap<>();
            database.query("SELECT DISTINCT lane FROM levels", row -> row.getString(1))
                    .forEach(lane -> lanes.put(lane, 0.0));
            last = new StoredReading(end, before == null ? "" : before.session(), Frame.EMPTY, lanes, end, 0);
            tracker = EpisodeTracker.resuming(
                    SqliteRecordingStore.episodes(database, "ended IS NULL"),
                    before == null
                            ? List.of()
                            : before.running().scenario().cluster().nodes());
        } catch (InputException refused) {
            database.close();
            throw refused;
        }
    }

    Retention retention() {
        return retention;
    }

    /** Returns the episodes that began or ended with the reading. */
    List<WaitingEpisode> add(Snapshot reading) {
        Instant time = reading.taken().truncatedTo(ChronoUnit.SECONDS);
        if (!time.isAfter(last.time)) {
            if (time.plus(MAX_READING_DELAY).isBefore(last.time)) {
                throw database.refusal(
                        "The store goes up to " + last.time + ", which is later than this machine's clock.");
            }
            return List.of();
        }
        boolean restarted = !last.session.isEmpty() && !last.session.equals(reading.session());
        boolean follows = gapReason == null
                && !restarted
                && !last.time.plus(interval).plus(MAX_READING_DELAY).isBefore(time);
        DryRun run;
        try {
            run = DryRun.read(reading.with(List.of(), FileResolver.NONE));
        } catch (InputException refused) {
            miss("Berth could not read what the cluster sent.");
            throw refused;
        }
        Frame frame = last.frame.next(run.scenario());
        // A finding needs a line to point to, and a frame's text is much quicker to make than a live cluster's.
        Supplier<PlanAnalysis> analysis = () -> DryRun.read(
                        run.inputs().on(frame.snapshot(reading.session(), time).running(), reading.manifest()))
                .analyse(WhatIf.NONE);
        EpisodeTracker.Continuity link = follows ? EpisodeTracker.Continuity.NEXT : EpisodeTracker.Continuity.AFTER_GAP;
        EpisodeTracker.Update step =
                tracker.next(run.scenario(), analysis, time, restarted ? EpisodeTracker.Continuity.AFTER_RESTART : link);
        boolean whole = !follows
                || last.deltas >= MAX_DELTAS
                || !last.wholeAt.plus(MAX_WHOLE_FRAME_INTERVAL).isAfter(time);
        boolean changed = !frame.equals(last.frame);
        Map<String, Double> levels = RecordedSeries.levels(run.scenario().cluster(), last.levels.keySet());
        AtomicBoolean tooLarge = new AtomicBoolean();
        try {
            database.inTransaction(() -> {
                writeSpan(time, reading.session(), follows, restarted);
                if (whole) {
                    database.execute("UPDATE recording SET cluster = ?", address);
                    RecordedClusterIdentity.write(database, reading);
                }
                if (whole || changed) {
                    database.execute(
                            "INSERT INTO frames VALUES (?, ?, ?)",
                            time,
                            whole,
                            LineDelta.between(whole ? List.of() : last.frame.lines(), frame.lines()));
                }
                levels.forEach((lane, value) -> {
                    if (whole || !value.equals(last.levels.get(lane))) {
                        database.execute(
                                "INSERT INTO levels VALUES (?, ?, ?)", time, lane, value.isNaN() ? null : value);
                    }
                });
                writeEpisodesAndEvents(step);
                tooLarge.set(retention.prune(database, time));
            });
        } catch (InputException failed) {
            gapReason = gapReason == null ? "The store could not be written. " + failed.getMessage() : gapReason;
            throw failed;
        }
        int sinceWhole = changed ? last.deltas + 1 : last.deltas;
        int deltas = whole ? 0 : sinceWhole;
        last = new StoredReading(
                time,
                reading.session(),
                frame,
                levels,
                whole ? time : last.wholeAt,
                tooLarge.get() ? MAX_DELTAS : deltas);
        tracker = step.tracker();
        gapReason = null;
        return Lists.filter(
                step.episodes(),
                episode -> episode.to() != null || episode.from().equals(time));
    }

    private void writeSpan(Instant time, String session, boolean follows, boolean restarted) {
        if (follows) {
            database.execute("UPDATE spans SET last = ? WHERE last = ?", time, last.time);
            return;
        }
        String why = gapReason == null && restarted ? "The head restarted." : requireNonNullElse(gapReason, "");
        if (!why.isEmpty()) {
            database.execute("UPDATE spans SET stop = ? WHERE last = ?", why, last.time);
        }
        database.execute(
                "INSERT INTO spans VALUES (?1, ?1, ?2, ?3, ?4)", time, interval.toSeconds(), session, NOT_RECORDING);
    }

    private void writeEpisodesAndEvents(EpisodeTracker.Update step) {
        step.dropped()
                .forEach(episode -> database.execute(
                        "DELETE FROM episodes WHERE first = ? AND identity = ?", episode.from(), episode.identity()));
        for (WaitingEpisode each : step.episodes()) {
            database.execute(
                    "INSERT INTO episodes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE"
                            + " SET message = excluded.message, certain = excluded.certain,"
                            + " seen = excluded.seen, ended = excluded.ended, ending = excluded.ending",
                    each.from(),
                    each.identity(),
                    each.workload(),
                    each.job(),
                    each.submitter(),
                    each.cause().rule(),
                    each.cause().message(),
                    each.cause().certain(),
                    each.submitted(),
                    each.seen(),
                    each.to(),
                    each.ending());
        }
        Instant first = Instant.ofEpochSecond(database.queryLong("SELECT min(first) FROM spans"));
        List<String> sessions = database.query("SELECT DISTINCT session FROM spans", row -> row.getString(1));
        Stream.concat(
                        step.events().stream(),
                        pushesToSessions.apply(sessions).stream()
                                .filter(push -> !push.time().isBefore(first)))
                .forEach(event -> database.execute(
                        "INSERT INTO events VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET detail = excluded.detail WHERE detail != excluded.detail",
                        event.time(),
                        event.kind().id(),
                        event.subject(),
                        event.detail()));
    }

    void miss(String why) {
        if (gapReason == null) {
            gapReason = why;
            database.execute("UPDATE spans SET stop = ? WHERE last = ?", why, last.time);
        }
    }

    void close() {
        database.close();
    }
}
