package dev.berth.engine.explain;

import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import org.junit.jupiter.api.Test;

class TieDependentRuleTest {
    @Test
    void givesTheStatusUnderAnotherTie() {
        RuleExample.of(RuleId.TIE_DEPENDENT, """
                cluster: {nodes: [{id: a, resources: {CPU: 4}, labels: {zone: east}}, {id: b, resources: {CPU: 4}}]}
                workloads: [{name: anywhere, kind: actor, num_cpus: 4}, {name: choosy, kind: actor, num_cpus: 4, label_selector: {zone: east}}]
                """)
                .reports(Severity.WARNING, "`choosy` is `waiting` in this plan, but `placed`")
                .isSilentWith(", label_selector: {zone: east}", "");
    }
}
