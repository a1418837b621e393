package dev.berth.engine.explain.intent;

import dev.berth.engine.explain.RuleExample;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import org.junit.jupiter.api.Test;

class NegationUnknownKeyRuleTest {
    @Test
    void respellsTheKey() {
        RuleExample.of(RuleId.NEGATION_UNKNOWN_KEY, """
                workloads: [{name: w, kind: task, label_selector: {zoen: '!west'}}]
                """)
                .reports(Severity.WARNING, "Did you mean `zone`?")
                .isCuredBy("Change the key to zone")
                .isSilentWith("zoen", "disk");
    }
}
