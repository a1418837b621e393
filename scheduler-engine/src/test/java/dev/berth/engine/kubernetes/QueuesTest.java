package dev.berth.engine.kubernetes;

import static dev.berth.engine.kubernetes.OnKubernetes.HEAD_MACHINE;
import static dev.berth.engine.kubernetes.OnKubernetes.actors;
import static dev.berth.engine.kubernetes.OnKubernetes.cluster;
import static dev.berth.engine.kubernetes.OnKubernetes.group;
import static dev.berth.engine.kubernetes.OnKubernetes.inQueue;
import static dev.berth.engine.kubernetes.OnKubernetes.machines;
import static dev.berth.engine.kubernetes.OnKubernetes.node;
import static dev.berth.engine.kubernetes.OnKubernetes.plan;
import static dev.berth.engine.kubernetes.OnKubernetes.pods;
import static dev.berth.engine.kubernetes.OnKubernetes.said;
import static dev.berth.engine.kubernetes.OnKubernetes.status;
import static dev.berth.engine.kubernetes.OnKubernetes.tally;
import static dev.berth.engine.kubernetes.OnKubernetes.withoutAutoscaler;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.explain.PlanAnalysis;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.plan.WorkloadStatus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueuesTest {
    private static final String KUEUE = "apiVersion: kueue.x-k8s.io/v1beta1, ";
    private static final String WORKERS = withoutAutoscaler(cluster(group("gpu", 4, "cpu: 1, nvidia.com/gpu: 2", "")));
    private static final String QUEUED =
            inQueue("kueue.x-k8s.io/queue-name: team", WORKERS) + "---\n" + actors(4, "num_gpus: 2")
                    + "---\n{" + KUEUE
                    + "kind: LocalQueue, metadata: {name: team, namespace: ml}, spec: {clusterQueue: main}}\n"
                    + "---\n{" + KUEUE + "kind: ResourceFlavor, metadata: {name: plain}}\n"
                    + "---\n{" + KUEUE + "kind: ResourceFlavor, metadata: {name: a}, spec: {nodeLabels: {gpu: a}}}\n"
                    + "---\n{" + KUEUE
                    + "kind: ResourceFlavor, metadata: {name: b}, spec: {nodeLabels: {gpu: b}, tolerations: [{key: b, operator: Exists}]}}\n";

    private static String flavor(String name, String quota) {
        return "{name: " + name + ", resources: [{name: nvidia.com/gpu, " + quota + "}]}";
    }

    /** Returns a ClusterQueue with plenty of CPU and memory, these flavors for GPUs, and that many GPUs of the flavor {@code a} reserved. */
    private static String clusterQueue(String name, String fields, String flavors, int reserved) {
        return "{" + KUEUE + "kind: ClusterQueue, metadata: {name: " + name + "}, spec: {namespaceSelector: {}, "
                + fields + " resourceGroups: ["
                + "{coveredResources: [cpu, memory], flavors: [{name: plain, resources: [{name: cpu, nominalQuota: 1000000000}, {name: memory, nominalQuota: 1000000000Gi}]}]},"
                + "{coveredResources: [nvidia.com/gpu], flavors: [" + flavors
                + "]}]}, status: {flavorsReservation: [{name: a, resources: [{name: nvidia.com/gpu, total: " + reserved
                + "}]}]}}\n";
    }

    @Test
    void kueueAdmitsAllPodsOrNone() {
        assertThat(status(plan(QUEUED, clusterQueue("main", "", flavor("a", "nominalQuota: 8"), 0))))
                .isEqualTo(WorkloadStatus.PLACED);
        PlanAnalysis plan = plan(QUEUED, clusterQueue("main", "", flavor("a", "nominalQuota: 7"), 0));
        assertThat(tally(plan, "headgroup")).isEqualTo("0/1 queue");
        assertThat(said(plan, RuleId.QUEUE_LIMIT))
                .isEqualTo(
                        "error: `w` cannot run: the cluster is never admitted. Kueue's ClusterQueue `main` allows 7 GPUs in the flavor `a`, "
                                + "and with `gpu` the cluster asks for 8. Ask for less, or have the queue changed.");
    }

    @Test
    void itWaitsForAdmittedWorkUnlessItMayPreemptThat() {
        assertThat(status(plan(QUEUED, clusterQueue("main", "", flavor("a", "nominalQuota: 8"), 1))))
                .isEqualTo(WorkloadStatus.WAITING);
        assertThat(status(plan(
                        QUEUED,
                        clusterQueue(
                                "main",
                                "preemption: {withinClusterQueue: LowerPriority},",
                                flavor("a", "nominalQuota: 8"),
                                1))))
                .isEqualTo(WorkloadStatus.UNKNOWN);
    }

    @Test
    void theClustersOwnWorkloadIsNotOtherWork() {
        String workload = "{" + KUEUE
                + "kind: Workload, metadata: {name: x, namespace: ml, ownerReferences: [{kind: RayCluster, name: demo}]}, "
                + "status: {admission: {clusterQueue: main, podSetAssignments: [{flavors: {nvidia.com/gpu: a}, resourceUsage: {nvidia.com/gpu: 8}}]}}}\n";
        assertThat(status(plan(QUEUED, workload, clusterQueue("main", "", flavor("a", "nominalQuota: 8"), 8))))
                .isEqualTo(WorkloadStatus.PLACED);
    }

    @Test
    void theNextFlavorAddsItsLabelsAndTolerations() {
        String size = "cpu: 8, memory: 8Gi, nvidia.com/gpu: 8";
        PlanAnalysis plan = plan(
                QUEUED,
                clusterQueue("main", "", flavor("a", "nominalQuota: 8") + "," + flavor("b", "nominalQuota: 8"), 1),
                HEAD_MACHINE,
                node("a", "gpu: a", size, ""),
                node("b", "gpu: b", size, "taints: [{key: b, effect: NoSchedule}]"));
        assertThat(machines(plan, "gpu")).containsExactly("b", "b", "b", "b");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "nominalQuota: 4|nominalQuota: 4|0|PLACED",
                "nominalQuota: 4|nominalQuota: 4|1|WAITING",
                "nominalQuota: 4, borrowingLimit: 3|nominalQuota: 4|0|INFEASIBLE",
                "nominalQuota: 4|nominalQuota: 8, lendingLimit: 3|0|INFEASIBLE",
                "nominalQuota: 4|nominalQuota: 8, lendingLimit: 4|4|PLACED",
                "nominalQuota: 8|nominalQuota: 4|5|WAITING"
            })
    void aCohortLendsWithinBothLimits(String own, String other, int usedByOther, WorkloadStatus expected) {
        assertThat(status(plan(
                        QUEUED,
                        clusterQueue("main", "cohort: all,", flavor("a", own), 0),
                        clusterQueue("other", "cohort: all,", flavor("a", other), usedByOther))))
                .isEqualTo(expected);
    }

    @Test
    void aCohortBorrowsFromItsParent() {
        String cohorts = "{" + KUEUE + "kind: Cohort, metadata: {name: near}, spec: {parentName: far}}\n";
        assertThat(status(plan(
                        QUEUED,
                        cohorts,
                        clusterQueue("main", "cohort: near,", flavor("a", "nominalQuota: 4"), 0),
                        clusterQueue("other", "cohort: far,", flavor("a", "nominalQuota: 4"), 0))))
                .isEqualTo(WorkloadStatus.PLACED);
    }

    @Test
    void whatIsNotGivenOrIsDecidedElsewhereIsUnknown() {
        assertThat(plan(inQueue("kueue.x-k8s.io/queue-name: team", WORKERS), actors(1, "num_gpus: 1"))
                        .missing()
                        .get("w"))
                .contains("LocalQueue `team`, which is not among the inputs");
        assertThat(plan(QUEUED, clusterQueue("main", "admissionChecks: [flex],", flavor("a", "nominalQuota: 8"), 0))
                        .missing()
                        .get("w"))
                .contains("admission check `flex`");
        assertThat(plan(QUEUED, clusterQueue("main", "cohort: all,", flavor("a", "nominalQuota: 4"), 0))
                        .missing()
                        .get("w"))
                .contains("may borrow from the cohort `all`");
    }

    @Test
    void aQueueKeepsOutWhatItIsNotFor() {
        String queue = clusterQueue("main", "", flavor("a", "nominalQuota: 8"), 0);
        assertThat(said(
                        plan(
                                QUEUED,
                                queue.replace(
                                        "namespaceSelector: {}",
                                        "namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: web}}")),
                        RuleId.QUEUE_LIMIT))
                .contains("admits only namespaces with");
        assertThat(said(plan(QUEUED, queue.replace("[cpu, memory]", "[cpu]")), RuleId.QUEUE_LIMIT))
                .contains("has no quota for `memory`");
        assertThat(said(
                        plan(QUEUED, queue.replace("namespaceSelector", "stopPolicy: Hold, namespaceSelector")),
                        RuleId.QUEUE_LIMIT))
                .contains("`stopPolicy`");
    }

    @Test
    void volcanoAdmitsTheGangAndThenReplicasUpToItsCapability() {
        String workers =
                inQueue("volcano.sh/queue-name: team", cluster(group("gpu", 1, "cpu: 1, nvidia.com/gpu: 2", "")));
        String queue =
                "{apiVersion: scheduling.volcano.sh/v1beta1, kind: Queue, metadata: {name: team}, spec: {capability: {nvidia.com/gpu: 6}}, status: {allocated: {nvidia.com/gpu: 2}}}\n";
        PlanAnalysis plan = plan(workers, queue, actors(3, "num_gpus: 2"));
        assertThat(tally(plan, "gpu")).isEqualTo("2/3 queue");
        assertThat(status(plan)).isEqualTo(WorkloadStatus.WAITING);
    }

    @Test
    void aGangIsBoundWholeOrNotAtAll() {
        String queue = "{apiVersion: scheduling.volcano.sh/v1beta1, kind: Queue, metadata: {name: team}, spec: {}}\n";
        PlanAnalysis plan = plan(
                inQueue("volcano.sh/queue-name: team", WORKERS),
                queue,
                HEAD_MACHINE,
                node("g", "", "cpu: 8, memory: 8Gi, nvidia.com/gpu: 6", ""),
                actors(1, "num_gpus: 1"));
        assertThat(pods(plan, "gpu").scheduled()).isZero();
        assertThat(status(plan)).isEqualTo(WorkloadStatus.INFEASIBLE);
        assertThat(said(plan, RuleId.POD_PENDING)).contains("binds all of the cluster's first pods or none");
    }

    @Test
    void theLimitOfAKaiQueuesParentApplies() {
        String queue =
                "{apiVersion: scheduling.run.ai/v2, kind: Queue, metadata: {name: NAME}, spec: {resources: {cpu: {limit: -1}, memory: {limit: -1}, gpu: {limit: GPUS}}}}\n";
        String team =
                queue.replace("NAME", "team").replace("GPUS", "-1").replace("spec: {", "spec: {parentQueue: org, ");
        String workers = inQueue("kai.scheduler/queue: team", WORKERS);
        assertThat(said(plan(workers, team, queue.replace("NAME", "org").replace("GPUS", "6")), RuleId.QUEUE_LIMIT))
                .contains("KAI's queue `org` allows 6 GPUs, and the cluster asks for 8");
        assertThat(status(plan(workers, team, actors(1, "num_gpus: 1")))).isEqualTo(WorkloadStatus.UNKNOWN);
    }
}
