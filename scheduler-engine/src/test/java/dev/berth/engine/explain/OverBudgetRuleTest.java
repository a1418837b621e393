package dev.berth.engine.explain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.engine.Scenarios;
import org.junit.jupiter.api.Test;

class OverBudgetRuleTest {
    private static final String TWO_HOSTS =
            "cluster: {node_types: {cpu: {resources: {CPU: 4}, min_workers: 2, max_workers: 2}}}\n";
    private static final String PRICES = "prices: [{node_type: cpu, per_hour: 3}]";

    @Test
    void matchesOnlyAboveTheBudget() {
        PlanAnalysis analysis = Scenarios.analyse(TWO_HOSTS + PRICES);
        assertThat(new OverBudgetRule(6).match(analysis)).isEmpty();
        assertThat(new OverBudgetRule(5.99).match(analysis)).singleElement().satisfies(finding -> {
            assertThat(finding.isError()).isTrue();
            assertThat(finding.message()).contains("costs 6.00 an hour, against a budget of 5.99");
        });
    }

    @Test
    void refusesABudgetWithoutPrices() {
        assertThatThrownBy(() -> new OverBudgetRule(6).match(Scenarios.analyse(TWO_HOSTS)))
                .hasMessageContaining("needs prices");
    }
}
