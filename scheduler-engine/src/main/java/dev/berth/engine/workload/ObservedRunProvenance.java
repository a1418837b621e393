package dev.berth.engine.workload;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Says that a draft's needs were taken from a run of a job, and not from its code.
 *
 * @param job the submission id of that run
 * @param at the time of the reading that showed these needs
 * @param unseen on the job itself, why the run may have needed more than was seen
 */
public record ObservedRunProvenance(
        String job, Instant at, @Nullable String unseen) {
    /** Returns a phrase such as {@code observed in job nightly-7 at 2026-12-01T03:10:15Z}. */
    public String describe() {
        return "observed in job " + job + " at " + at;
    }
}
