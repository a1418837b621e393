package dev.berth.engine.explain.intent;

import dev.berth.engine.explain.RuleExample;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import org.junit.jupiter.api.Test;

class AcceleratorWasteRuleTest {
    @Test
    void reportsAGpuLaunchForCpuWork() {
        RuleExample.of(RuleId.ACCELERATOR_WASTE, """
                cluster: {node_types: {gpu: {resources: {CPU: 8, GPU: 1}, max_workers: 1}}}
                workloads: [{name: w, kind: actor, num_cpus: 4}]
                """)
                .reports(Severity.WARNING, "yet launches 1 host of `gpu`")
                .isSilentWith("num_cpus: 4", "num_gpus: 1");
    }
}
