package dev.berth.engine.explain.cause;

import dev.berth.engine.explain.RuleExample;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import org.junit.jupiter.api.Test;

class NoSingleDomainRuleTest {
    @Test
    void listsTheDomainsThatItWouldSpan() {
        RuleExample.of(RuleId.NOT_ENOUGH_NODES, """
                cluster: {ray_version: 2.57.0, nodes: [{id: a, resources: {CPU: 4}, labels: {rack: r1}}, {id: b, resources: {CPU: 4}, labels: {rack: r2}}]}
                workloads: [{name: w, kind: placement_group, bundles: [{CPU: 4}, {CPU: 4}], topology_strategy: {rack: STRICT_PACK}}]
                """)
                .reports(Severity.ERROR, "fit only across `r1` and `r2`")
                .isSilentWith("rack: r2", "rack: r1");
    }
}
