package dev.berth.engine.explain;

import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.input.InputException;
import dev.berth.engine.origin.Origin;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanCost;
import dev.berth.engine.text.Location;
import dev.berth.engine.workload.Scenario;
import java.util.List;
import java.util.Optional;

/** Reports a plan that costs more by the hour than the user allows. */
public final class OverBudgetRule {
    private OverBudgetRule() {}

    public static Optional<Finding> check(Plan plan, Scenario scenario, double budget) {
        PlanCost cost = PlanCost.of(plan)
                .filter(known -> budget >= 0)
                .orElseThrow(() -> new InputException(
                        "--budget", "A budget is 0 or more, and needs prices: add `prices`, or --prices."));
        if (cost.perHour() <= budget && cost.unpriced().isEmpty()) {
            return Optional.empty();
        }
        Origin limits = scenario.cluster().written().scaling();
        return Optional.of(new Finding(
                RuleId.OVER_BUDGET,
                cost.perHour() > budget ? Severity.ERROR : Severity.WARNING,
                null,
                "",
                "This plan costs " + cost.phrase() + ", against a budget of " + PlanCost.format(budget)
                        + ". `berth size` looks for cheaper limits.",
                limits == null ? Location.startOf("--budget") : limits.location(),
                List.of()));
    }
}
