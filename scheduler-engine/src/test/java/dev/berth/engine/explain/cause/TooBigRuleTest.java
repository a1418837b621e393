package dev.berth.engine.explain.cause;

import dev.berth.engine.explain.RuleExample;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import org.junit.jupiter.api.Test;

class TooBigRuleTest {
    @Test
    void blamesAKnownShortfallBeforeAResourceThatTheNodeMayHave() {
        RuleExample.of(RuleId.TOO_BIG, """
                cluster:
                  nodes: [{id: a, resources: {CPU: 4, GPU: 1}, unknown: [labels.ray.io/accelerator-type]}]
                workloads: [{name: w, kind: actor, num_cpus: 8, num_gpus: 1, accelerator_type: A100}]
                """).reports(Severity.ERROR, "needs 8 CPU on one node");
    }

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
