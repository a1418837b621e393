package dev.berth.engine.history;

import static dev.berth.engine.wording.Words.code;
import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.explain.PlanAnalysis;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.plan.WorkloadStatus;
import dev.berth.engine.workload.LiveWorkloadMetadata;
import dev.berth.engine.workload.Workload;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A period in which one workload was pending for one cause.
 *
 * @param identity the workload's identity, by which it is found in the recorded snapshots
 * @param submitted when the workload was submitted to Ray, which may be long before the first snapshot
 * @param from the time of the first snapshot in which it was waiting
 * @param seen the time of the last snapshot in which it was waiting
 * @param to when the wait ended, or null if it was still waiting at the end of the recording
 * @param ending how the wait ended, in words for the user
 */
public record WaitingEpisode(
        String identity,
        String workload,
        @Nullable String job,
        @Nullable String submitter,
        Cause cause,
        @Nullable Instant submitted,
        Instant from,
        Instant seen,
        @Nullable Instant to,
        @Nullable String ending) {
    /** The ending of a wait whose workload is gone, without a snapshot in which it ran. */
    public static final String LEFT_THE_CLUSTER = "it was cancelled, or ran and finished between two snapshots";

    /**
     * Why the workload waited, according to the latest snapshot. {@code rule} is the id of the check that explains the
     * wait, such as {@code no-match}, or one of this record's constants.
     */
    public record Cause(String rule, String message, boolean certain) {
        public static final String SCALE_UP = "scale-up";
        public static final String STARTING = "starting";
        public static final String UNKNOWN = "unknown";

        static Cause of(PlanAnalysis analysis, WorkloadOutcome outcome, List<Finding> errors) {
            String name = code(outcome.name());
            boolean certain = analysis.doubtsOf(outcome.name()).isEmpty();
            if (outcome.status() == WorkloadStatus.SCALE_UP) {
                return new Cause(SCALE_UP, name + " waits for nodes that the autoscaler can launch.", certain);
            }
            if (outcome.status() == WorkloadStatus.PLACED) {
                return new Cause(
                        STARTING,
                        "There is room for " + name + ", and Ray has not started it yet. It may be setting up.",
                        false);
            }
            return errors.isEmpty()
                    ? new Cause(UNKNOWN, "Berth found no cause for the wait of " + name + ".", false)
                    : new Cause(
                            errors.get(0).rule().id(), String.join(" ", Lists.map(errors, Finding::message)), certain);
        }

        /** Returns the cause in a few words, for the Timeline. */
        public String label() {
            return switch (rule) {
                case "busy" -> "no free room";
                case "no-match" -> "no node matches";
                case "max-workers" -> "worker limit reached";
                case SCALE_UP -> "waits for new nodes";
                case UNKNOWN -> "no cause found";
                default -> rule.replace('-', ' ');
            };
        }

        /** Returns whether the wait will end by itself, because nodes are launching or the workload is starting. */
        public boolean isPassing() {
            return rule.equals(SCALE_UP) || rule.equals(STARTING);
        }
    }

    static WaitingEpisode begin(Workload workload, Cause cause, Instant time) {
        LiveWorkloadMetadata metadata = workload.liveMetadata();
        return new WaitingEpisode(
                workload.identity(),
                workload.nameInJob(),
                metadata.job(),
                metadata.submitter(),
                cause,
                metadata.waitingSince(),
                time,
                time,
                null,
                null);
    }

    /**
     * Returns this wait extended to the time of a later snapshot. A wait has a single cause, so {@code latest} replaces
     * the stored cause, to update its message, only if both have the same {@code rule}.
     */
    WaitingEpisode seenAt(Instant time, Cause latest) {
        Cause known = latest.rule.equals(cause.rule) ? latest : cause;
        return new WaitingEpisode(identity, workload, job, submitter, known, submitted, from, time, null, null);
    }

    WaitingEpisode ended(Instant time, String how) {
        return new WaitingEpisode(identity, workload, job, submitter, cause, submitted, from, seen, time, how);
    }

    /** Returns when the wait ended, or the time of the last snapshot that showed it if it has not ended. */
    public Instant end() {
        return requireNonNullElse(to, seen);
    }

    public Duration length() {
        return Duration.between(from, end());
    }

    public Instant middle() {
        return from.plus(Duration.between(from, seen).dividedBy(2));
    }

    /**
     * Returns whether both describe the same wait. Unlike {@code equals}, this holds for two copies of an ongoing wait
     * that were last seen at different times.
     */
    public boolean isSameAs(@Nullable WaitingEpisode other) {
        return other != null && identity.equals(other.identity) && from.equals(other.from);
    }

    public String title() {
        return job == null ? workload : job + "/" + workload;
    }

    public String titleAndSubmitter() {
        return title() + (submitter == null ? "" : " (" + submitter + ")");
    }
}
