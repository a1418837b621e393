package dev.berth.engine.explain.cause;

import dev.berth.engine.explain.RuleExample;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import org.junit.jupiter.api.Test;

class NoMatchRuleTest {
    @Test
    void listsTheNearestKeyFirst() {
        RuleExample.of(RuleId.NO_MATCH, "workloads: [{name: w, kind: task, label_selector: {zoen: east}}]\n")
                .reports(Severity.ERROR, "the keys are `zone`, ");
    }

    @Test
    void offersTheNearestValue() {
        RuleExample.of(RuleId.NO_MATCH, """
                workloads: [{name: w, kind: task, label_selector: {zone: eats}}]
                """)
                .reports(Severity.ERROR, "The values of `zone` are `east` (1 node) and `west` (1 node).")
                .isCuredBy("Select zone: east")
                .isSilentWith("eats", "west");
    }
}
