package dev.berth.engine.plan;

import dev.berth.engine.autoscale.Backlog;
import dev.berth.engine.placement.Amounts;
import dev.berth.engine.placement.Capacity;
import dev.berth.engine.placement.Fleet;
import dev.berth.engine.placement.ServePacker;
import dev.berth.engine.placement.Trace;
import dev.berth.engine.source.Lists;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Subslice;
import dev.berth.engine.workload.Train;
import dev.berth.engine.workload.Workload;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A workload on its way through the plan: what is placed so far, and what is still pending. */
abstract class Submission {
    final Workload workload;
    final Trace trace = new Trace();
    /** Under Serve's pack scheduling, a replica without a target goes to core with the default policy. */
    boolean packed;
    /** Whether it has given back what it held. */
    boolean ended;
    /** A node on which one of its queued units can start. */
    int start = Units.NOWHERE;

    private @Nullable List<Capacity> roomInside;

    Submission(Workload workload) {
        this.workload = workload;
    }

    /** Starts with the units that already run. */
    static Submission of(Workload workload, Fleet fleet, Function<String, Submission> others) {
        if (workload.demand() instanceof Demand.Inside inside) {
            return new InsideSubmission(workload, inside, others.apply(inside.group()), fleet);
        }
        if (workload.spec() instanceof Subslice part && workload.runningOn().isEmpty()) {
            return new SubsliceSubmission(workload, part);
        }
        if (workload.spec() instanceof Train train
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
    abstract void place(Placers placers, List<ServePacker.Target> targets);

    abstract void report(Backlog backlog);

    abstract Units units();

    /** The workload at the size that the plan gives it. */
    Workload planned() {
        return workload;
    }

    /** Whether it is tasks that queue, which end of themselves and so keep nothing else from running. */
    boolean passes() {
        return workload.demand().queue() && !(workload.demand() instanceof Demand.Gangs);
    }

    /** Notes whether one of its queued tasks could start now, and takes nothing. */
    void probe(Placers placers) {}

    final boolean runs() {
        return pending() == 0 || start != Units.NOWHERE || (workload.demand().queue() && units().placed() > 0);
    }

    /** Gives back what it holds. */
    void end(Fleet fleet) {
        ended = true;
        Units units = units();
        int first = 0;
        for (int unit = 0; unit < units.size(); unit++) {
            first = units.fallback(unit) == units.fallback(first) ? first : unit;
            if (units.node(unit) != Units.NOWHERE) {
                fleet.release(units.node(unit), workload.demand().held(unit - first, units.fallback(unit)));
            }
        }
    }

    /** Whether it would run on these emptied nodes, with what the scheduler records there. */
    boolean fitsAlone(Placers empty, Trace record) {
        int mark = empty.fleet().beginTrial();
        Submission again = of(afresh(), empty.fleet(), name -> this);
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
    final List<Capacity> roomInside(Fleet fleet) {
        if (roomInside == null) {
            roomInside = emptyBundles(fleet);
        }
        return roomInside;
    }

    /** Its bundles before any work enters them. A Serve replica's own actor is there from the start. */
    final List<Capacity> emptyBundles(Fleet fleet) {
        List<Capacity> bundles = Lists.map(workload.bundles(), fleet::emptyCapacity);
        if (workload.demand() instanceof Demand.Gangs gangs && gangs.actor() != null) {
            Amounts own = fleet.amounts(gangs.actor().resources());
            for (Capacity bundle : bundles) {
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
                : Units.NOWHERE;
    }
}
