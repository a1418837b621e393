package dev.berth.app.history;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.observe.JobPeakDemandTracker;
import dev.berth.engine.observe.JobSeenOnCluster;
import dev.berth.engine.observe.ObservedJobWorkloads;
import dev.berth.engine.workload.LiveWorkloadMetadata;
import dev.berth.engine.workload.Scenario;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Scans every snapshot of a recording to list its Ray jobs, or to find one job's peak resource needs. Only one snapshot
 * is in memory at a time.
 */
final class RecordedJobNeedsScanner {
    private record Span(Instant first, Instant last, long every, String session) {}

    /** Receives the lines of one stored snapshot, with the times of the first and the last reading that saw the cluster in that state. */
    @FunctionalInterface
    private interface FrameVisitor {
        void visit(List<String> lines, Instant first, Instant last) throws IOException;
    }

    private final RecordingDatabase database;
    private List<String> lines = List.of();
    private @Nullable Instant linesTime;

    RecordedJobNeedsScanner(RecordingDatabase database) {
        this.database = database;
    }

    List<JobSeenOnCluster> list() {
        Map<String, JobSeenOnCluster> jobs = new HashMap<>();
        for (Span span : spans()) {
            Map<String, LiveWorkloadMetadata> owners = new HashMap<>();
            visit(span, (frame, first, last) -> {
                for (String line : frame) {
                    String key = EncodedSnapshot.jobAsJson(line);
                    if (key == null) {
                        continue;
                    }
                    LiveWorkloadMetadata owner = owners.get(key);
                    if (owner == null || owner.entrypoint() == null) {
                        owner = EncodedSnapshotDecoder.decodeMetadata(line);
                        owners.put(key, owner);
                    }
                    jobs.put(
                            key,
                            new JobSeenOnCluster(
                                    requireNonNullElse(owner.job(), key), owner.submitter(), owner.entrypoint(), last));
                }
            });
        }
        return jobs.values().stream()
                .sorted(Comparator.comparing(JobSeenOnCluster::last).reversed().thenComparing(JobSeenOnCluster::id))
                .toList();
    }

    Optional<ObservedJobWorkloads> peakOf(String job) {
        Map<String, JobPeakDemandTracker> bySession = new LinkedHashMap<>();
        String key = EncodedSnapshot.json(job);
        for (Span span : spans()) {
            JobPeakDemandTracker observer =
                    bySession.computeIfAbsent(span.session, session -> new JobPeakDemandTracker(job));
            observer.addGap();
            visit(span, (frame, first, last) -> {
                List<String> own = Lists.filter(
                        frame,
                        line -> line.startsWith(EncodedSnapshot.MANIFEST)
                                || line.startsWith(EncodedSnapshot.CLUSTER)
                                || key.equals(EncodedSnapshot.jobAsJson(line)));
                Scenario reading = EncodedSnapshotDecoder.decodeWork(new EncodedSnapshot(own), first);
                observer.add(reading, first);
                if (last.isAfter(first)) {
                    observer.add(reading, last);
                }
            });
        }
        return bySession.values().stream()
                .flatMap(observer -> observer.result().stream())
                .reduce((earlier, later) -> later);
    }

    private List<Span> spans() {
        return database.query(
                "SELECT * FROM spans ORDER BY first",
                row -> new Span(
                        RecordingDatabase.time(row, "first"),
                        RecordingDatabase.time(row, "last"),
                        row.getLong("every_s"),
                        row.getString("session")));
    }

    /**
     * Visits, in order, the stored snapshots of one uninterrupted period of recording. A snapshot is stored only when
     * the cluster changed, so each covers every reading until the next.
     */
    private void visit(Span span, FrameVisitor visitor) {
        linesTime = null;
        database.query(
                "SELECT time, whole, delta FROM frames WHERE time BETWEEN (SELECT max(time) FROM frames WHERE whole AND time <= ?1) AND ?2 ORDER BY time",
                row -> {
                    Instant time = RecordingDatabase.time(row, "time");
                    visitCurrent(visitor, time.minusSeconds(span.every));
                    List<String> before = row.getBoolean("whole") ? List.of() : lines;
                    try {
                        lines = SnapshotDeltaCodec.apply(before, List.of(row.getBytes("delta")));
                    } catch (IOException unreadable) {
                        throw database.damaged();
                    }
                    linesTime = time;
                    return time;
                },
                span.first,
                span.last);
        visitCurrent(visitor, span.last);
    }

    private void visitCurrent(FrameVisitor visitor, Instant until) {
        Instant first = linesTime;
        if (first == null) {
            return;
        }
        try {
            visitor.visit(lines, first, until.isAfter(first) ? until : first);
        } catch (IOException | IndexOutOfBoundsException | IllegalArgumentException | DateTimeException unreadable) {
            throw database.damaged();
        }
    }
}
