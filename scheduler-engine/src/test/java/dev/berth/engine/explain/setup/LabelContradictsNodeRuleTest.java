package dev.berth.engine.explain.setup;

import dev.berth.engine.explain.RuleExample;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import org.junit.jupiter.api.Test;

class LabelContradictsNodeRuleTest {
    @Test
    void correctsTheLabel() {
        RuleExample.of(RuleId.LABEL_CONTRADICTS_NODE, """
                apiVersion: ray.io/v1
                kind: RayCluster
                spec:
                  enableInTreeAutoscaling: true
                  autoscalerOptions: {version: v2}
                  headGroupSpec: {template: {spec: {containers: [{resources: {limits: {cpu: 2}}}]}}}
                  workerGroupSpecs:
                    - groupName: g
                      maxReplicas: 2
                      labels: {ray.io/market-type: on-demand}
                      template: {spec: {containers: [{resources: {limits: {cpu: 4}}}], nodeSelector: {karpenter.sh/capacity-type: spot}}}
                """)
                .reports(Severity.WARNING, "tells Ray `ray.io/market-type: on-demand`")
                .isCuredBy("Set ray.io/market-type to spot")
                .isSilentWith("capacity-type: spot", "capacity-type: on-demand");
    }
}
