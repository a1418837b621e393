package dev.berth.engine.explain.intent;

import dev.berth.engine.explain.RuleExample;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import org.junit.jupiter.api.Test;

class PoolRunsSmallerRuleTest {
    @Test
    void shrinksThePoolToWhatFits() {
        RuleExample.of(
                        RuleId.POOL_RUNS_SMALLER,
                        "workloads: [{name: embed, kind: actor, count: 5, num_gpus: 1, pool: true}]")
                .reports(Severity.WARNING, "asks for 5 actors, and runs with 2")
                .isCuredBy("Start 2 of embed")
                .isSilentWith("num_gpus: 1", "num_gpus: 4");
    }
}
