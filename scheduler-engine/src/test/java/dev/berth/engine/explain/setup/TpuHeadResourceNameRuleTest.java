package dev.berth.engine.explain.setup;

import dev.berth.engine.explain.RuleExample;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import org.junit.jupiter.api.Test;

class TpuHeadResourceNameRuleTest {
    @Test
    void reportsTheTwoNamesOfV5e() {
        RuleExample.of(RuleId.TPU_HEAD_NAME, """
                apiVersion: ray.io/v1
                kind: RayCluster
                spec:
                  enableInTreeAutoscaling: true
                  autoscalerOptions: {version: v2}
                  headGroupSpec: {template: {spec: {containers: [{resources: {limits: {cpu: 2}}}]}}}
                  workerGroupSpecs:
                    - groupName: g
                      maxReplicas: 2
                      numOfHosts: 4
                      template: {spec: {nodeSelector: {cloud.google.com/gke-tpu-accelerator: tpu-v5-lite-podslice, cloud.google.com/gke-tpu-topology: 4x4}, containers: [{resources: {limits: {cpu: 24, google.com/tpu: 4}}}]}}
                """)
                .reports(Severity.WARNING, "whose nodes offer `TPU-v5litepod-16-head`")
                .isSilentWith("tpu-v5-lite-podslice", "tpu-v6e-slice");
    }
}
