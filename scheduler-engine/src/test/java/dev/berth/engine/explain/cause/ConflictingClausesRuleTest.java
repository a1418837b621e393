package dev.berth.engine.explain.cause;

import dev.berth.engine.explain.RuleExample;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import org.junit.jupiter.api.Test;

class ConflictingClausesRuleTest {
    @Test
    void namesThePairThatConflicts() {
        RuleExample.of(RuleId.CONFLICTING_CLAUSES, """
                workloads: [{name: w, kind: task, label_selector: {zone: east, disk: ssd}}]
                """)
                .reports(Severity.ERROR, "`zone=east` (1 node) and `disk=ssd` (1 node) each match")
                .isCuredBy("Drop disk=ssd")
                .isSilentWith("zone: east, disk", "zone: west, disk");
    }
}
