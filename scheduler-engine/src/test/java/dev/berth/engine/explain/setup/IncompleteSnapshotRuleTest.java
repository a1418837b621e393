package dev.berth.engine.explain.setup;

import dev.berth.engine.explain.RuleExample;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import org.junit.jupiter.api.Test;

class IncompleteSnapshotRuleTest {
    @Test
    void namesTheNodeWhoseUsageIsUnknown() {
        RuleExample.of(RuleId.INCOMPLETE_SNAPSHOT, """
                cluster: {nodes: [{id: a, resources: {CPU: 4}, unknown: [available]}]}
                """)
                .reports(Severity.WARNING, "What is free on `a` is unknown")
                .isSilentWith(", unknown: [available]", "");
    }
}
