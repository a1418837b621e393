package dev.berth.engine.explain.setup;

import dev.berth.engine.explain.RuleExample;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import org.junit.jupiter.api.Test;

class HostsMismatchTopologyRuleTest {
    @Test
    void correctsTheHostCount() {
        RuleExample.of(RuleId.TOPOLOGY_HOSTS, """
                apiVersion: ray.io/v1
                kind: RayCluster
                spec:
                  enableInTreeAutoscaling: true
                  autoscalerOptions: {version: v2}
                  headGroupSpec: {template: {spec: {containers: [{resources: {limits: {cpu: 2}}}]}}}
                  workerGroupSpecs:
                    - groupName: g
                      maxReplicas: 2
                      numOfHosts: 2
                      template: {spec: {nodeSelector: {cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice, cloud.google.com/gke-tpu-topology: 4x4}, containers: [{resources: {limits: {cpu: 24, google.com/tpu: 4}}}]}}
                """)
                .reports(Severity.ERROR, "has 2 hosts of 4 chips, but the topology 4x4 has 16")
                .isCuredBy("Set numOfHosts of g to 4")
                .isSilentWith("topology: 4x4", "topology: 2x4")
                .isSilentWith(
                        "{spec: {containers: [{resources: {limits: {cpu: 2}}}]}}",
                        "{spec: {nodeSelector: {cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice, cloud.google.com/gke-tpu-topology: 4x4}, containers: [{resources: {limits: {cpu: 2, google.com/tpu: 4}}}]}}");
    }
}
