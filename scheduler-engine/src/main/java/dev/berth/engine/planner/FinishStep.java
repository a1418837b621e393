package dev.berth.engine.planner;

import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.Workload;
import org.jspecify.annotations.Nullable;

/** Ends the work that is over before a later workload is submitted, and frees what it held. */
final class FinishStep {
    private final ClusterState state;

    FinishStep(ClusterState state) {
        this.state = state;
    }

    /**
     * Ends the queued tasks that run, and the work that lasts until {@code next} is submitted. If some tasks cannot start beside
     * that work, the program waits for them for ever, so the work does not end.
     */
    void finishBefore(Workload next) {
        boolean tasksStarve = state.active.stream().anyMatch(this::isStarving);
        for (WorkloadPlacementState submission : state.active) {
            boolean endsHere = !tasksStarve && next.name().equals(submission.workload.until());
            if (submission.runs() && (submission.isQueuedTasks() || endsHere)) {
                submission.end(state.fleet);
            }
        }
        state.active.removeIf(submission -> submission.ended);
        state.resourceRequests.removeIf(request -> hasEnded(state.submissions.get(request.name())));
    }

    /** Whether these are tasks that would run if other work made room. */
    private boolean isStarving(WorkloadPlacementState submission) {
        if (!submission.isQueuedTasks() || submission.runs()) {
            return false;
        }
        Bundle stuck = submission.trace.unplacedBundle();
        return submission instanceof WorkInsideGroupState
                || (stuck != null && !state.fleet.feasible(stuck).isEmpty());
    }

    private static boolean hasEnded(@Nullable WorkloadPlacementState submission) {
        return submission != null && submission.ended;
    }
}
