package dev.berth.engine.explain.intent;

import dev.berth.engine.explain.RuleExample;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import org.junit.jupiter.api.Test;

class FallbackUsedRuleTest {
    @Test
    void saysWhyTheFirstChoiceLost() {
        RuleExample.of(RuleId.FALLBACK_USED, """
                workloads: [{name: w, kind: task, label_selector: {zone: north}, fallback_strategy: [{label_selector: {zone: east}}]}]
                """)
                .reports(Severity.INFO, "because no running node matches `zone=north`")
                .isSilentWith("north", "west");
    }
}
