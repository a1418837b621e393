package dev.berth.engine.explain;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.placement.TieBreaker;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.planner.Planner;
import dev.berth.engine.plan.SpeculativeTask;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.plan.WorkloadStatus;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Scenario;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;

/** Plans again with Ray's chance choices falling otherwise, and notes what changes. */
final class TieDependent {
    /** Scenario size times plans; a large scenario gets one other plan. */
    private static final int EFFORT = 4000;

    private static final int MOST_PLANS = 12;

    private final Map<String, WorkloadStatus> otherStatus = new HashMap<>();
    private final Map<String, Set<String>> otherSlices = new HashMap<>();

    /** The other plans, on offer to a spare thread. */
    static List<SpeculativeTask<Plan>> begin(Scenario scenario, Plan plan) {
        boolean placesNothing = plan.options().without().isEmpty()
                && plan.terminated().isEmpty()
                && scenario.workloads().stream().allMatch(each -> each.live() && !each.isPending());
        long plans = placesNothing
                        || scenario.workloads().isEmpty()
                        || (plan.fleet().size() < 2
                                && scenario.workloads().stream()
                                        .noneMatch(each -> each.demand() instanceof Demand.Inside))
                ? 0
                : Math.max(1, Math.min(MOST_PLANS, EFFORT / Math.max(1, scenario.size())));
        // Last-in-order is the sharpest single test of a small cluster, and unlike anything that Ray would do on a
        // large one.
        int firstSeed = plans > 1 ? TieBreaker.LAST : TieBreaker.LAST + 1;
        return IntStream.range(firstSeed, firstSeed + (int) plans)
                .mapToObj(seed -> new SpeculativeTask<>(() -> Planner.plan(scenario, plan.options(), seed))
                        .offerTo(plan.options().spare()))
                .toList();
    }

    TieDependent(Plan plan, List<Plan> others) {
        for (Plan other : others) {
            for (WorkloadOutcome outcome : plan.outcomes()) {
                WorkloadOutcome then = other.outcome(outcome.name()).orElseThrow();
                if (then.status() != outcome.status()) {
                    otherStatus.merge(outcome.name(), then.status(), (a, b) -> a.compareTo(b) > 0 ? a : b);
                } else if (!otherSlices.containsKey(outcome.name())
                        && !other.slicesOf(then).equals(plan.slicesOf(outcome))) {
                    otherSlices.put(outcome.name(), other.slicesOf(then));
                }
            }
        }
    }

    Map<String, WorkloadStatus> worst(Plan plan) {
        Map<String, WorkloadStatus> worst = new HashMap<>(otherStatus);
        plan.outcomes()
                .forEach(outcome ->
                        worst.merge(outcome.name(), outcome.status(), BinaryOperator.maxBy(Comparator.naturalOrder())));
        return worst;
    }

    Optional<Finding> find(WorkloadOutcome outcome) {
        return Optional.ofNullable(otherStatus.get(outcome.name()))
                .map(other -> RuleId.TIE_DEPENDENT
                        .warning(
                                outcome.workload().place(),
                                code(outcome.name()) + " is "
                                        + code(outcome.status().id()) + " in this plan, but " + code(other.id())
                                        + " when Ray breaks a tie between equal nodes another way, which it does by chance.")
                        .summarisedAs(FindingSummary.of("Its status depends on a tie that Ray breaks by chance")
                                .fact("This plan", code(outcome.status().id()))
                                .fact("Otherwise", code(other.id())))
                        .adding("Tighten the selectors that compete for its nodes, or add room."));
    }

    Optional<String> doubt(WorkloadOutcome outcome) {
        WorkloadStatus other = otherStatus.get(outcome.name());
        if (other != null) {
            return Optional.of("if Ray breaks a tie another way, it is " + other.id());
        }
        return Optional.ofNullable(otherSlices.get(outcome.name()))
                .map(slices -> "if Ray breaks a tie another way, it lands on "
                        + (slices.isEmpty() ? "no slice" : Words.list(slices, 3)));
    }
}
