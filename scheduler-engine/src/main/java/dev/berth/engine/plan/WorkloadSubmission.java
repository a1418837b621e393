package dev.berth.engine.plan;

import dev.berth.engine.autoscale.PendingDemand;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.placement.FixedPointAmounts;
import dev.berth.engine.placement.Fleet;
import dev.berth.engine.placement.NodeCapacity;
import dev.berth.engine.placement.PlacementTrace;
import dev.berth.engine.placement.ServePacker;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.SubsliceReservation;
import dev.berth.engine.workload.TrainRun;
import dev.berth.engine.workload.Workload;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A workload on its way through the plan: what is placed so far, and what is still pending. */
abstract class WorkloadSubmission {
    final Workload workload;
    final PlacementTrace trace = new PlacementTrace();
    /** Under Serve's pack scheduling, a replica without a target goes to core with the default policy. */
    boolean packed;
    /** Whether it has given back what it held. */
    boolean ended;
    /** A node on which one of its queued units can start. */
    int start = UnitPlacements.NOWHERE;

    private @Nullable List<NodeCapacity> roomInside;

    WorkloadSubmission(Workload workload) {
        this.workload = workload;
    }

    /** Starts with the units that already run. */
    static WorkloadSubmission of(Workload workload, Fleet fleet, Function<String, WorkloadSubmission> others) {
        if (workload.demand() instanceof Demand.Inside inside) {
            return new InsideSubmission(workload, inside, others.apply(inside.group()), fleet);
        }
        if (workload.spec() instanceof SubsliceReservation part
                && workload.runningOn().isEmpty()) {
            return new SubsliceSubmission(workload, part);
        }
        if (workload.spec() instanceof TrainRun train
                && train.mostWorkers() != null
                && workload.runningOn().isEmpty()) {
            return new ElasticSubmission(workload, train, train.mostWorkers(), fleet);
        }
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
    abstract void place(CorePlacers placers, List<ServePacker.Target> targets);

    abstract void report(PendingDemand backlog);

    abstract UnitPlacements units();

    /** The workload at the size that the plan gives it. */
    Workload planned() {
        return workload;
    }

    /** Whether it is tasks that queue, which end of themselves and so keep nothing else from running. */
    boolean passes() {
        return workload.demand().queue() && !(workload.demand() instanceof Demand.Gangs);
    }

    /** Notes whether one of its queued tasks could start now, and takes nothing. */
    void probe(CorePlacers placers) {}

    final boolean runs() {
        return pending() == 0
                || start != UnitPlacements.NOWHERE
                || (workload.demand().queue() && units().placed() > 0);
    }

    /** Gives back what it holds. */
    void end(Fleet fleet) {
        ended = true;
        UnitPlacements units = units();
        int first = 0;
        for (int unit = 0; unit < units.size(); unit++) {
            first = units.fallback(unit) == units.fallback(first) ? first : unit;
            if (units.node(unit) != UnitPlacements.NOWHERE) {
                fleet.release(units.node(unit), workload.demand().held(unit - first, units.fallback(unit)));
            }
        }
    }

    /** Whether it would run on these emptied nodes, with what the scheduler records there. */
    boolean fitsAlone(CorePlacers empty, PlacementTrace record) {
        int mark = empty.fleet().beginTrial();
        WorkloadSubmission again = of(afresh(), empty.fleet(), name -> this);
        again.place(empty, List.of());
        empty.fleet().undoTrial(mark);
        record.copy(again.trace);
        return again.runs();
    }

    /** The same workload with nothing running, and only as much of it as must fit at once. */
    Workload afresh() {
        return workload.runningOn(List.of());
    }

    /** Whether a group is reserved that the replica's own actor cannot enter. */
    boolean strandsActor(Fleet fleet) {
        return false;
    }

    /** What is left in each bundle of its first group, for the work inside it. */
    final List<NodeCapacity> roomInside(Fleet fleet) {
        if (roomInside == null) {
            roomInside = emptyBundles(fleet);
        }
        return roomInside;
    }

    /** Its bundles before any work enters them. A Serve replica's own actor is there from the start. */
    final List<NodeCapacity> emptyBundles(Fleet fleet) {
        List<NodeCapacity> bundles = Lists.map(workload.bundles(), fleet::emptyCapacity);
        if (workload.demand() instanceof Demand.Gangs gangs && gangs.actor() != null) {
            FixedPointAmounts own = fleet.amounts(gangs.actor().resources());
            for (NodeCapacity bundle : bundles) {
                if (bundle.tryTake(own)) {
                    break;
                }
            }
        }
        return bundles;
    }

    /** The node where a unit already runs. */
    final int runningNode(int unit, Fleet fleet) {
        return unit < workload.runningOn().size()
                ? fleet.number(workload.runningOn().get(unit))
                : UnitPlacements.NOWHERE;
    }
}
