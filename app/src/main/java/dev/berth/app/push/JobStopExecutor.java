package dev.berth.app.push;

import static dev.berth.engine.wording.Words.code;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.app.live.ClusterClients;
import dev.berth.app.live.http.Json;
import dev.berth.app.live.snapshot.SnapshotReader;
import dev.berth.app.live.snapshot.WorkloadJobAndTimesReader;
import dev.berth.app.push.apply.BackoffPoller;
import dev.berth.app.push.apply.ChangeApplier;
import dev.berth.app.push.apply.JobApplier;
import dev.berth.app.push.change.ChangeTarget;
import dev.berth.app.push.change.ClusterChange;
import dev.berth.app.push.change.JsonPointerFields;
import dev.berth.app.push.draft.PushProposalBuilder;
import dev.berth.app.push.forecast.JobStopForecast;
import dev.berth.app.push.journal.JournaledChangeWriter;
import dev.berth.app.push.journal.PushJournal;
import dev.berth.engine.history.ClusterEvent;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.Workload;
import dev.berth.service.live.ClusterException;
import dev.berth.service.live.ProposedClusterChanges;
import dev.berth.service.live.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/**
 * Stops one Ray job for {@code berth stop}, after showing the predicted effect. The stop is recorded in the push
 * journal, but cannot be undone.
 */
final class JobStopExecutor {
    private final ClusterClients clients;
    private final PushJournal journal;
    private final String job;

    JobStopExecutor(ClusterClients clients, PushJournal journal, String job) {
        this.clients = clients;
        this.journal = journal;
        this.job = job;
    }

    ProposedClusterChanges proposal() {
        List<String> refusals = new ArrayList<>(PushProposalBuilder.readOnlyRefusal(clients.connection()));
        if (WorkloadJobAndTimesReader.isDriverName(job)) {
            refusals.add(
                    code(job)
                            + " is a driver that was not submitted through the Jobs API, so Ray cannot stop it. End its process instead.");
            return withoutSteps(List.of(), refusals);
        }
        JsonNode listed = JobApplier.findJob(clients.dashboard(), job).orElse(null);
        if (listed == null || !Json.has(listed, "submission_id", job)) {
            refusals.add("Ray has no job with the submission id " + code(job) + ".");
            return withoutSteps(List.of(), refusals);
        }
        String state = listed.path("status").asText().toLowerCase(Locale.ROOT);
        if (JobApplier.hasEnded(listed)) {
            return withoutSteps(List.of(code(job) + " has ended already: " + state + "."), refusals);
        }
        Snapshot now = clients.snapshot();
        JobStopForecast forecast = JobStopForecast.of(clients, now, job);
        ClusterChange stop = new ClusterChange(
                ClusterEvent.stopTitle(job),
                new ChangeTarget.JobStop(job, listed.path("start_time").asLong()),
                Json.object().put("status", state),
                Json.object().put("status", "stopped"));
        String submitter = WorkloadJobAndTimesReader.submitter(listed.path("metadata"));
        List<String> notes = new ArrayList<>(List.of(
                submitter == null
                        ? "The job's metadata does not say who submitted it."
                        : "It was submitted by " + code(submitter) + "."));
        if (state.equals("pending")) {
            notes.add(
                    "The job has not started. Ray accepts the stop request, but stops the job only once its entrypoint has a node.");
        }
        return new ProposedClusterChanges(
                List.of(new ProposedClusterChanges.Step(
                        stop.title(),
                        JsonPointerFields.diff(stop.before(), stop.after()),
                        forecast.consequences(),
                        forecast.predicted())),
                notes,
                List.of(),
                refusals,
                false,
                (wait, progress) -> apply(stop, now, forecast, wait, progress));
    }

    private static ProposedClusterChanges withoutSteps(List<String> notes, List<String> refusals) {
        return new ProposedClusterChanges(
                List.of(),
                notes,
                List.of(),
                refusals,
                false,
                (wait, progress) -> new ProposedClusterChanges.Result("", List.of(), null));
    }

    private ProposedClusterChanges.Result apply(
            ClusterChange stop,
            Snapshot shown,
            JobStopForecast forecast,
            Duration wait,
            ProposedClusterChanges.Progress progress) {
        progress.step("Reading the cluster again");
        ChangeApplier applier = ChangeApplier.of(stop, clients, wait);
        boolean isSameRun = shown.session()
                .equals(clients.dashboard().version().path("session_name").asText());
        if (!isSameRun || applier.readCurrent(stop).isEmpty()) {
            throw new ClusterException(
                    "The job that was shown no longer runs here: it has ended, or the cluster has restarted. Nothing was stopped.");
        }
        Instant time = Instant.now();
        JournaledChangeWriter writer = new JournaledChangeWriter(
                journal,
                journal.write(new PushJournal.Entry(
                        PushJournal.newId(time),
                        time.toString(),
                        clients.connection(),
                        shown.session(),
                        shown.uid(),
                        List.of(stop),
                        null)));
        progress.step(stop.title());
        writer.send(
                0,
                () -> applier.write(stop, stop.before(), Json.object()),
                ClusterChange.State.APPLIED,
                ClusterChange.State.REFUSED);
        ChangeApplier.ObservedEffect effect = writer.attempt(() -> new BackoffPoller.Deadline(wait, progress)
                        .await(stop, () -> observe(applier, stop, forecast), ChangeApplier.ObservedEffect::settled))
                .orElse(ChangeApplier.ObservedEffect.failed("not checked"));
        return writer.result(List.of(new ProposedClusterChanges.Line(
                stop.title(),
                writer.change(0).state().phrase,
                forecast.predicted(),
                effect.description(),
                effect.succeeded())));
    }

    /**
     * Checks that the stop has taken effect, in three steps. First, the job must have stopped. Second, its tasks,
     * actors and placement groups must be gone; Ray removes them shortly after the job ends. Third, the work that was
     * waiting for their resources must have started.
     */
    private ChangeApplier.ObservedEffect observe(ChangeApplier applier, ClusterChange stop, JobStopForecast forecast) {
        Supplier<Scenario> live = () -> SnapshotReader.readRunningScenario(clients.dashboard());
        ChangeApplier.ObservedEffect ofJob = applier.observe(stop, Json.object(), live);
        if (!ofJob.succeeded()) {
            return ofJob;
        }
        List<Workload> workloads = live.get().workloads();
        List<String> left = workloads.stream()
                .filter(workload -> job.equals(workload.job()))
                .map(Workload::name)
                .filter(forecast.ending()::contains)
                .toList();
        if (!left.isEmpty()) {
            return ChangeApplier.ObservedEffect.pending(
                    ofJob.description() + ", but " + Words.list(left, 4) + " is still there");
        }
        List<String> stillWaiting = workloads.stream()
                .filter(Workload::isPending)
                .map(Workload::name)
                .filter(forecast.startingAtOnce()::contains)
                .toList();
        String ended = ofJob.description() + ", and its work has ended";
        if (!stillWaiting.isEmpty()) {
            return ChangeApplier.ObservedEffect.pending(
                    ended + ", but " + Words.list(stillWaiting, 4) + " still waits");
        }
        return ChangeApplier.ObservedEffect.done(
                forecast.startingAtOnce().isEmpty()
                        ? ended
                        : ended + "; " + Words.list(forecast.startingAtOnce(), 4) + " no longer waits");
    }
}
