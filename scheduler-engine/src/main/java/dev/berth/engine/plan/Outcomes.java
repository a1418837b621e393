package dev.berth.engine.plan;

import static java.util.Objects.requireNonNull;

import dev.berth.engine.autoscale.Autoscaler;
import dev.berth.engine.autoscale.Backlog;
import dev.berth.engine.autoscale.Provider;
import dev.berth.engine.placement.Trace;
import dev.berth.engine.release.Uses;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.Workload;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gives each workload its status, once the cluster has settled. */
final class Outcomes {
    private final Scenario scenario;
    private final Placers placers;
    private final Function<Demand, Optional<Unseen>> unseen;
    private final Map<Submission, Status> statuses = new HashMap<>();
    private @Nullable Placers emptied;

    Outcomes(Scenario scenario, Placers placers) {
        this.scenario = scenario;
        this.placers = placers;
        unseen = Unseen.in(scenario.cluster());
    }

    /** Whether the nodes, as they are now, meet a {@code request_resources}. */
    boolean meets(Workload floor) {
        Backlog backlog = new Backlog(scenario);
        backlog.addWhole(floor.name(), floor.demand());
        return Autoscaler.wantedWithoutLimits(scenario.cluster(), placers.fleet(), backlog, Provider.NOTHING)
                .isPresent();
    }

    Outcome ofFloor(Workload floor, boolean metAtOnce) {
        boolean refused = Uses.isRefused(scenario.rules(), floor);
        Status status = refused
                ? Status.INFEASIBLE
                : metAtOnce ? Status.PLACED : meets(floor) ? Status.SCALE_UP : Status.INFEASIBLE;
        Unseen room = status == Status.INFEASIBLE && !refused
                ? unseen.apply(floor.demand()).orElse(null)
                : null;
        return new Outcome(
                floor,
                room == null ? status : Status.WAITING,
                new Units(0),
                new Trace(),
                new Trace(),
                false,
                room,
                false,
                backlog -> backlog.addWhole(floor.name(), floor.demand()));
    }

    Outcome of(Submission submission) {
        Trace emptyTrace = new Trace();
        boolean refused = Uses.isRefused(scenario.rules(), submission.workload);
        Status status = refused ? Status.INFEASIBLE : status(submission, emptyTrace);
        boolean stranded = submission.strandsActor(placers.fleet());
        Unseen room = status == Status.INFEASIBLE && !refused && !(submission instanceof InsideSubmission)
                ? unseen.apply(submission.workload.demand()).orElse(null)
                : null;
        status = stranded ? Status.INFEASIBLE : room == null ? status : Status.WAITING;
        statuses.put(submission, status);
        return new Outcome(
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

    private Status status(Submission submission, Trace emptyTrace) {
        int running = scenario.cluster().nodes().size();
        Units units = submission.units();
        Status group = submission instanceof InsideSubmission inside
                ? requireNonNull(statuses.get(inside.group()))
                : Status.PLACED;
        if (!group.runs()) {
            return group;
        }
        if (!submission.runs()) {
            emptied = emptied == null ? new Placers(placers.fleet().emptied(), placers.chance()) : emptied;
            return submission.fitsAlone(emptied, emptyTrace) ? Status.WAITING : Status.INFEASIBLE;
        }
        boolean startsAtOnce = (submission.start != Units.NOWHERE && submission.start < running)
                || (submission.workload.demand().queue()
                        && units.size() > 0
                        && !submission.passes()
                        && units.count(unit ->
                                        unit < submission.workload.bundles().size() && units.node(unit) >= running)
                                == 0);
        boolean waitsForLaunch = submission.start >= running || units.count(unit -> units.node(unit) >= running) > 0;
        return group == Status.SCALE_UP || (waitsForLaunch && !startsAtOnce) ? Status.SCALE_UP : Status.PLACED;
    }
}
