package dev.berth.engine.explain.cause;

import dev.berth.engine.explain.RuleExample;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import org.junit.jupiter.api.Test;

class EmptyClusterRuleTest {
    @Test
    void asksForACluster() {
        RuleExample.of(RuleId.NOT_ENOUGH_NODES, """
                cluster: {nodes: []}
                workloads: [{name: w, kind: task}]
                """)
                .reports(Severity.ERROR, "there is no node and no node type")
                .isSilentWith("cluster: {nodes: []}", "cluster: {nodes: [{id: a, resources: {CPU: 1}}]}");
    }
}
