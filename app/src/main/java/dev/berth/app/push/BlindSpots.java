package dev.berth.app.push;

import dev.berth.app.live.Reading;
import dev.berth.engine.plan.Outcome;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.Status;
import dev.berth.engine.source.Lists;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.ServeDeployment;
import dev.berth.engine.workload.Workload;
import java.util.List;

/** Which gaps of a reading could change what a push or an undo does. */
final class BlindSpots {
    private BlindSpots() {}

    /** @param wanted the workloads of the user's files, pushed or not */
    static List<Reading.Gap> of(Reading reading, List<Workload> wanted, List<Change> changes, Plan plan) {
        List<Outcome> drafts =
                Lists.filter(plan.outcomes(), outcome -> !outcome.workload().live());
        boolean serves = wanted.stream().anyMatch(workload -> workload.spec() instanceof ServeDeployment);
        boolean requests =
                drafts.stream().anyMatch(outcome -> outcome.workload().demand() instanceof Demand.Floor);
        // What is free comes from Ray's usage, not from its lists of work, and pending work has passed that room by.
        boolean lacksRoom = drafts.stream().anyMatch(outcome -> outcome.status() != Status.PLACED);
        boolean narrows = changes.stream().anyMatch(BlindSpots::narrowsAGroup);
        return Lists.filter(reading.gaps(), gap -> switch (gap) {
            case NODES -> serves || narrows || !drafts.isEmpty();
            case USAGE -> lacksRoom;
            case STATUS -> lacksRoom || narrows || requests;
            case SERVE -> serves;
            case PENDING -> lacksRoom || narrows;
        });
    }

    /** Whether pending work may lose the nodes that it waits for. */
    private static boolean narrowsAGroup(Change change) {
        return change.target() instanceof Target.WorkerGroup
                && change.after().propertyStream().anyMatch(field -> switch (field.getKey()) {
                    case "/minReplicas" -> false;
                    case "/maxReplicas" ->
                        field.getValue().asInt()
                                < change.before().path(field.getKey()).asInt(Integer.MAX_VALUE);
                    default -> true;
                });
    }
}
