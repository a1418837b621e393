package dev.berth.engine.workload;

import dev.berth.engine.cluster.Cluster;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Whose live work is, and since when it is on the cluster. What Ray did not say is null.
 *
 * @param id the same in every reading, where the workload's name may not be
 * @param job the submission id
 * @param since when the first of its running units started
 * @param waitingSince when the first of its pending units was submitted
 */
public record LiveWorkloadMetadata(
        @Nullable String id,
        @Nullable String job,
        @Nullable String submitter,
        @Nullable String entrypoint,
        @Nullable Instant since,
        @Nullable Instant waitingSince) {
    public static final LiveWorkloadMetadata NONE = new LiveWorkloadMetadata(null, null, null, null, null, null);

    public LiveWorkloadMetadata of(@Nullable String work, @Nullable Instant started, @Nullable Instant submitted) {
        return new LiveWorkloadMetadata(work, job, submitter, entrypoint, started, submitted);
    }

    /** Such as {@code nightly-7 (ana)}; empty if the job is not known. */
    public String owner() {
        return job == null ? "" : job + (submitter == null ? "" : " (" + submitter + ")");
    }

    /** How long it had run when the cluster was read. */
    public Optional<Duration> held(Cluster cluster) {
        return until(since, cluster.taken());
    }

    public Optional<Duration> waited(Cluster cluster) {
        return until(waitingSince, cluster.taken());
    }

    /** Such as {@code waits 14 minutes} or {@code runs 6 hours}; empty if neither is known. */
    public String age(Cluster cluster, Function<Duration, String> words) {
        return waited(cluster)
                .map(time -> "waits " + words.apply(time))
                .or(() -> held(cluster).map(time -> "runs " + words.apply(time)))
                .orElse("");
    }

    /** The cluster's clock may be a little ahead of the reader's. */
    private static Optional<Duration> until(@Nullable Instant from, @Nullable Instant to) {
        return from == null || to == null
                ? Optional.empty()
                : Optional.of(from.isAfter(to) ? Duration.ZERO : Duration.between(from, to));
    }
}
