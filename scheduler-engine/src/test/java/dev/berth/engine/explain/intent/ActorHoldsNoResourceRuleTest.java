package dev.berth.engine.explain.intent;

import dev.berth.engine.explain.RuleExample;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import org.junit.jupiter.api.Test;

class ActorHoldsNoResourceRuleTest {
    @Test
    void reportsMoreActorsThanCpus() {
        RuleExample.of(RuleId.HOLDS_NO_CPU, """
                workloads: [{name: w, kind: actor, count: 13}]
                """)
                .reports(Severity.WARNING, "all 13 pile up")
                .isCuredBy("Set num_cpus to 1")
                .isSilentWith("count: 13", "count: 12");
    }
}
