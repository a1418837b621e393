package dev.berth.engine.explain;

import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import org.junit.jupiter.api.Test;

class OrderDependentRuleTest {
    @Test
    void saysWhichOrderWorks() {
        RuleExample.of(RuleId.ORDER_DEPENDENT, """
                cluster: {max_workers: 1, node_types: {cpu: {resources: {CPU: 8}, max_workers: 1}, gpu: {resources: {CPU: 8, GPU: 1}, max_workers: 1}}}
                workloads: [{name: load, kind: actor, num_cpus: 1}, {name: fit, kind: actor, num_gpus: 1}]
                """)
                .reports(Severity.WARNING, "Submit it before the others")
                .isSilentWith("{max_workers: 1,", "{max_workers: 2,");
    }
}
