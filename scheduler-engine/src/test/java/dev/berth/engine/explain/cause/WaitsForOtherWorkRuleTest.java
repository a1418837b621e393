package dev.berth.engine.explain.cause;

import dev.berth.engine.explain.RuleExample;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import org.junit.jupiter.api.Test;

class WaitsForOtherWorkRuleTest {
    @Test
    void namesTheHolder() {
        RuleExample.of(RuleId.BUSY, """
                workloads: [{name: first, kind: actor, num_gpus: 2}, {name: second, kind: actor, num_gpus: 1}]
                """)
                .reports(Severity.ERROR, "The GPU is held by `first` (2 GPU).")
                .isSilentWith("num_gpus: 2", "num_gpus: 1");
    }
}
