package dev.berth.engine.explain.cause;

import dev.berth.engine.explain.RuleExample;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import org.junit.jupiter.api.Test;

class StarvedTasksRuleTest {
    @Test
    void startsFewerActors() {
        RuleExample.of(RuleId.STARVED, """
                workloads: [{name: pool, kind: actor, count: 2, num_gpus: 1}, {name: feed, kind: task, count: 100, num_gpus: 1, queue: true}]
                """)
                .reports(Severity.ERROR, "`pool` (2) holds all there is")
                .isCuredBy("Start 1 of pool")
                .isSilentWith("count: 2", "count: 1");
    }
}
