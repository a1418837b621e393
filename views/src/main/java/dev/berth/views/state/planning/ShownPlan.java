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
 * @param diff against the plan without the what-if; null if there is none
 * @param order each workload's position, which gives it its colour
 * @param split the workloads that land on more slices than they need
 * @param liveNow the cluster without the drafts; null if the plan has no drafts, or no live work
 * @param hasLiveWork whether the plan is of a cluster that runs, so that drafts are to be told from what is there
 */
public record ShownPlan(
        InputRequest request,
        DryRun run,
        PlanAnalysis analysis,
        List<NodeSummary> cards,
        CapacitySnapshot capacities,
        List<TpuSlice> slices,
        List<Headroom.Slices> sliceCounts,
        Set<String> resourceNames,
        @Nullable PlanDiff diff,
        Map<String, Integer> order,
        Map<String, Severity> worst,
        Set<String> split,
        @Nullable LiveState liveNow,
        boolean hasLiveWork,
        long millis) {
    static ShownPlan of(
            InputRequest request, DryRun run, PlanAnalysis analysis, @Nullable LiveState liveNow, long startedNanos) {
        Plan plan = analysis.plan();
        Map<String, Integer> order = new HashMap<>();
        plan.outcomes().forEach(outcome -> order.put(outcome.name(), order.size()));
        Map<String, Severity> worst = new HashMap<>();
        analysis.findings().stream()
                .filter(finding -> finding.workload() != null)
                .forEach(finding -> worst.putIfAbsent(finding.workload(), finding.severity()));
        Set<String> split = analysis.findings().stream()
                .filter(finding -> finding.rule() == RuleId.SLICE_SPLIT && finding.isError())
                .map(Finding::workload)
                .collect(Collectors.toSet());
        List<NodeSummary> cards = IntStream.range(0, plan.fleet().size())
                .mapToObj(node -> NodeSummary.of(plan, node))
                .toList();
        return new ShownPlan(
                request,
                run,
                analysis,
                cards,
                plan.fleet().capacitySnapshot(),
                TpuSlice.among(plan.fleet().nodes()),
                Headroom.slices(plan),
                analysis.catalog().resourceNames(),
                run.changes(plan).orElse(null),
                order,
                worst,
                split,
                liveNow,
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
        Map<String, Integer> shared = new HashMap<>(other.order);
        plan().outcomes().forEach(outcome -> shared.putIfAbsent(outcome.name(), shared.size()));
        return new ShownPlan(
                request,
                run,
                analysis,
                cards,
                capacities,
                slices,
                sliceCounts,
                resourceNames,
                diff,
                shared,
                worst,
                split,
                liveNow,
                hasLiveWork,
                millis);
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
        return Optional.ofNullable(liveNow).flatMap(live -> live.hiddenBy(planned));
    }

    /** The errors of the cluster as it is now, which the drafts would mend or replace. */
    public List<Finding> hiddenLiveErrors() {
        return liveNow == null ? List.of() : liveNow.errorsHiddenBy(analysis);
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
    public List<NodeSummary> cardsWithTakenAway() {
        return diff == null
                ? cards
                : Stream.concat(
                                analysis.scenario().cluster().nodes().stream()
                                        .map(node -> card(node.id())
                                                .filter(card -> !plan().isLaunched(card.number()))
                                                .orElseGet(() -> NodeSummary.takenAway(node))),
                                cards.stream().filter(card -> plan().isLaunched(card.number())))
                        .toList();
    }

    public Optional<NodeSummary> card(@Nullable String node) {
        int number = plan().fleet().number(node);
        return number < 0 ? Optional.empty() : Optional.of(cards.get(number));
    }

    /** The gravest error or warning of a workload that runs, which its status alone would hide. */
    public @Nullable Severity alarm(WorkloadOutcome outcome) {
        Severity severity = worst.get(outcome.name());
        return outcome.status().runs() && severity != Severity.INFO ? severity : null;
    }

    public SelectorMatch match(Selector selector) {
        return SelectorMatch.of(analysis.catalog(), selector);
    }

    /** Such as {@code 8 of 21 nodes, 2 slices, 1 type}. */
    public String count(SelectorMatch match) {
        long onSlices = match.nodes().stream()
                .mapToObj(node -> cards.get(node).node().slice())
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
