package dev.berth.engine.explain.cause;

import dev.berth.engine.explain.RuleExample;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import org.junit.jupiter.api.Test;

class TpuHostSizeRuleTest {
    @Test
    void givesBothChipCounts() {
        RuleExample.of(RuleId.TPU_HOST_SIZE, """
                cluster: {node_types: {tpu: {resources: {CPU: 8, TPU: 4}, tpu: {version: v6e, topology: 4x4}, hosts_per_replica: 4, max_workers: 4}}}
                workloads: [{name: w, kind: tpu_slice, accelerator_version: v6e, topology: 4x4}]
                """)
                .reports(Severity.ERROR, "8 chips a host for v6e 4x4, and these hosts have 4")
                .isCuredBy("Set resources_per_bundle: {TPU: 4}")
                .isSilentWith("TPU: 4}", "TPU: 8}");
    }
}
