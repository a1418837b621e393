package dev.berth.engine.plan;

import dev.berth.engine.autoscale.PendingDemand;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.placement.PlacementTrace;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What the plan did with one workload.
 *
 * @param trace what the scheduler recorded on the real fleet
 * @param traceOnEmptyCluster what it recorded when it tried again on emptied nodes; blank if the workload runs
 * @param strandsActor a Serve replica's group is reserved where its own actor may not run
 * @param unseen why a workload that fits nothing in sight may run all the same
 * @param ended it has run, and given back what it held, before the last workload came
 * @param pending the demand that is still reported to the autoscaler
 */
public record WorkloadOutcome(
        Workload workload,
        WorkloadStatus status,
        UnitPlacements units,
        PlacementTrace trace,
        PlacementTrace traceOnEmptyCluster,
        boolean strandsActor,
        @Nullable CapacityInputsMayOmit unseen,
        boolean ended,
        Consumer<PendingDemand> pending) {
    public String name() {
        return workload.name();
    }

    /** Returns the placed units against all units, such as {@code 3/4}; empty for a {@code request_resources}. */
    public String tally() {
        return workload.demand() instanceof Demand.ClusterResourceConstraint ? "" : units.placed() + "/" + units.size();
    }

    /** What a unit holds on its node. */
    public Resources held(int unit) {
        return workload.demand().held(unit - firstOfGroup(unit), units.fallback(unit));
    }

    /** Returns the range of units that each of the workload's placement groups has. It is empty for work without groups. */
    public List<Span> groups() {
        List<Span> groups = new ArrayList<>();
        if (workload.demand() instanceof Demand.PlacementGroups placementGroups) {
            int first = 0;
            while (first < units.size()) {
                int end = first
                        + placementGroups
                                .choices()
                                .get(units.fallback(first))
                                .bundles()
                                .size();
                groups.add(new Span(first, end));
                first = end;
            }
        } else if (workload.demand() instanceof Demand.Slices) {
            groups.add(new Span(0, units.size()));
        }
        return groups;
    }

    /** Units from {@code first} up to, not including, {@code end}. */
    public record Span(int first, int end) {
        public IntStream units() {
            return IntStream.range(first, end);
        }
    }

    private int firstOfGroup(int unit) {
        if (!(workload.demand() instanceof Demand.PlacementGroups placementGroups)
                || placementGroups.choices().size() == 1) {
            return 0;
        }
        // Groups that use the same fallback have the same size, so the start of that run of groups serves as well as
        // the start of this one.
        int first = unit;
        while (first > 0 && units.fallback(first - 1) == units.fallback(unit)) {
            first--;
        }
        return first;
    }

    public WorkloadOutcome withStatus(WorkloadStatus other) {
        return new WorkloadOutcome(
                workload, other, units, trace, traceOnEmptyCluster, strandsActor, unseen, ended, pending);
    }
}
