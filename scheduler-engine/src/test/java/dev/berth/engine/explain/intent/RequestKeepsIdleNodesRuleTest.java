package dev.berth.engine.explain.intent;

import dev.berth.engine.explain.RuleExample;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import org.junit.jupiter.api.Test;

class RequestKeepsIdleNodesRuleTest {
    @Test
    void namesTheNodesThatItKeeps() {
        RuleExample.of(RuleId.STANDING_REQUEST, """
                cluster: {idle_timeout_s: 60, node_types: {cpu: {resources: {CPU: 8}, max_workers: 2}}, nodes: [{id: a, type: cpu, idle_s: 7200}]}
                workloads: [{name: floor, kind: request_resources, num_cpus: 8}]
                """)
                .reports(Severity.INFO, "`floor` keeps `a`")
                .isSilentWith("7200", "30");
    }
}
