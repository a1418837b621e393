package dev.berth.views.tree;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.TpuSlice;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.dryrun.LiveOutcomesWithoutEdits;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.plan.WorkloadStatus;
import dev.berth.engine.tpu.TpuTopology;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.ServeDeployment;
import dev.berth.engine.workload.Workload;
import dev.berth.views.state.planning.PlannedNodeViewData;
import dev.berth.views.state.planning.ShownPlan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The data of one row of the {@link ClusterTree}, with a supplier of its children.
 *
 * @param subject a {@link NodeType}, {@link TpuSlice}, {@link PlannedNodeViewData}, {@link Job}, {@link LiveWork} or
 *     {@link WorkloadOutcome}; null for a heading, or for a group of nodes without a known type
 */
record ClusterTreeEntry(
        String key, String title, String detail, @Nullable Object subject, Supplier<List<ClusterTreeEntry>> children) {
    static final String CLUSTER = "Cluster";
    static final String WORKLOADS = "Workloads";
    static final String JOB = "job ";

    /**
     * The data of a tree branch that groups the workloads of one Ray job, of one Serve application, or all those not
     * yet on the cluster. {@code status} is the worst among these workloads.
     */
    record Job(@Nullable String id, WorkloadStatus status) {}

    /**
     * The data of a tree row that shows a workload's current state on the live cluster. It is used when the user's
     * unpushed edits replace that workload or change its outcome.
     */
    record LiveWork(String plannedName, WorkloadStatus status) {}

    static List<ClusterTreeEntry> of(ShownPlan shownPlan) {
        List<WorkloadOutcome> outcomes = shownPlan.plan().outcomes();
        Supplier<List<ClusterTreeEntry>> workloads = () -> shownPlan.hasLiveWork()
                ? jobs(shownPlan)
                : Lists.map(outcomes, each -> workload(each, each.name(), each.tally()));
        return List.of(
                new ClusterTreeEntry(CLUSTER, CLUSTER, count(shownPlan.nodes()), null, () -> types(shownPlan)),
                new ClusterTreeEntry(WORKLOADS, WORKLOADS, String.valueOf(outcomes.size()), null, workloads));
    }

    private static ClusterTreeEntry workload(WorkloadOutcome outcome, String title, String detail) {
        return new ClusterTreeEntry("workload " + outcome.name(), title, detail, outcome, List::of);
    }

    /**
     * Groups the workloads into tree branches. First come the drafts (workloads that are only in the user's files),
     * then a branch for each live job and Serve application, starting with those that have pending work.
     */
    private static List<ClusterTreeEntry> jobs(ShownPlan shownPlan) {
        List<ShownWorkload> entries = new ArrayList<>();
        for (WorkloadOutcome planned : shownPlan.plan().outcomes()) {
            Optional<WorkloadOutcome> live = shownPlan.liveBehind(planned);
            live.ifPresent(now -> entries.add(new ShownWorkload(planned, now)));
            if (live.isEmpty() || !planned.workload().live()) {
                entries.add(new ShownWorkload(planned, planned));
            }
        }
        entries.sort(
                Comparator.<ShownWorkload, Boolean>comparing(each -> each.work().live())
                        .thenComparing(each -> !each.work().isPending()));
        Map<String, List<ShownWorkload>> byJob = new LinkedHashMap<>();
        entries.forEach(each -> byJob.computeIfAbsent(heading(each.work()), name -> new ArrayList<>())
                .add(each));
        return Lists.map(byJob.entrySet(), job -> job(job.getKey(), job.getValue(), shownPlan.cluster()));
    }

    /**
     * A workload's outcome in the plan, and the outcome that its tree row shows: the same one, or its current state on
     * the live cluster.
     */
    private record ShownWorkload(WorkloadOutcome planned, WorkloadOutcome shown) {
        Workload work() {
            return shown.workload();
        }

        ClusterTreeEntry toTreeEntry(Cluster cluster) {
            return shown.equals(planned)
                    ? workload(planned, work().nameInJob(), detail(planned, cluster))
                    : new ClusterTreeEntry(
                            "live " + planned.name(),
                            work().nameInJob(),
                            LiveOutcomesWithoutEdits.describe(shown),
                            new LiveWork(planned.name(), shown.status()),
                            List::of);
        }
    }

    private static ClusterTreeEntry job(String heading, List<ShownWorkload> entries, Cluster cluster) {
        Workload first = entries.get(0).work();
        WorkloadStatus worst = entries.stream()
                .map(each -> each.shown.status())
                .max(Comparator.naturalOrder())
                .orElseThrow();
        return new ClusterTreeEntry(
                JOB + heading,
                heading,
                first.live() ? requireNonNullElse(first.liveMetadata().submitter(), "") : "not on the cluster",
                new Job(first.live() ? first.job() : null, worst),
                () -> Lists.map(entries, each -> each.toTreeEntry(cluster)));
    }

    /**
     * Returns the text beside a workload's name in the tree. Its age comes before its count of placed tasks, actors or
     * bundles, so that the age stays visible in a narrow tree.
     */
    private static String detail(WorkloadOutcome outcome, Cluster cluster) {
        Workload work = outcome.workload();
        String draftState = work.replaces() == null ? "" : "replaces live";
        String state = work.live() ? work.liveMetadata().age(cluster, Words::shortDuration) : draftState;
        if (state.isEmpty()) {
            return outcome.tally();
        }
        return outcome.units().size() == 1 && work.live() ? state : state + " · " + outcome.tally();
    }

    private static String heading(Workload work) {
        if (!work.live()) {
            return "Drafts";
        }
        return work.spec() instanceof ServeDeployment deployment
                ? "Serve: " + requireNonNullElse(deployment.application(), "default")
                : requireNonNullElse(work.job(), "Other live work");
    }

    boolean isLeaf() {
        return subject instanceof PlannedNodeViewData
                || subject instanceof WorkloadOutcome
                || subject instanceof LiveWork
                || (subject instanceof NodeType && detail.equals("0"));
    }

    private static List<ClusterTreeEntry> types(ShownPlan shownPlan) {
        Cluster cluster = shownPlan.cluster();
        Map<String, List<PlannedNodeViewData>> byType = new LinkedHashMap<>();
        cluster.types().forEach(type -> byType.put(type.name(), new ArrayList<>()));
        for (PlannedNodeViewData node : shownPlan.nodes()) {
            byType.computeIfAbsent(node.rayNode().group(), name -> new ArrayList<>())
                    .add(node);
        }
        List<ClusterTreeEntry> types = new ArrayList<>();
        byType.forEach((name, nodes) -> types.add(new ClusterTreeEntry(
                "type " + name, name, count(nodes), cluster.type(name).orElse(null), () -> members(shownPlan, nodes))));
        return types;
    }

    private static List<ClusterTreeEntry> members(ShownPlan shownPlan, List<PlannedNodeViewData> nodes) {
        List<ClusterTreeEntry> members = new ArrayList<>();
        for (TpuSlice slice : TpuSlice.among(Lists.map(nodes, PlannedNodeViewData::rayNode))) {
            String detail = slice.isWhole()
                    ? slice.topology().map(TpuTopology::toString).orElse("")
                    : "broken";
            Supplier<List<ClusterTreeEntry>> hosts = () -> Lists.map(
                    slice.hosts(), host -> node(shownPlan.node(host.id()).orElseThrow()));
            members.add(new ClusterTreeEntry("slice " + slice.name(), slice.name(), detail, slice, hosts));
        }
        nodes.stream().filter(node -> node.rayNode().slice() == null).forEach(node -> members.add(node(node)));
        return members;
    }

    private static ClusterTreeEntry node(PlannedNodeViewData node) {
        String detail = node.state() == PlannedNodeViewData.State.RUNNING
                ? node.usage(node.mainResource())
                : node.state().phrase;
        return new ClusterTreeEntry(
                "node " + node.rayNode().id(), node.rayNode().shortName(), detail, node, List::of);
    }

    private static String count(List<PlannedNodeViewData> nodes) {
        long launched = nodes.stream()
                .filter(node -> node.state() == PlannedNodeViewData.State.LAUNCHED)
                .count();
        return (nodes.size() - launched) + (launched > 0 ? " +" + launched + " new" : "");
    }
}
