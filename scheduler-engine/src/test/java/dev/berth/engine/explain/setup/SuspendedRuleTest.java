package dev.berth.engine.explain.setup;

import dev.berth.engine.explain.RuleExample;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import org.junit.jupiter.api.Test;

class SuspendedRuleTest {
    @Test
    void resumesTheCluster() {
        RuleExample.of(RuleId.SUSPENDED, """
                cluster: {suspended: true, nodes: [{id: a, resources: {CPU: 4}}]}
                """)
                .reports(Severity.WARNING, "Nothing can run")
                .isCuredBy("Set suspended to false")
                .isSilentWith("suspended: true, ", "");
    }
}
