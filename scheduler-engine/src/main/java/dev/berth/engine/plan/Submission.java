package dev.berth.engine.plan;

import dev.berth.engine.autoscale.Backlog;
import dev.berth.engine.placement.Fleet;
import dev.berth.engine.placement.ServePacker;
import dev.berth.engine.placement.Trace;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Workload;
import java.util.List;

/** A workload on its way through the plan: what is placed so far, and what is still pending. */
abstract class Submission {
    final Workload workload;
    final Trace trace = new Trace();
    /** Under Serve's pack scheduling, a replica without a target goes to core with the default policy. */
    boolean packed;

    Submission(Workload workload) {
        this.workload = workload;
    }

    /** Starts with the units that already run. */
    static Submission of(Workload workload, Fleet fleet) {
        if (workload.demand() instanceof Demand.Singles singles) {
            return new SinglesSubmission(workload, singles, fleet);
        }
        if (workload.demand() instanceof Demand.Gangs gangs) {
            return new GangSubmission(workload, gangs, fleet);
        }
        return new SliceSubmission(workload, (Demand.Slices) workload.demand(), fleet);
    }

    /** The tasks, actors, groups or steps still to place. It falls with every step forward. */
    abstract int pending();

    /** @param targets the nodes that Serve prefers for the first of the pending replicas */
    abstract void place(Placers placers, List<ServePacker.Target> targets);

    abstract void report(Backlog backlog);

    abstract Units units();

    /** The same workload with nothing running, and only as much of it as must fit at once. */
    Workload afresh() {
        return workload.runningOn(List.of());
    }

    /** Whether a group is reserved that the replica's own actor cannot enter. */
    boolean strandsActor(Fleet fleet) {
        return false;
    }

    /** The node where a unit already runs. */
    final int runningNode(int unit, Fleet fleet) {
        return unit < workload.runningOn().size()
                ? fleet.number(workload.runningOn().get(unit))
                : Units.NOWHERE;
    }
}
