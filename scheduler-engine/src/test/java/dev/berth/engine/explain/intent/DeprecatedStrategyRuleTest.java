package dev.berth.engine.explain.intent;

import dev.berth.engine.explain.RuleExample;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import org.junit.jupiter.api.Test;

class DeprecatedStrategyRuleTest {
    @Test
    void writesTheEquivalentSelector() {
        RuleExample.of(RuleId.DEPRECATED_STRATEGY, """
                workloads: [{name: w, kind: task, scheduling_strategy: {node_affinity: {node_id: a, soft: true}}}]
                """)
                .reports(Severity.WARNING, "`label_selector: {ray.io/node-id: a}`")
                .isCuredBy("Use a label selector")
                .isSilentWith("{node_affinity: {node_id: a, soft: true}}", "SPREAD");
    }
}
