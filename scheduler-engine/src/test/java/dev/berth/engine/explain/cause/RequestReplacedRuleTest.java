package dev.berth.engine.explain.cause;

import dev.berth.engine.explain.RuleExample;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import org.junit.jupiter.api.Test;

class RequestReplacedRuleTest {
    @Test
    void namesTheLaterRequest() {
        RuleExample.of(RuleId.REQUEST_REPLACED, """
                workloads: [{name: large, kind: request_resources, num_cpus: 64}, {name: small, kind: request_resources, num_cpus: 2}]
                """)
                .reports(Severity.ERROR, "`small` replaces it")
                .isSilentWith("kind: request_resources, num_cpus: 2", "kind: task");
    }
}
