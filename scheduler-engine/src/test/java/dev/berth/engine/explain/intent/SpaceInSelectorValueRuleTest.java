package dev.berth.engine.explain.intent;

import dev.berth.engine.explain.RuleExample;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import org.junit.jupiter.api.Test;

class SpaceInSelectorValueRuleTest {
    @Test
    void removesTheSpace() {
        RuleExample.of(RuleId.SELECTOR_SPACE, """
                workloads: [{name: w, kind: task, label_selector: {zone: 'in(east, west)'}}]
                """)
                .reports(Severity.ERROR, "so ` west` matches nothing")
                .isCuredBy("Write in(east,west)")
                .isSilentWith("east, west", "west,east");
    }
}
