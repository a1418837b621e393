package dev.berth.engine.explain.setup;

import dev.berth.engine.explain.RuleExample;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import org.junit.jupiter.api.Test;

class ResourceCaseRuleTest {
    @Test
    void writesTheNameInCapitals() {
        RuleExample.of(RuleId.RESOURCE_CASE, """
                apiVersion: ray.io/v1
                kind: RayCluster
                spec:
                  enableInTreeAutoscaling: true
                  autoscalerOptions: {version: v2}
                  headGroupSpec: {template: {spec: {containers: [{resources: {limits: {cpu: 2}}}]}}}
                  workerGroupSpecs:
                    - groupName: g
                      maxReplicas: 2
                      resources: {gpu: '1'}
                      template: {spec: {containers: [{resources: {limits: {cpu: 4}}}]}}
                """)
                .reports(Severity.WARNING, "takes `gpu` in `g` for a custom resource")
                .isCuredBy("Rename it to GPU")
                .isSilentWith("gpu:", "fpga:");
    }
}
