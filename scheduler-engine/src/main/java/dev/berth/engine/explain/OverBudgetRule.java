package dev.berth.engine.explain;

import dev.berth.engine.explain.rule.Rule;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.input.InputException;
import dev.berth.engine.origin.Origin;
import dev.berth.engine.plan.PlanCost;
import dev.berth.engine.text.Location;
import java.util.List;

/** Reports a plan that costs more by the hour than the user allows. */
public final class OverBudgetRule extends Rule<PlanAnalysis> {
    private final double budget;

    public OverBudgetRule(double hourlyBudget) {
        super(RuleId.OVER_BUDGET, Severity.ERROR);
        budget = hourlyBudget;
    }

    /** Throws {@link InputException} if the inputs have no prices. A plan within the budget that has unpriced hosts gets a warning. */
    @Override
    public List<Finding> match(PlanAnalysis analysis) {
        PlanCost cost = PlanCost.of(analysis.plan())
                .filter(known -> budget >= 0)
                .orElseThrow(() -> new InputException(
                        "--budget", "A budget is 0 or more, and needs prices: add `prices`, or --prices."));
        if (cost.perHour() <= budget && cost.unpriced().isEmpty()) {
            return List.of();
        }
        Origin limits = analysis.scenario().cluster().origins().scaling();
        return List.of(new Finding(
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
