package dev.berth.engine.kubernetes;

import static dev.berth.engine.kubernetes.OnKubernetes.HEAD_MACHINE;
import static dev.berth.engine.kubernetes.OnKubernetes.actors;
import static dev.berth.engine.kubernetes.OnKubernetes.cluster;
import static dev.berth.engine.kubernetes.OnKubernetes.group;
import static dev.berth.engine.kubernetes.OnKubernetes.job;
import static dev.berth.engine.kubernetes.OnKubernetes.plan;
import static dev.berth.engine.kubernetes.OnKubernetes.pod;
import static dev.berth.engine.kubernetes.OnKubernetes.quota;
import static dev.berth.engine.kubernetes.OnKubernetes.read;
import static dev.berth.engine.kubernetes.OnKubernetes.said;
import static dev.berth.engine.kubernetes.OnKubernetes.status;
import static dev.berth.engine.kubernetes.OnKubernetes.tally;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.engine.explain.PlanAnalysis;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.input.InputException;
import dev.berth.engine.plan.WorkloadStatus;
import org.junit.jupiter.api.Test;

/** What the recorded cases of {@code pods.jsonl} leave out of the API server's admission, and what it means for Ray's work. */
class PodAdmissionTest {
    private static final String GPUS = cluster(group("gpu", 0, "cpu: 4, memory: 8Gi, nvidia.com/gpu: 8", ""));

    @Test
    void workWaitsForPodsThatOthersUseOfAQuotaRefuses() {
        PlanAnalysis plan = plan(
                GPUS,
                quota("hard: {requests.nvidia.com/gpu: 40}", "used: {requests.nvidia.com/gpu: 16}"),
                actors(5, "num_gpus: 8"));
        assertThat(tally(plan, "gpu")).isEqualTo("3/5 quota");
        assertThat(status(plan)).isEqualTo(WorkloadStatus.WAITING);
        assertThat(said(plan, RuleId.POD_REFUSED))
                .startsWith("error: `w` waits for 2 more `gpu` pods. The namespace's quota `team` allows 40 GPUs")
                .contains("`requests.nvidia.com/gpu: 56`");
    }

    @Test
    void workThatAnEmptyQuotaWouldNotHoldNeverRuns() {
        assertThat(status(plan(
                        GPUS,
                        quota("hard: {requests.nvidia.com/gpu: 32}", "used: {requests.nvidia.com/gpu: 16}"),
                        actors(5, "num_gpus: 8"))))
                .isEqualTo(WorkloadStatus.INFEASIBLE);
    }

    @Test
    void rayOwnCauseIsToldBesideThatOfThePods() {
        PlanAnalysis plan = plan(GPUS, quota("hard: {requests.nvidia.com/gpu: 8}", ""), actors(9, "num_gpus: 8"));
        assertThat(plan.findings()).extracting(Finding::rule).contains(RuleId.MAX_WORKERS, RuleId.POD_REFUSED);
    }

    @Test
    void theClustersOwnPodsAreNotChargedTwice() {
        String own = pod(
                "demo-gpu-1",
                "namespace: ml, labels: {ray.io/cluster: demo, ray.io/group: gpu}",
                "nodeName: a",
                "cpu: 4, memory: 8Gi, nvidia.com/gpu: 8");
        assertThat(tally(
                        plan(
                                GPUS,
                                own,
                                quota("hard: {requests.nvidia.com/gpu: 8}", "used: {requests.nvidia.com/gpu: 8}"),
                                actors(1, "num_gpus: 8")),
                        "gpu"))
                .isEqualTo("1/1");
    }

    @Test
    void aQuotaWithoutAStatusIsUsedByTheListedPodsOfItsNamespace() {
        String quota = quota("hard: {requests.nvidia.com/gpu: 8}", "");
        assertThat(tally(
                        plan(
                                GPUS,
                                quota,
                                pod("x", "namespace: ml", "nodeName: a", "nvidia.com/gpu: 1"),
                                actors(1, "num_gpus: 8")),
                        "gpu"))
                .isEqualTo("0/1 quota");
        assertThat(tally(
                        plan(
                                GPUS,
                                quota,
                                pod("x", "namespace: web", "nodeName: a", "nvidia.com/gpu: 1"),
                                actors(1, "num_gpus: 8")),
                        "gpu"))
                .isEqualTo("1/1");
    }

