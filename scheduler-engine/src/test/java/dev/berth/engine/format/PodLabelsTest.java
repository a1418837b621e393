package dev.berth.engine.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.Manifests;
import dev.berth.engine.Scenarios;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A group's Ray labels against what Kubernetes is told. */
class PodLabelsTest {
    private static List<Finding> contradictions(String label, String podSpec, String selector) {
        String group = Manifests.group("g", "labels: {" + label + "}").replace("{spec: {", "{spec: {" + podSpec + ", ");
        return Lists.filter(
                Scenarios.analyse(
                                Manifests.cluster(group),
                                "workloads: [{name: w, kind: task, label_selector: {" + selector + "}}]")
                        .findings(),
                each -> each.rule() == RuleId.LABEL_CONTRADICTS_NODE);
    }

    @ParameterizedTest
    @CsvSource({
        "accelerator-type, A10G, L4, karpenter.k8s.aws/instance-gpu-name, a10g",
        "accelerator-type, A100-80G, H100, node.kubernetes.io/instance-type, Standard_NC24ads_A100_v4",
        "accelerator-type, H100, A100, node.kubernetes.io/instance-type, p5.48xlarge",
        "accelerator-type, TPU-V6E, TPU-V4, cloud.google.com/gke-tpu-accelerator, tpu-v6e-slice",
        "accelerator-type, our-own-name, T4, nvidia.com/gpu.product, NVIDIA-L4",
        "market-type, on-demand, spot, eks.amazonaws.com/capacityType, ON_DEMAND",
        "market-type, spot, on-demand, karpenter.sh/capacity-type, spot",
        "market-type, spot, on-demand, kubernetes.azure.com/scalesetpriority, spot",
        "availability-region, us-east-1, us-west-2, topology.kubernetes.io/zone, us-east-1a",
        "availability-region, us-central1, us-east1, topology.kubernetes.io/zone, us-central1-a",
        "availability-zone, eastus-1, eastus-2, topology.kubernetes.io/zone, eastus-1"
    })
    void eachCloudsKeys(String label, String right, String wrong, String key, String value) {
        String pod = "nodeSelector: {" + key + ": " + value + "}";
        String lie = "ray.io/" + label + ": " + wrong;
        assertThat(contradictions("ray.io/" + label + ": " + right, pod, "")).isEmpty();
        assertThat(contradictions(lie, pod, "")).extracting(Finding::severity).containsExactly(Severity.WARNING);
        assertThat(contradictions(lie, pod, lie)).extracting(Finding::severity).containsExactly(Severity.ERROR);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1 | {matchExpressions: [{key: karpenter.sh/capacity-type, operator: NotIn, values: [spot]}]}
            1 | {matchExpressions: [{key: cloud.google.com/gke-spot, operator: DoesNotExist}]}
            0 | {matchExpressions: [{key: cloud.google.com/gke-spot, operator: Exists}]}
            0 | {matchExpressions: [{key: karpenter.sh/capacity-type, operator: In, values: [spot, on-demand]}]}
            0 | {matchExpressions: [{key: cloud.google.com/gke-spot, operator: DoesNotExist}]}, {matchExpressions: []}
            """)
    void everyTermOfAnAffinityMustDisagree(int findings, String terms) {
        String pod = "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: ["
                + terms + "]}}}";
        assertThat(contradictions("ray.io/market-type: spot", pod, "")).hasSize(findings);
    }
}
