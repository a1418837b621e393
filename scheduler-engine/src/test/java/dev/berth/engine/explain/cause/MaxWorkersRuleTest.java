package dev.berth.engine.explain.cause;

import dev.berth.engine.explain.RuleExample;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import org.junit.jupiter.api.Test;

class MaxWorkersRuleTest {
    @Test
    void givesTheLimitThatWouldDo() {
        RuleExample.of(RuleId.MAX_WORKERS, """
                cluster: {node_types: {cpu: {resources: {CPU: 4}, max_workers: 1}}}
                workloads: [{name: w, kind: actor, num_cpus: 4, count: 3}]
                """)
                .reports(Severity.ERROR, "is 1, where 3 would do")
                .isCuredBy("Set max_workers of cpu to 3")
                .isSilentWith("count: 3", "count: 1");
    }
}
