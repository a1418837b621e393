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
 * A time in which one workload waited for one cause.
 *
 * @param identity that of its workload in the recorded moments
 * @param submitted when Ray was given the work, which may be long before the first reading
 * @param from the first reading at which it waited
 * @param seen the last one
 * @param to null if it still waited when the recording ends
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

    /** Why it waited, as the last reading showed it; {@code rule} is a finding's, or one of the three here. */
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

        /** Whether it passes by itself. */
        public boolean isPassing() {
            return rule.equals(SCALE_UP) || rule.equals(STARTING);
        }
    }

    static WaitingEpisode begin(Workload work, Cause cause, Instant time) {
        LiveWorkloadMetadata tenure = work.liveMetadata();
        return new WaitingEpisode(
                work.identity(),
                work.nameInJob(),
                tenure.job(),
                tenure.submitter(),
                cause,
                tenure.waitingSince(),
                time,
                time,
                null,
                null);
    }

    /** A reading that could not tell the cause leaves the one that was known. */
    WaitingEpisode seenAt(Instant time, Cause latest) {
        Cause known = latest.rule.equals(cause.rule) ? latest : cause;
        return new WaitingEpisode(identity, workload, job, submitter, known, submitted, from, time, null, null);
    }

    WaitingEpisode ended(Instant time, String how) {
        return new WaitingEpisode(identity, workload, job, submitter, cause, submitted, from, seen, time, how);
    }

    /** Where it ends, as far as is known. */
    public Instant end() {
        return requireNonNullElse(to, seen);
    }

    public Duration length() {
        return Duration.between(from, end());
    }

    public Instant middle() {
        return from.plus(Duration.between(from, seen).dividedBy(2));
    }

    /** One that lasts is read again and again. */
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
