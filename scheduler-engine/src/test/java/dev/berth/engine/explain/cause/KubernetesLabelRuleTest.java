package dev.berth.engine.explain.cause;

import dev.berth.engine.explain.RuleExample;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import org.junit.jupiter.api.Test;

class KubernetesLabelRuleTest {
    @Test
    void copiesThePodsLabelToTheGroup() {
        RuleExample.of(RuleId.POD_LABEL, """
                apiVersion: ray.io/v1
                kind: RayCluster
                spec:
                  enableInTreeAutoscaling: true
                  autoscalerOptions: {version: v2}
                  headGroupSpec: {template: {spec: {containers: [{resources: {limits: {cpu: 2}}}]}}}
                  workerGroupSpecs:
                    - groupName: g
                      maxReplicas: 2
                      template: {metadata: {labels: {pool: training}}, spec: {containers: [{resources: {limits: {cpu: 4}}}]}}
                ---
                workloads: [{name: w, kind: task, label_selector: {pool: training}}]
                """)
                .reports(Severity.ERROR, "among the pod template's labels of `g`")
                .isCuredBy("Declare pool: training on g")
                .isSilentWith("label_selector: {pool: training}", "label_selector: {pool: other}");
    }
}
