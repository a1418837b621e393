package dev.berth.engine.explain;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.compatibility.DemandByRelease;
import dev.berth.engine.explain.evidence.PlanEvidence;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.input.InputException;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.planner.Planner;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.plan.WorkloadStatus;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.Workload;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Plans again with the other arrival, and notes whose status changes. */
final class OrderDependent {
    /** Scenario size times turns, each of which takes a round of the autoscaler. */
    private static final int EFFORT = 50_000;

    private final PlanEvidence evidence;
    private final boolean inTurn;
    private final boolean matters;
    private final @Nullable Plan other;

    OrderDependent(Scenario scenario, PlanEvidence evidence) {
        this.evidence = evidence;
        inTurn = scenario.settings().inTurn();
        long drafts = scenario.workloads().stream().filter(each -> !each.live()).count();
        // The order decides only what is launched, and who takes it.
        matters = drafts > 0
                && scenario.workloads().size() > 1
                && (!evidence.plan.launch().isEmpty()
                        || (evidence.scales()
                                && scenario.workloads().stream()
                                        .anyMatch(each -> each.demand() instanceof Demand.ClusterResourceConstraint)));
        other = matters && (inTurn || scenario.size() * drafts <= EFFORT)
                ? plan(scenario, evidence.plan.options())
                : null;
    }

    private static @Nullable Plan plan(Scenario scenario, WhatIf options) {
        try {
            return Planner.plan(scenario.inOtherArrival(), options);
        } catch (InputException pastALimit) {
            return null;
        }
    }

    /** Work that runs either way is left alone: in turn, it may only find a node that was launched for an earlier one. */
    private Optional<WorkloadStatus> otherStatus(WorkloadOutcome outcome) {
        return Optional.ofNullable(other)
                .filter(plan -> !isReplaced(outcome.workload()))
                .flatMap(plan -> plan.outcome(outcome.name()))
                .map(WorkloadOutcome::status)
                .filter(status -> status != outcome.status()
                        && !(status.runs() && outcome.status().runs()));
    }

    /** A request that a later one replaces is lost in either order. */
    private boolean isReplaced(Workload workload) {
        Scenario scenario = evidence.plan.scenario();
        return workload.demand() instanceof Demand.ClusterResourceConstraint
                && scenario.workloads().stream()
                        .dropWhile(each -> !each.name().equals(workload.name()))
                        .skip(1)
                        .anyMatch(later ->
                                DemandByRelease.request(scenario.rules(), later).isPresent());
    }

    Optional<Finding> find(WorkloadOutcome outcome) {
        return otherStatus(outcome).map(status -> {
            WorkloadStatus together = inTurn ? status : outcome.status();
            WorkloadStatus oneByOne = inTurn ? outcome.status() : status;
            String cure = together.runs()
                    ? "Submit it before the others or together with them, or raise the limits."
                    : oneByOne.runs()
                            ? "Let each workload start before you submit the next, or raise the limits."
                            : "Neither order runs it: add room.";
            return RuleId.ORDER_DEPENDENT.warning(
                    outcome.workload().place(),
                    code(outcome.name()) + " is " + code(together.id()) + " when the workloads arrive together, and "
                            + code(oneByOne.id())
                            + " when they arrive in turn, because other nodes launch or other work takes them. "
                            + cure);
        });
    }

    Optional<String> doubt(WorkloadOutcome outcome) {
        String arrival = inTurn ? "together" : "in turn";
        if (matters
                && other == null
                && outcome.status() != WorkloadStatus.PLACED
                && evidence.viableChoice(outcome.workload()).isPresent()) {
            return Optional.of("the scenario is too large to try with its workloads arriving " + arrival);
        }
        return otherStatus(outcome).map(status -> "if the workloads arrive " + arrival + ", it is " + status.id());
    }
}