    @Test
    void aQuotaOfAnotherNamespaceOrScopeDoesNotApply() {
        String none = quota("hard: {pods: 0}", "");
        String urgentOnly = quota(
                "hard: {pods: 0}, scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [urgent]}]}",
                "");
        String urgent = cluster(group("gpu", 1, "cpu: 1", "priorityClassName: urgent"));
        assertThat(tally(plan(urgent, none.replace("namespace: ml", "namespace: web"), urgentOnly), "headgroup"))
                .isEqualTo("1/1");
        assertThat(tally(plan(urgent, urgentOnly), "gpu")).isEqualTo("0/1 quota");
    }

    @Test
    void aLimitRangeBoundsTheWholePodAndTheRatio() {
        String range = "{apiVersion: v1, kind: LimitRange, metadata: {name: sizes}, spec: {limits: [LIMIT]}}\n";
        String workers = cluster(group("cpu", 1, "cpu: 8}, requests: {cpu: 2", ""));
        assertThat(said(plan(workers, range.replace("LIMIT", "{type: Pod, max: {cpu: 6}}")), RuleId.POD_REFUSED))
                .contains("allows at most 6 CPUs for each pod, and this one has 8");
        assertThat(tally(
                        plan(workers, range.replace("LIMIT", "{type: Container, maxLimitRequestRatio: {cpu: 3}}")),
                        "cpu"))
                .isEqualTo("0/1 limit-range");
        assertThat(tally(
                        plan(workers, range.replace("LIMIT", "{type: Container, maxLimitRequestRatio: {cpu: 4}}")),
                        "cpu"))
                .isEqualTo("1/1");
    }

    @Test
    void aRayJobIsNotSubmittedUntilAllItsPodsAndItsSubmitterStart() {
        String job = job("shutdownAfterJobFinishes: true", group("cpu", 2, "cpu: 4, memory: 1Gi", ""));
        assertThat(said(plan(job, quota("hard: {pods: 2}", ""), actors(1, "num_cpus: 1")), RuleId.POD_REFUSED))
                .contains("`w` cannot run without 1 more `cpu` pod: a RayJob is submitted only once");
        assertThat(said(plan(job, quota("hard: {pods: 3}", ""), actors(1, "num_cpus: 1")), RuleId.POD_REFUSED))
                .contains("the job's submitter pod");
        assertThat(status(plan(
                        job.replace("entrypoint:", "submissionMode: SidecarMode\n  entrypoint:"),
                        quota("hard: {pods: 3}", ""),
                        actors(1, "num_cpus: 1"))))
                .isEqualTo(WorkloadStatus.PLACED);
    }

    @Test
    void aPlaceholderInAPodOrAQuotaLeavesItsWorkUnknown() {
        String placeholder = "'${SIZE}'";
        assertThat(plan(GPUS, quota("hard: {pods: " + placeholder + "}", ""), actors(1, "num_gpus: 8"))
                        .missing()
                        .get("w"))
                .contains("depends on `SIZE`");
        assertThat(status(plan(
                        cluster(group("cpu", 1, "cpu: 1", "nodeSelector: {pool: " + placeholder + "}")),
                        HEAD_MACHINE,
                        actors(1, "num_cpus: 1"))))
                .isEqualTo(WorkloadStatus.UNKNOWN);
    }

    @Test
    void anInvalidPodIsReportedEvenWithoutKubernetesObjects() {
        assertThat(said(plan(cluster(group("gpu", 1, "cpu: 1}, requests: {cpu: 2", ""))), RuleId.POD_REFUSED))
                .startsWith("warning")
                .contains("requests 2 CPUs, which is above its limit of 1");
    }

    @Test
    void aMalformedQuantityIsRefusedAtItsLine() {
        assertThatThrownBy(() -> read(quota("hard: {cpu: lots}", ""), GPUS))
                .isInstanceOfSatisfying(InputException.class, refused -> {
                    assertThat(refused.getMessage()).contains("`cpu` must be a quantity");
                    assertThat(refused.location().line()).isEqualTo(1);
                });
    }
}
