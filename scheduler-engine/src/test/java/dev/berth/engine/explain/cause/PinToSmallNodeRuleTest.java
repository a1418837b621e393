package dev.berth.engine.explain.cause;

import dev.berth.engine.explain.RuleExample;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import org.junit.jupiter.api.Test;

class PinToSmallNodeRuleTest {
    @Test
    void namesTheNodeThatWouldDo() {
        RuleExample.of(RuleId.PINNED, """
                cluster: {nodes: [{id: a, resources: {CPU: 2, "node:10.0.0.1": 1}}, {id: b, resources: {CPU: 8, "node:10.0.0.2": 1}}]}
                workloads: [{name: w, kind: task, num_cpus: 4, resources: {"node:10.0.0.1": 0.001}}]
                """)
                .reports(Severity.ERROR, "That rules out node `b`, which can.")
                .isSilentWith("num_cpus: 4", "num_cpus: 2");
    }
}
