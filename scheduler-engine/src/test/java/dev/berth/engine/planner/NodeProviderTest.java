package dev.berth.engine.planner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.Scenarios;
import dev.berth.engine.explain.PlanAnalysis;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.plan.WorkloadStatus;
import dev.berth.engine.provider.Instance;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What a plan shows when launches do not all succeed. */
class NodeProviderTest {
    private static final String FOUR_WORKERS = """
  cluster: {node_types: {gpu: {resources: {GPU: 1}, max_workers: 8}}}
  workloads: [{name: train, kind: actor, num_gpus: 1, num_cpus: 0, count: 4}]
  """;

    private static PlanAnalysis withQuota(int hosts, String scenario) {
        return PlanAnalysis.of(Scenarios.read(scenario), WhatIf.NONE.withNodeProvider(new QuotaProvider(hosts)));
    }

    @Test
    void twoOfFourReplicasStartAndTheOthersArePendingWithTheReason() {
        PlanAnalysis analysis = withQuota(2, FOUR_WORKERS);
        Plan plan = analysis.plan();
        assertThat(plan.instances())
                .extracting(Instance::state)
                .containsExactly(
                        Instance.State.RUNNING, Instance.State.RUNNING, Instance.State.PENDING, Instance.State.PENDING);
        assertThat(plan.instances().get(3).pendingReason()).isEqualTo(QuotaProvider.USED_UP);
        assertThat(plan.launch()).isEqualTo(Map.of("gpu", 2));
        assertThat(plan.fleet().size()).isEqualTo(2);
        assertThat(plan.outcomes().get(0).status()).isEqualTo(WorkloadStatus.WAITING);
        assertThat(plan.outcomes().get(0).tally()).isEqualTo("2/4");
        assertThat(analysis.findings())
                .extracting(Finding::message)
                .containsExactly("`train` waits, because 2 hosts of `gpu` stay pending: the quota is used up.");
    }

    @Test
    void theAutoscalerDoesNotAskAgainForHostsThatArePending() {
        assertThat(withQuota(2, FOUR_WORKERS).plan().rounds())
                .singleElement()
                .satisfies(round -> assertThat(round.decision().hosts()).isEqualTo(4));
    }

    @Test
    void workWaitsEvenIfNoHostStarts() {
        PlanAnalysis analysis = withQuota(0, FOUR_WORKERS);
        assertThat(analysis.plan().outcomes().get(0).status()).isEqualTo(WorkloadStatus.WAITING);
        assertThat(analysis.findings()).extracting(Finding::rule).containsExactly(RuleId.LAUNCH_STUCK);
    }

    @Test
    void aQuotaThatIsLargeEnoughChangesNothing() {
        Plan plan = withQuota(4, FOUR_WORKERS).plan();
        assertThat(plan.pendingHosts()).isEmpty();
        assertThat(plan.outcomes().get(0).status()).isEqualTo(WorkloadStatus.SCALE_UP);
    }
}
