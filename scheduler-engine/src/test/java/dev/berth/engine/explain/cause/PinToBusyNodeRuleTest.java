package dev.berth.engine.explain.cause;

import dev.berth.engine.explain.RuleExample;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import org.junit.jupiter.api.Test;

class PinToBusyNodeRuleTest {
    @Test
    void namesTheNodeWithRoom() {
        RuleExample.of(RuleId.PINNED, """
                cluster: {nodes: [{id: a, resources: {CPU: 2, "node:10.0.0.1": 1}}, {id: b, resources: {CPU: 8, "node:10.0.0.2": 1}}]}
                workloads: [{name: w, kind: actor, count: 2, num_cpus: 2, resources: {"node:10.0.0.1": 0.001}}]
                """)
                .reports(Severity.ERROR, "That rules out `b`, where there is room.")
                .isSilentWith("count: 2", "count: 1");
    }
}
