package dev.berth.app.push;

import dev.berth.app.live.ClusterReading;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.plan.WorkloadStatus;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.ServeDeployment;
import dev.berth.engine.workload.Workload;
import java.util.List;

/** Which gaps of a reading could change what a push or an undo does. */
final class RelevantReadingGaps {
    private RelevantReadingGaps() {}

    /** @param wanted the workloads of the user's files, pushed or not */
    static List<ClusterReading.Gap> of(
            ClusterReading reading, List<Workload> wanted, List<ClusterChange> changes, Plan plan) {
        List<WorkloadOutcome> drafts =
                Lists.filter(plan.outcomes(), outcome -> !outcome.workload().live());
        boolean serves = wanted.stream().anyMatch(workload -> workload.spec() instanceof ServeDeployment);
        boolean requests = drafts.stream()
                .anyMatch(outcome -> outcome.workload().demand() instanceof Demand.ClusterResourceConstraint);
        // What is free comes from Ray's usage, not from its lists of work, and pending work has passed that room by.
        boolean lacksRoom = drafts.stream().anyMatch(outcome -> outcome.status() != WorkloadStatus.PLACED);
        boolean narrows = changes.stream().anyMatch(RelevantReadingGaps::restrictsWorkerGroup);
        return Lists.filter(reading.gaps(), gap -> switch (gap) {
            case NODES -> serves || narrows || !drafts.isEmpty();
            case USAGE -> lacksRoom;
            case STATUS -> lacksRoom || narrows || requests;
            case SERVE -> serves;
            case PENDING -> lacksRoom || narrows;
        });
    }

    /** Whether pending work may lose the nodes that it waits for. */
    private static boolean restrictsWorkerGroup(ClusterChange change) {
        return change.target() instanceof ChangeTarget.WorkerGroup
                && change.after().propertyStream().anyMatch(field -> switch (field.getKey()) {
                    case "/minReplicas" -> false;
                    case "/maxReplicas" ->
                        field.getValue().asInt()
                                < change.before().path(field.getKey()).asInt(Integer.MAX_VALUE);
                    default -> true;
                });
    }
}
