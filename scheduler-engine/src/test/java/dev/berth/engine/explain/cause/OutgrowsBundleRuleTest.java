package dev.berth.engine.explain.cause;

import dev.berth.engine.explain.RuleExample;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import org.junit.jupiter.api.Test;

class OutgrowsBundleRuleTest {
    @Test
    void enlargesTheBundle() {
        RuleExample.of(RuleId.OUTGROWS_BUNDLE, """
                workloads: [{name: group, kind: placement_group, bundles: [{CPU: 2}], bundle_label_selector: [{zone: east}]}, {name: w, kind: actor, count: 3, num_cpus: 1, scheduling_strategy: {placement_group: group}}]
                """)
                .reports(Severity.ERROR, "the one bundle of `group`")
                .isCuredBy("Leave the group")
                .isSilentWith("count: 3", "count: 2");
    }
}
