package dev.berth.engine.explain.intent;

import dev.berth.engine.explain.RuleExample;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import org.junit.jupiter.api.Test;

class SliceSplitRuleTest {
    @Test
    void pinsAFreeSlice() {
        RuleExample.of(RuleId.SLICE_SPLIT, """
                cluster:
                  node_types: {tpu: {resources: {TPU: 4}, tpu: {version: v4, topology: 2x2x2}, hosts_per_replica: 2, max_workers: 4}}
                  nodes: [{id: tpu-0-0, type: tpu, available: {TPU: 0}}, {id: tpu-0-1, type: tpu}, {id: tpu-1-0, type: tpu}, {id: tpu-1-1, type: tpu}]
                workloads: [{name: w, kind: placement_group, bundles: [{TPU: 4}, {TPU: 4}]}]
                """)
                .reports(Severity.ERROR, "lands on 2 slices")
                .isCuredBy("Pin to tpu-1")
                .isSilentWith("[{TPU: 4}, {TPU: 4}]", "[{TPU: 4}]");
    }
}
