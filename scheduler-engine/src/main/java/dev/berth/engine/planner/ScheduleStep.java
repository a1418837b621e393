package dev.berth.engine.planner;

import static java.util.Objects.requireNonNull;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.placement.ServePacker;
import dev.berth.engine.workload.ServeDeployment;
import dev.berth.engine.workload.Workload;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Places pending work on the nodes that run, as Ray's core and Serve's controller do. */
final class ScheduleStep {
    private final ClusterState state;

    ScheduleStep(ClusterState state) {
        this.state = state;
    }

    /**
     * Places actors and groups before queued tasks, because tasks finish and free their resources. Returns whether anything
     * found a place.
     */
    boolean placePending() {
        long before = state.pendingUnits();
        state.active.stream()
                .filter(submission -> !submission.isQueuedTasks())
                .forEach(submission -> place(submission, List.of()));
        List<WorkloadSubmission> queued = Lists.filter(state.active, WorkloadSubmission::isQueuedTasks);
        queued.forEach(submission -> submission.probeForStart(state.placers));
        queued.forEach(submission -> place(submission, List.of()));
        return state.pendingUnits() < before;
    }

    /** Places work that has just arrived. Under Serve's pack scheduling, all deployments are placed in one pass. */
    void placeArrivals(List<WorkloadSubmission> arrivals) {
        List<Workload> deployments = state.active.stream()
                .map(submission -> submission.workload)
                .filter(workload -> workload.spec() instanceof ServeDeployment)
                .toList();
        boolean servePacks = !deployments.isEmpty() && state.scenario.packsServe();
        boolean packed = false;
        for (WorkloadSubmission submission : arrivals) {
            Optional<Resources> shortage =
                    FreeResourceCheck.shortage(submission.workload, state.scenario.cluster(), state.fleet);
            if (shortage.isPresent()) {
                submission.trace.refusedWith(shortage.get());
                state.active.remove(submission);
            } else if (submission.isQueuedTasks()) {
                submission.probeForStart(state.placers);
            } else if (!servePacks || !(submission.workload.spec() instanceof ServeDeployment)) {
                place(submission, List.of());
            } else if (!packed && submission.pending() > 0) {
                packed = true;
                pack(deployments);
            }
        }
    }

    private void pack(List<Workload> deployments) {
        ServePacker packer = new ServePacker(state.fleet, state.placers.tieBreaker(), deployments);
        Map<WorkloadSubmission, List<ServePacker.Target>> targets = new LinkedHashMap<>();
        for (Workload deployment : ServePacker.inPassOrder(deployments)) {
            state.whatIf.checkCancelled();
            WorkloadSubmission submission = requireNonNull(state.submissions.get(deployment.name()));
            submission.packedByServe = true;
            targets.put(submission, packer.targets(deployment, submission.pending()));
        }
        targets.forEach(this::place);
    }

    private void place(WorkloadSubmission submission, List<ServePacker.Target> targets) {
        if (submission.pending() > 0) {
            state.whatIf.checkCancelled();
            submission.place(state.placers, targets);
        }
    }
}
