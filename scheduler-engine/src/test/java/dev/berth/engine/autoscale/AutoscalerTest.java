package dev.berth.engine.autoscale;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.Scenarios;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.planner.Planner;
import dev.berth.engine.workload.Scenario;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AutoscalerTest {
    @ParameterizedTest(name = "{0} scenarios of up to {1} nodes, {2} workloads and {3} units each")
    @CsvSource({"400, 6, 8, 8", "30, 40, 60, 20", "4, 150, 200, 30"})
    void agreesWithThePlainOne(int scenarios, int nodes, int workloads, int count) {
        int launched = 0;
        for (int seed = 0; seed < scenarios; seed++) {
            Scenario scenario = Scenarios.read(Scenarios.demand(seed * 7919L + nodes, nodes, workloads, count));
            PlainAutoscaler plain = new PlainAutoscaler(scenario);
            ScalingDecision tuned = Planner.autoscale(scenario, WhatIf.NONE);
            assertThat(tuned.launch()).as("seed " + seed).isEqualTo(plain.launch);
            assertThat(tuned.infeasible()).as("seed " + seed).containsExactlyInAnyOrderElementsOf(plain.infeasible);
            launched += plain.launch.values().stream().mapToInt(hosts -> hosts).sum();
        }
        assertThat(launched).isGreaterThan(300);
    }
}
