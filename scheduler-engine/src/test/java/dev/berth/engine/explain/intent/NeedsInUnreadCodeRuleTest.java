package dev.berth.engine.explain.intent;

import dev.berth.engine.explain.RuleExample;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import org.junit.jupiter.api.Test;

class NeedsInUnreadCodeRuleTest {
    @Test
    void saysHowToSupplyTheCode() {
        RuleExample.of(RuleId.OPTIONS_IN_CODE, """
                workloads: [{name: w, kind: job, entrypoint: python a.py}]
                """)
                .reports(Severity.WARNING, "--code")
                .isSilentWith("kind: job, entrypoint: python a.py", "kind: task");
    }
}
