package dev.berth.engine.kubernetes;

import static dev.berth.engine.kubernetes.OnKubernetes.HEAD_MACHINE;
import static dev.berth.engine.kubernetes.OnKubernetes.actors;
import static dev.berth.engine.kubernetes.OnKubernetes.cluster;
import static dev.berth.engine.kubernetes.OnKubernetes.fix;
import static dev.berth.engine.kubernetes.OnKubernetes.group;
import static dev.berth.engine.kubernetes.OnKubernetes.job;
import static dev.berth.engine.kubernetes.OnKubernetes.node;
import static dev.berth.engine.kubernetes.OnKubernetes.plan;
import static dev.berth.engine.kubernetes.OnKubernetes.quota;
import static dev.berth.engine.kubernetes.OnKubernetes.read;
import static dev.berth.engine.kubernetes.OnKubernetes.said;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.capacity.FailureDrillResult;
import dev.berth.engine.capacity.SearchProgress;
import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.fix.Fixer;
import dev.berth.engine.label.Labels;
import dev.berth.engine.plan.WhatIf;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The fixes for pods are proven like any other, and the rules about machines say what is wasted. */
class PodFixesTest {
    private static final String SIZE = "cpu: 23870m, memory: 90Gi, nvidia.com/gpu: 2";
    private static final String TWO_GPUS = actors(2, "num_gpus: 1");

    private static String workers(String limits, String podFields) {
        return cluster(group("gpu", 2, limits + ", nvidia.com/gpu: 1", podFields));
    }

    private static String fixed(String title, String... documents) {
        Fixer.Repair repair = fix(documents);
        assertThat(repair.applied())
                .extracting(applied -> applied.fix().title())
                .containsExactly(title);
        assertThat(repair.analysis().passes()).isTrue();
        return repair.sources().get(0).text();
    }

    @Test
    void addsTolerationsBesideThoseThatAreThere() {
        String machine = node(
                "g", "", SIZE, "taints: [{key: team, value: ml, effect: NoSchedule}, {key: spot, effect: NoExecute}]");
        assertThat(fixed(
                        "Let the pods of `gpu` tolerate `team=ml:NoSchedule` and `spot:NoExecute`",
                        workers("cpu: 4", "tolerations: [{key: old}]"),
                        HEAD_MACHINE,
                        machine,
                        TWO_GPUS))
                .contains("{key: old}, {key: team, operator: Equal, value: ml, effect: NoSchedule}");
    }

    @Test
    void neverToleratesTheControlPlane() {
        assertThat(fix(
                                workers("cpu: 4", ""),
                                HEAD_MACHINE,
                                node(
                                        "g",
                                        "",
                                        SIZE,
                                        "taints: [{key: node-role.kubernetes.io/control-plane, effect: NoSchedule}]"),
                                TWO_GPUS)
                        .applied())
                .isEmpty();
    }

    @Test
    void asksForWhatLetsAllThePodsFit() {
        assertThat(fixed(
                        "Ask for 11 CPUs in the pods of `gpu`",
                        workers("cpu: 12", ""),
                        HEAD_MACHINE,
                        node("g", "", SIZE, ""),
                        TWO_GPUS))
                .contains("limits: {cpu: \"11\", nvidia");
    }

    @Test
    void mendsEveryObjectionOfTheClosestMachineAtOnce() {
        fixed(
                "Select `pool: l4` for the pods of `gpu`; Let the pods of `gpu` tolerate `gpu:NoSchedule`; Ask for 45Gi of memory in the pods of `gpu`",
                workers("cpu: 4, memory: 48Gi", "nodeSelector: {pool: L4}"),
                HEAD_MACHINE,
                node("g", "pool: l4", SIZE, "taints: [{key: gpu, effect: NoSchedule}]"),
                TWO_GPUS);
    }

    @Test
    void raisesAPoolsLimit() {
        fixed(
                "Raise `max_nodes` of the pool `l4` to 3",
                workers("cpu: 4", ""),
                HEAD_MACHINE,
                "kubernetes: {node_pools: {l4: {allocatable: {" + SIZE + "}, max_nodes: 1}}}\n",
                actors(5, "num_gpus: 1"));
    }

    @Test
    void raisesAQuotaThatIsAppliedButNotAPrintoutOfOne() {
        fixed(
                "Raise the quota `team` to `requests.nvidia.com/gpu: 2`",
                workers("cpu: 4", ""),
                quota("hard: {requests.nvidia.com/gpu: 1}", ""),
                TWO_GPUS);
        assertThat(fix(
                                workers("cpu: 4", ""),
                                quota("hard: {requests.nvidia.com/gpu: 1}", "used: {requests.nvidia.com/gpu: 0}"),
                                TWO_GPUS)
                        .applied())
                .isEmpty();
    }

    @Test
    void givesADeviceItsLimit() {
        fixed(
                "Give `gpu` the limit `nvidia.com/gpu: 1`",
                workers("cpu: 4}, requests: {cpu: 4", ""),
                HEAD_MACHINE,
                node("g", "", SIZE, ""),
                TWO_GPUS);
    }

    @Test
    void saysHowManyGpusAPodLeavesUnusable() {
        String machine = node("g", "", "cpu: 47, memory: 180Gi, nvidia.com/gpu: 4", "");
        assertThat(said(
                        plan(cluster(group("gpu", 1, "cpu: 24, nvidia.com/gpu: 1", "")), HEAD_MACHINE, machine),
                        RuleId.STRANDED_GPUS))
                .contains("A pod of `gpu` leaves 3 of 4 GPUs", "at most 11.75 CPUs each");
        assertThat(said(
                        plan(cluster(group("gpu", 1, "cpu: 11, nvidia.com/gpu: 1", "")), HEAD_MACHINE, machine),
                        RuleId.STRANDED_GPUS))
                .isEmpty();
    }

    @Test
    void tellsRayThatAPodOnAGpuMachineHasNone() {
        fixed(
                "Tell Ray that `cpu` has no GPUs",
                cluster(group("cpu", 1, "cpu: 4", "")),
                HEAD_MACHINE,
                node("g", "", SIZE, ""));
    }

    @Test
    void pricesThePodsThatStayAfterAJob() {
        String prices = "prices: [{node_type: cpu, per_hour: 2}]\n";
        assertThat(said(plan(job("", group("cpu", 2, "cpu: 4", "")), prices), RuleId.CLUSTER_STAYS))
                .contains("3 pods of its cluster stay, at 4.00 an hour");
        assertThat(said(
                        plan(job("shutdownAfterJobFinishes: true", group("cpu", 2, "cpu: 4", ""))),
                        RuleId.CLUSTER_STAYS))
                .isEmpty();
    }

    @Test
    void workThatNeverRetriesIsWarnedOfASpotMachineAndStopsWithIt() {
        String spot = node("a", "karpenter.sh/capacity-type: spot", "cpu: 8, memory: 8Gi", "");
        DryRun run = read(
                cluster(group("cpu", 1, "cpu: 4", "")),
                HEAD_MACHINE,
                spot,
                node("b", "", "cpu: 4, memory: 8Gi", ""),
                actors(1, "num_cpus: 1, max_restarts: 0"));
        assertThat(said(run.analyse(WhatIf.NONE), RuleId.NO_RETRY_ON_SPOT)).contains("`max_restarts=0`");
        assertThat(FailureDrillResult.of(run, List.of(Labels.MARKET_TYPE), SearchProgress.NONE)
                        .failures())
                .singleElement()
                .satisfies(failure -> assertThat(failure.stops()).containsExactly("w"));
    }
}
