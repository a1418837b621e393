package dev.berth.engine.explain.intent;

import dev.berth.engine.explain.RuleExample;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import org.junit.jupiter.api.Test;

class RayVersionRuleTest {
    @Test
    void namesTheFirstReleaseThatServes() {
        RuleExample.of(RuleId.RAY_VERSION, """
                cluster: {ray_version: 2.46.0, nodes: [{id: a, resources: {CPU: 4}, labels: {zone: east}}]}
                workloads: [{name: w, kind: task, label_selector: {zone: east}}]
                """)
                .reports(Severity.ERROR, "Upgrade to Ray 2.49")
                .isSilentWith("2.46.0", "2.54.0");
    }
}
