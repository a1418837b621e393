package dev.berth.engine.kubernetes;

import static dev.berth.engine.kubernetes.OnKubernetes.HEAD_MACHINE;
import static dev.berth.engine.kubernetes.OnKubernetes.actors;
import static dev.berth.engine.kubernetes.OnKubernetes.cluster;
import static dev.berth.engine.kubernetes.OnKubernetes.group;
import static dev.berth.engine.kubernetes.OnKubernetes.node;
import static dev.berth.engine.kubernetes.OnKubernetes.plan;
import static dev.berth.engine.kubernetes.OnKubernetes.pods;
import static dev.berth.engine.kubernetes.OnKubernetes.read;
import static dev.berth.engine.kubernetes.OnKubernetes.said;
import static dev.berth.engine.kubernetes.OnKubernetes.status;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.engine.capacity.FailureDrillResult;
import dev.berth.engine.capacity.SearchProgress;
import dev.berth.engine.explain.PlanAnalysis;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.plan.PlanCost;
import dev.berth.engine.plan.WorkloadStatus;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NodePoolsTest {
    private static final String WORKERS = cluster(group("gpu", 0, "cpu: 8, nvidia.com/gpu: 1", ""));
    private static final String POOL =
            "kubernetes: {node_pools: {l4: {allocatable: {cpu: 20, memory: 64Gi, nvidia.com/gpu: 2}, labels: {topology.kubernetes.io/zone: a}, max_nodes: 2}}}\n";
    private static final String MEMBER =
            node("g", "cloud.google.com/gke-nodepool: l4", "cpu: 20, memory: 64Gi, nvidia.com/gpu: 2", "");

    private static String autoscalerStatus(String text) {
        return "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: cluster-autoscaler-status}\ndata:\n  status: |\n"
                + text.indent(4);
    }

    @Test
    void aPoolGrowsUpToItsLimit() {
        PlanAnalysis plan = plan(WORKERS, HEAD_MACHINE, POOL, actors(3, "num_gpus: 1"));
        assertThat(plan.plan().machinesAdded()).isEqualTo(Map.of("l4", 2));
        assertThat(status(plan)).isEqualTo(WorkloadStatus.SCALE_UP);
        assertThat(said(plan(WORKERS, HEAD_MACHINE, POOL, actors(7, "num_gpus: 1")), RuleId.POD_PENDING))
                .contains("the pool `l4` may have 2 machines and has 2", "must reach 4 machines");
    }

    @Test
    void theMachinesOfAPoolsMinimumAreThereAlready() {
        assertThat(plan(
                                WORKERS,
                                HEAD_MACHINE,
                                POOL.replace("max_nodes", "min_nodes: 1, max_nodes"),
                                actors(3, "num_gpus: 1"))
                        .plan()
                        .machinesAdded())
                .isEqualTo(Map.of("l4", 1));
    }

    @Test
    void aCloudsPoolWithoutAKnownLimitMakesWorkUnknown() {
        PlanAnalysis plan = plan(WORKERS, HEAD_MACHINE, MEMBER, actors(5, "num_gpus: 1"));
        assertThat(status(plan)).isEqualTo(WorkloadStatus.UNKNOWN);
        assertThat(plan.plan().machinesAdded()).isEmpty();
        assertThat(said(plan, RuleId.POD_PENDING))
                .startsWith("warning")
                .contains("The pool `l4` must reach 3 machines");
        assertThat(status(plan(WORKERS.replace("cpu: 8", "cpu: 21"), HEAD_MACHINE, MEMBER, actors(1, "num_gpus: 1"))))
                .isEqualTo(WorkloadStatus.INFEASIBLE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "nodeGroups:\n- name: https://host/instanceGroups/gke-prod-l4-40ce0341-grp\n  health: {cloudProviderTarget: 1, minSize: 0, maxSize: 3}",
                "Cluster-autoscaler status at 2026-01-01:\nNodeGroups:\n  Name:    aks-l4-1781-vmss\n  Health:  Healthy (ready=1 cloudProviderTarget=1 (minSize=1, maxSize=3))"
            })
    void theClusterAutoscalersStatusGivesTheLimit(String text) {
        assertThat(plan(WORKERS, HEAD_MACHINE, MEMBER, autoscalerStatus(text), actors(6, "num_gpus: 1"))
                        .plan()
                        .machinesAdded())
                .isEqualTo(Map.of("l4", 2));
        assertThat(status(plan(WORKERS, HEAD_MACHINE, MEMBER, autoscalerStatus(text), actors(7, "num_gpus: 1"))))
                .isEqualTo(WorkloadStatus.INFEASIBLE);
    }

    @Test
    void aNodeGroupAtZeroMightTakeAnyPod() {
        String status =
                autoscalerStatus("nodeGroups:\n- name: eks-gpu-1\n  health: {cloudProviderTarget: 0, maxSize: 3}");
        assertThat(status(plan(WORKERS, HEAD_MACHINE, status, actors(1, "num_gpus: 1"))))
                .isEqualTo(WorkloadStatus.UNKNOWN);
    }

    @Test
    void karpenterGrowsByTheSizesThatItHasAndStopsAtItsLimits() {
        String pool =
                "{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: gpus}, spec: {limits: {nvidia.com/gpu: 4}, "
                        + "template: {spec: {requirements: [{key: karpenter.sh/capacity-type, operator: In, values: [spot]}]}}}}\n";
        String member = MEMBER.replace(
                "cloud.google.com/gke-nodepool: l4", "karpenter.sh/nodepool: gpus, karpenter.sh/capacity-type: spot");
        assertThat(plan(WORKERS, HEAD_MACHINE, pool, member, actors(4, "num_gpus: 1"))
                        .plan()
                        .machinesAdded())
                .isEqualTo(Map.of("gpus", 1));
        assertThat(status(plan(WORKERS, HEAD_MACHINE, pool, actors(4, "num_gpus: 1"))))
                .isEqualTo(WorkloadStatus.UNKNOWN);
        assertThat(status(plan(WORKERS, HEAD_MACHINE, pool, actors(5, "num_gpus: 1"))))
                .isEqualTo(WorkloadStatus.INFEASIBLE);
        String onDemand = cluster(
                group("gpu", 0, "cpu: 8, nvidia.com/gpu: 1", "nodeSelector: {karpenter.sh/capacity-type: on-demand}"));
        assertThat(status(plan(onDemand, HEAD_MACHINE, pool, actors(1, "num_gpus: 1"))))
                .isEqualTo(WorkloadStatus.INFEASIBLE);
        assertThat(plan(onDemand, pool, actors(1, "num_gpus: 1")).missing().get("w"))
                .contains("none of which is among the inputs");
    }

    @Test
    void poolsOfUnknownSizeGiveOneWarningAGroupHoweverMuchWorkThereIs() {
        String pool =
                "{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: any}, spec: {template: {spec: {requirements: []}}}}\n";
        PlanAnalysis plan = plan(
                WORKERS,
                pool,
                "workloads: [{name: w, kind: actor, num_gpus: 1}, {name: v, kind: actor, num_gpus: 1}]\n");
        assertThat(plan.missing()).containsOnlyKeys("w", "v");
        assertThat(said(plan, RuleId.POD_PENDING))
                .containsOnlyOnce("the head's pod")
                .contains("is unknown")
                .doesNotContain("error");
    }

    @Test
    void aMultiHostTpuPoolComesWholeAndAReplicaStaysOnOneSlice() {
        String selector = "cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice, cloud.google.com/gke-tpu-topology: 4x4";
        String tpus = cluster(
                group("tpu", 2, "cpu: 8, google.com/tpu: 4", "nodeSelector: {" + selector + "}") + "  numOfHosts: 4\n");
        PlanAnalysis plan = plan(
                tpus,
                HEAD_MACHINE,
                "kubernetes: {node_pools: {v6e: {allocatable: {cpu: 100, memory: 64Gi, google.com/tpu: 4}, labels: {"
                        + selector + "}, max_nodes: 7}}}\n");
        assertThat(plan.plan().machinesAdded()).isEqualTo(Map.of("v6e", 4));
        assertThat(pods(plan, "tpu").scheduled()).isEqualTo(4);
        String halves = IntStream.range(0, 6)
                .mapToObj(host -> node(
                        "t" + host,
                        selector + ", cloud.google.com/gke-nodepool: s" + host / 3,
                        "cpu: 100, memory: 64Gi, google.com/tpu: 4",
                        ""))
                .collect(joining("---\n"));
        assertThat(said(plan(tpus, HEAD_MACHINE, halves), RuleId.POD_PENDING)).contains("must share one TPU slice");
    }

    @Test
    void aMachineIsPaidForOnceHoweverManyPodsItHolds() {
        String prices = "prices: [{node_type: pool/l4, per_hour: 2}, {label_selector: {role: head}, per_hour: 0.5}]\n";
        PlanCost cost = PlanCost.of(plan(WORKERS, HEAD_MACHINE, POOL, prices, actors(3, "num_gpus: 1"))
                        .plan())
                .orElseThrow();
        assertThat(cost.perHour()).isEqualTo(4.5);
        assertThat(cost.unpriced()).isEmpty();
    }

    @Test
    void aDrillLosesEachMachineAndEachZoneWithItsPool() {
        String workers = cluster(group("gpu", 2, "cpu: 8, nvidia.com/gpu: 1", ""));
        String member = node("g", "topology.kubernetes.io/zone: a", "cpu: 20, memory: 64Gi, nvidia.com/gpu: 2", "");
        Map<String, FailureDrillResult.Failure> failures = FailureDrillResult.of(
                        read(workers, HEAD_MACHINE, member, POOL, actors(2, "num_gpus: 1")),
                        List.of(),
                        SearchProgress.NONE)
                .failures()
                .stream()
                .collect(Collectors.toMap(FailureDrillResult.Failure::title, failure -> failure));
        assertThat(failures.get("machine g").machinesAdded()).isEqualTo(Map.of("l4", 1));
        assertThat(failures.get("machine g").needsLaunch()).containsExactly("w");
        assertThat(failures.get("zone a").stops()).containsExactly("w");
        assertThat(failures.get("machine system").takesHead()).isTrue();
    }

    @Test
    void aPoolWithNeitherSizeNorMachineIsRefused() {
        assertThatThrownBy(() -> read(WORKERS, "kubernetes: {node_pools: {l4: {max_nodes: 2}}}\n"))
                .hasMessageContaining("needs `allocatable`");
    }
}
