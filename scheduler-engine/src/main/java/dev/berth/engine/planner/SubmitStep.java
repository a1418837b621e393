package dev.berth.engine.planner;

import dev.berth.engine.compatibility.ReleaseSpecificDemandRewriter;
import dev.berth.engine.compatibility.UsedRayFeatureFinder;
import dev.berth.engine.release.RayRelease;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.List;

/** Hands workloads to the cluster. It places nothing. */
final class SubmitStep {
    private final ClusterState state;

    SubmitStep(ClusterState state) {
        this.state = state;
    }

    /**
     * Returns the submissions of the workloads that the cluster's release of Ray accepts. Queued tasks are among them, but are
     * not made active yet.
     */
    List<WorkloadPlacementState> submit(List<Workload> workloads) {
        RayRelease release = state.scenario.release();
        List<WorkloadPlacementState> accepted = new ArrayList<>();
        for (Workload workload : workloads) {
            if (UsedRayFeatureFinder.isRefused(release, workload)) {
                continue;
            }
            ReleaseSpecificDemandRewriter.request(release, workload)
                    .ifPresent(request -> state.resourceRequests.add(workload.withDemand(request)));
            WorkloadPlacementState submission = state.submissions.get(workload.name());
            if (submission != null) {
                accepted.add(submission);
                if (!submission.isQueuedTasks()) {
                    state.active.add(submission);
                }
            }
        }
        return accepted;
    }
}
