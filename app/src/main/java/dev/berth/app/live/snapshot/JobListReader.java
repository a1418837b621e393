package dev.berth.app.live.snapshot;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.app.live.dashboard.DashboardClient;
import dev.berth.engine.workload.LiveWorkloadMetadata;
import dev.berth.service.live.JobStatus;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** Reads Ray's list of jobs. It copies neither their variables nor their arguments, nor Ray's message, which quotes their logs. */
public final class JobListReader {
    private JobListReader() {}

    /** Returns the jobs that have not ended, and then the others, each the latest first. */
    public static List<JobStatus> read(DashboardClient dashboard) {
        return dashboard
                .jobs()
                .valueStream()
                .map(JobListReader::toStatus)
                .sorted(Comparator.comparing(JobStatus::hasEnded)
                        .thenComparing(JobStatus::started, Comparator.nullsLast(Comparator.reverseOrder())))
                .toList();
    }

    private static JobStatus toStatus(JsonNode job) {
        LiveWorkloadMetadata owner = WorkloadMetadataReader.ofJob(job);
        String state = job.path("status").asText("unknown").toLowerCase(Locale.ROOT);
        // Ray calls every driver that was not submitted "succeeded" once it is gone, however it ended.
        boolean isOutcomeKnown = job.hasNonNull("submission_id") || !state.equals("succeeded");
        return new JobStatus(
                requireNonNull(owner.job()),
                isOutcomeKnown ? state : "ended",
                owner.submitter(),
                owner.entrypoint(),
                WorkloadMetadataReader.time(job.path("start_time").asLong()),
                WorkloadMetadataReader.time(job.path("end_time").asLong()),
                job.path("driver_exit_code").isInt()
                        ? job.path("driver_exit_code").asInt()
                        : null);
    }
}
