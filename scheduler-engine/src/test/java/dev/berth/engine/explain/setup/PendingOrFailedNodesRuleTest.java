package dev.berth.engine.explain.setup;

import dev.berth.engine.explain.RuleExample;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import org.junit.jupiter.api.Test;

class PendingOrFailedNodesRuleTest {
    @Test
    void quotesTheAutoscaler() {
        RuleExample.of(RuleId.LAUNCH_STUCK, """
                cluster: {stuck_launches: ['gpu, 1 launching'], nodes: [{id: a, resources: {CPU: 4}}]}
                """)
                .reports(Severity.WARNING, "`gpu, 1 launching`")
                .isSilentWith("'gpu, 1 launching'", "");
    }
}
