package dev.berth.engine.explain.cause;

import dev.berth.engine.explain.RuleExample;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import org.junit.jupiter.api.Test;

class GreedyOrderMissesFitRuleTest {
    @Test
    void showsTheAssignmentThatFits() {
        RuleExample.of(RuleId.GREEDY_MISS, """
                workloads: [{name: w, kind: placement_group, strategy: STRICT_SPREAD, bundles: [{CPU: 1}, {CPU: 1}], bundle_label_selector: [{}, {zone: east}]}]
                """)
                .reports(Severity.ERROR, "bundle 0 on `b` and bundle 1 on `a`")
                .isCuredBy("Put the choosiest bundle first")
                .isSilentWith("[{}, {zone: east}]", "[{}, {zone: west}]");
    }
}
