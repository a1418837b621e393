package dev.berth.engine.explain.cause;

import dev.berth.engine.explain.RuleExample;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import org.junit.jupiter.api.Test;

class TooBigRuleTest {
    @Test
    void sumsTheBundlesOfAStrictPack() {
        RuleExample.of(RuleId.TOO_BIG, """
                workloads: [{name: w, kind: placement_group, strategy: STRICT_PACK, bundles: [{CPU: 6}, {CPU: 4}]}]
                """)
                .reports(Severity.ERROR, "node `a`, with 8: 2 short")
                .isCuredBy("Use PACK")
                .isSilentWith("{CPU: 6}", "{CPU: 4}");
    }
}
