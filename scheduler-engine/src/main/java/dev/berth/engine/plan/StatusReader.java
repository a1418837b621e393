package dev.berth.engine.plan;

import static java.util.Objects.requireNonNull;

import dev.berth.engine.autoscale.Autoscaler;
import dev.berth.engine.autoscale.LaunchableTypes;
import dev.berth.engine.autoscale.PendingDemand;
import dev.berth.engine.compatibility.FeatureUses;
import dev.berth.engine.placement.PlacementTrace;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.Workload;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gives each workload its status, once the cluster has settled. */
final class StatusReader {
    private final Scenario scenario;
    private final CorePlacers placers;
    private final Function<Demand, Optional<UnseenRoom>> unseen;
    private final Map<WorkloadSubmission, WorkloadStatus> statuses = new HashMap<>();
    private @Nullable CorePlacers emptied;

    StatusReader(Scenario scenario, CorePlacers placers) {
        this.scenario = scenario;
        this.placers = placers;
        unseen = UnseenRoom.in(scenario.cluster());
    }

    /** Whether the nodes, as they are now, meet a {@code request_resources}. */
    boolean meets(Workload floor) {
        PendingDemand backlog = new PendingDemand(scenario);
        backlog.addWhole(floor.name(), floor.demand());
        return Autoscaler.wantedWithoutLimits(scenario.cluster(), placers.fleet(), backlog, LaunchableTypes.NOTHING)
                .isPresent();
    }

    WorkloadOutcome ofConstraint(Workload floor, boolean metAtOnce) {
        boolean refused = FeatureUses.isRefused(scenario.rules(), floor);
        WorkloadStatus status = refused
                ? WorkloadStatus.INFEASIBLE
                : metAtOnce
                        ? WorkloadStatus.PLACED
                        : meets(floor) ? WorkloadStatus.SCALE_UP : WorkloadStatus.INFEASIBLE;
        UnseenRoom room = status == WorkloadStatus.INFEASIBLE && !refused
                ? unseen.apply(floor.demand()).orElse(null)
                : null;
        return new WorkloadOutcome(
                floor,
                room == null ? status : WorkloadStatus.WAITING,
                new UnitPlacements(0),
                new PlacementTrace(),
                new PlacementTrace(),
                false,
                room,
                false,
                backlog -> backlog.addWhole(floor.name(), floor.demand()));
    }

    WorkloadOutcome of(WorkloadSubmission submission) {
        PlacementTrace emptyTrace = new PlacementTrace();
        boolean refused = FeatureUses.isRefused(scenario.rules(), submission.workload);
        WorkloadStatus status = refused ? WorkloadStatus.INFEASIBLE : status(submission, emptyTrace);
        boolean stranded = submission.strandsActor(placers.fleet());
        UnseenRoom room = status == WorkloadStatus.INFEASIBLE && !refused && !(submission instanceof InsideSubmission)
                ? unseen.apply(submission.workload.demand()).orElse(null)
                : null;
        status = stranded ? WorkloadStatus.INFEASIBLE : room == null ? status : WorkloadStatus.WAITING;
        statuses.put(submission, status);
        return new WorkloadOutcome(
                submission.planned(),
                status,
                submission.units(),
                submission.trace,
                emptyTrace,
                stranded,
                room,
                submission.ended,
                submission::report);
    }

    private WorkloadStatus status(WorkloadSubmission submission, PlacementTrace emptyTrace) {
        int running = scenario.cluster().nodes().size();
        UnitPlacements units = submission.units();
        WorkloadStatus group = submission instanceof InsideSubmission inside
                ? requireNonNull(statuses.get(inside.group()))
                : WorkloadStatus.PLACED;
        if (!group.runs()) {
            return group;
        }
        if (!submission.runs()) {
            emptied = emptied == null ? new CorePlacers(placers.fleet().emptied(), placers.tieBreaker()) : emptied;
            return submission.fitsAlone(emptied, emptyTrace) ? WorkloadStatus.WAITING : WorkloadStatus.INFEASIBLE;
        }
        boolean startsAtOnce = (submission.start != UnitPlacements.NOWHERE && submission.start < running)
                || (submission.workload.demand().queue()
                        && units.size() > 0
                        && !submission.passes()
                        && units.count(unit ->
                                        unit < submission.workload.bundles().size() && units.node(unit) >= running)
                                == 0);
        boolean waitsForLaunch = submission.start >= running || units.count(unit -> units.node(unit) >= running) > 0;
        return group == WorkloadStatus.SCALE_UP || (waitsForLaunch && !startsAtOnce)
                ? WorkloadStatus.SCALE_UP
                : WorkloadStatus.PLACED;
    }
}
