package dev.berth.engine.planner;

import dev.berth.engine.autoscale.PendingDemand;
import dev.berth.engine.placement.Fleet;
import dev.berth.engine.placement.ServePackScheduler;
import dev.berth.engine.plan.UnitPlacements;
import dev.berth.engine.workload.TrainRun;
import dev.berth.engine.workload.Workload;
import java.util.List;

/** An elastic Train run: as many workers as fit, from its lower bound up. It asks the autoscaler for its upper bound. */
final class ElasticTrainPlacementState extends WorkloadPlacementState {
    private final TrainRun train;
    private final int most;
    private WorkloadPlacementState current;

    ElasticTrainPlacementState(Workload workload, TrainRun train, int most, Fleet fleet) {
        super(workload);
        this.train = train;
        this.most = most;
        current = sized(train.workers(), fleet);
    }

    private WorkloadPlacementState sized(int workers, Fleet fleet) {
        return of(workload.withSpec(train.withFixedWorkers(workers)), fleet, name -> this);
    }

    @Override
    Workload plannedWorkload() {
        return workload.withDemand(current.workload.demand());
    }

    @Override
    int pending() {
        return most - units().placed();
    }

    @Override
    UnitPlacements units() {
        return current.units();
    }

    /** Train creates the placement group only once there is room, so the autoscaler sees only its {@code request_resources}. */
    @Override
    void reportDemand(PendingDemand autoscalerDemand) {
        autoscalerDemand.addRequestOf(workload);
    }

    @Override
    void end(Fleet fleet) {
        ended = true;
        current.end(fleet);
    }

    @Override
    void place(RayCoreSchedulers placers, List<ServePackScheduler.Target> targets) {
        Fleet fleet = placers.fleet();
        int had = units().placed();
        if (had > 0) {
            current.end(fleet);
        }
        int fitting = train.workers() / train.step() - 1;
        int tooMany = most / train.step() + 1;
        while (tooMany - fitting > 1) {
            int middle = (fitting + tooMany) / 2;
            if (sized(middle * train.step(), fleet).fitsAlone(placers, trace)) {
                fitting = middle;
            } else {
                tooMany = middle;
            }
        }
        current = sized(Math.max(train.workers(), fitting * train.step()), fleet);
        if (fitting * train.step() >= train.workers()) {
            current.place(placers, List.of());
            trace.copyFrom(current.trace);
            firstStartNode =
                    had > 0 ? firstStartNode : units().distinctNodes().max().orElse(UnitPlacements.NOWHERE);
        }
    }
}
