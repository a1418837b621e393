package dev.berth.views.state.planning;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.TpuSlice;
import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.dryrun.LiveState;
import dev.berth.engine.explain.PlanAnalysis;
import dev.berth.engine.explain.evidence.NodeCatalog;
import dev.berth.engine.explain.evidence.SelectorMatch;
import dev.berth.engine.explain.room.Headroom;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.format.scenario.LiveScenario;
import dev.berth.engine.label.Selector;
import dev.berth.engine.placement.CapacitySnapshot;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanDiff;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.release.RayRelease;
import dev.berth.engine.text.SourceText;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.Workload;
import dev.berth.service.InputRequest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A plan, and what the views read of it. Its fleet fills caches as it is asked, so on the FX thread use only what is here and {@link SelectorMatch}.
 *
 * @param whatIfDiff against the plan without the what-if; null if there is none
 * @param workloadOrder each workload's position, which gives it its colour
 * @param splitWorkloads the workloads that land on more slices than they need
 * @param liveState the cluster without the drafts; null if the plan has no drafts, or no live work
 * @param hasLiveWork whether the plan is of a cluster that runs, so that drafts are to be told from what is there
 */
public record ShownPlan(
        InputRequest request,
        DryRun run,
        PlanAnalysis analysis,
        List<NodeSummary> nodes,
        CapacitySnapshot capacities,
        List<TpuSlice> slices,
        List<Headroom.Slices> sliceCounts,
        Set<String> resourceNames,
        @Nullable PlanDiff whatIfDiff,
        Map<String, Integer> workloadOrder,
        Map<String, Severity> worstSeverities,
        Set<String> splitWorkloads,
        @Nullable LiveState liveState,
        boolean hasLiveWork,
        long planningMillis) {
    static ShownPlan of(
            InputRequest request, DryRun run, PlanAnalysis analysis, @Nullable LiveState liveState, long startedNanos) {
        Plan plan = analysis.plan();
        Map<String, Integer> workloadOrder = new HashMap<>();
        plan.outcomes().forEach(outcome -> workloadOrder.put(outcome.name(), workloadOrder.size()));
        Map<String, Severity> worstSeverities = new HashMap<>();
        analysis.findings().stream()
                .filter(finding -> finding.workload() != null)
                .forEach(finding -> worstSeverities.putIfAbsent(finding.workload(), finding.severity()));
        Set<String> splitWorkloads = analysis.findings().stream()
                .filter(finding -> finding.rule() == RuleId.SLICE_SPLIT && finding.isError())
                .map(Finding::workload)
                .collect(Collectors.toSet());
        List<NodeSummary> nodes = IntStream.range(0, plan.fleet().size())
                .mapToObj(node -> NodeSummary.of(plan, node))
                .toList();
        return new ShownPlan(
                request,
                run,
                analysis,
                nodes,
                plan.fleet().capacitySnapshot(),
                TpuSlice.among(plan.fleet().nodes()),
                Headroom.slices(plan),
                analysis.catalog().resourceNames(),
                run.changes(plan).orElse(null),
                workloadOrder,
                worstSeverities,
                splitWorkloads,
                liveState,
                run.inputs().live() != null
                        || plan.scenario().workloads().stream()
                                .anyMatch(each -> each.live() || each.replaces() != null),
                (System.nanoTime() - startedNanos) / 1_000_000);
    }

    public List<SourceText> sources() {
        return Stream.concat(Stream.ofNullable(run.inputs().live()).map(LiveScenario::text), run.sources().stream())
                .toList();
    }

    /** With each workload in the colour that it has in another plan. */
    ShownPlan colouredAs(ShownPlan other) {
        Map<String, Integer> shared = new HashMap<>(other.workloadOrder);
        plan().outcomes().forEach(outcome -> shared.putIfAbsent(outcome.name(), shared.size()));
        return new ShownPlan(
                request,
                run,
                analysis,
                nodes,
                capacities,
                slices,
                sliceCounts,
                resourceNames,
                whatIfDiff,
                shared,
                worstSeverities,
                splitWorkloads,
                liveState,
                hasLiveWork,
                planningMillis);
    }

    /** Empty where all is drafted, and no view need say so. */
    public String standing(WorkloadOutcome outcome) {
        Workload work = outcome.workload();
        if (!hasLiveWork) {
            return "";
        }
        if (work.replaces() != null) {
            return "replaces live";
        }
        return work.live() ? "live" : "draft";
    }

    /** The live work behind a planned workload, where the plan does not show it as it is. */
    public Optional<WorkloadOutcome> liveBehind(WorkloadOutcome planned) {
        return Optional.ofNullable(liveState).flatMap(live -> live.hiddenBy(planned));
    }

    /** The errors of the cluster as it is now, which the drafts would mend or replace. */
    public List<Finding> hiddenLiveErrors() {
        return liveState == null ? List.of() : liveState.errorsHiddenBy(analysis);
    }

    public NodeCatalog catalog() {
        return analysis.catalog();
    }

    /** As it was read, with the nodes that a what-if takes away. */
    public Cluster cluster() {
        return analysis.scenario().cluster();
    }

    public RayRelease rules() {
        return analysis.scenario().rules();
    }

    public Plan plan() {
        return analysis.plan();
    }

    /** The cards, among those of the nodes that a what-if takes away, each where it stood. */
    public List<NodeSummary> nodesWithTakenAway() {
        return whatIfDiff == null
                ? nodes
                : Stream.concat(
                                analysis.scenario().cluster().nodes().stream()
                                        .map(rayNode -> node(rayNode.id())
                                                .filter(node -> !plan().isLaunched(node.number()))
                                                .orElseGet(() -> NodeSummary.takenAway(rayNode))),
                                nodes.stream().filter(node -> plan().isLaunched(node.number())))
                        .toList();
    }

    public Optional<NodeSummary> node(@Nullable String nodeId) {
        int number = plan().fleet().number(nodeId);
        return number < 0 ? Optional.empty() : Optional.of(nodes.get(number));
    }

    /** The gravest error or warning of a workload that runs, which its status alone would hide. */
    public @Nullable Severity alarm(WorkloadOutcome outcome) {
        Severity severity = worstSeverities.get(outcome.name());
        return outcome.status().runs() && severity != Severity.INFO ? severity : null;
    }

    public SelectorMatch match(Selector selector) {
        return SelectorMatch.of(analysis.catalog(), selector);
    }

    /** Such as {@code 8 of 21 nodes, 2 slices, 1 type}. */
    public String describeMatch(SelectorMatch match) {
        long onSlices = match.nodes().stream()
                .mapToObj(node -> nodes.get(node).rayNode().slice())
                .filter(Objects::nonNull)
                .distinct()
                .count();
        return (match.unsure(analysis.catalog()).isEmpty() ? "" : "at most ")
                + match.nodes().cardinality() + " of "
                + Words.count(plan().fleet().alive().cardinality(), "node")
                + (onSlices > 0 ? ", " + Words.count(onSlices, "slice") : "")
                + (analysis.catalog().types().isEmpty()
                        ? ""
                        : ", " + Words.count(match.types().size(), "type"));
    }
}
