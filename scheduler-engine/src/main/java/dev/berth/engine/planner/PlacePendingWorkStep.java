package dev.berth.engine.planner;

import static java.util.Objects.requireNonNull;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.placement.ServePackScheduler;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.ServeDeployment;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Places pending work on the nodes that run, as Ray's core and Serve's controller do. */
final class PlacePendingWorkStep {
    private final SimulatedClusterState state;

    PlacePendingWorkStep(SimulatedClusterState state) {
        this.state = state;
    }

    /**
     * Places actors and groups before queued tasks, because tasks finish and free their resources. Returns whether
     * anything was placed.
     */
    boolean placePending() {
        long before = state.pendingUnits();
        List<WorkloadPlacementState> lasting =
                new ArrayList<>(Lists.filter(state.active, submission -> !submission.isQueuedTasks()));
        if (state.placers.tieBreaker().races()) {
            state.placers.tieBreaker().shuffle(lasting);
            // Work inside a group can start only after its group, and competes with nothing outside it.
            lasting.sort(Comparator.comparing(
                    submission -> submission.workload.demand() instanceof Demand.InPlacementGroup));
        }
        lasting.forEach(submission -> place(submission, List.of()));
        List<WorkloadPlacementState> queued = Lists.filter(state.active, WorkloadPlacementState::isQueuedTasks);
        queued.forEach(submission -> submission.probeForStart(state.placers));
        queued.forEach(submission -> place(submission, List.of()));
        return state.pendingUnits() < before;
    }

    /** Places work that has just arrived. Under Serve's pack scheduling, all deployments are placed in one pass. */
    void placeArrivals(List<WorkloadPlacementState> arrivals) {
        List<Workload> deployments = state.active.stream()
                .map(submission -> submission.workload)
                .filter(workload -> workload.spec() instanceof ServeDeployment)
                .toList();
        boolean servePacks = !deployments.isEmpty() && state.scenario.packsServe();
        boolean packed = false;
        for (WorkloadPlacementState submission : arrivals) {
            Optional<Resources> shortage =
                    LibraryFreeResourcePrecheck.shortage(submission.workload, state.scenario.cluster(), state.fleet);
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
        ServePackScheduler packer =
                new ServePackScheduler(state.fleet, state.placers.tieBreaker(), state.scenario.release(), deployments);
        Map<WorkloadPlacementState, List<ServePackScheduler.Target>> targets = new LinkedHashMap<>();
        for (Workload deployment : packer.inPassOrder(deployments)) {
            state.whatIf.checkCancelled();
            WorkloadPlacementState submission = requireNonNull(state.submissions.get(deployment.name()));
            submission.packedByServe = true;
            targets.put(submission, packer.targets(deployment, submission.pending()));
        }
        targets.forEach(this::place);
    }

    private void place(WorkloadPlacementState submission, List<ServePackScheduler.Target> targets) {
        if (submission.pending() > 0) {
            state.whatIf.checkCancelled();
            submission.place(state.placers, targets);
        }
    }
}
