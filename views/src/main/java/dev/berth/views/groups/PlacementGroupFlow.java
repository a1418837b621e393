package dev.berth.views.groups;

import dev.berth.engine.plan.UnitPlacements;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.Workload;
import dev.berth.views.state.planning.NodeSummary;
import dev.berth.views.state.planning.ShownPlan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Groups of one workload as a flow: from equal bundles, through their slices or nodes, to domains and zones.
 *
 * @param columns the bundles, then each kind of place that any of them is in
 * @param reason the rule by which it waits; empty if it does not
 */
public record PlacementGroupFlow(
        WorkloadOutcome outcome,
        String title,
        String verdict,
        boolean split,
        String reason,
        List<Column> columns,
        List<Ribbon> ribbons) {
    /** One stage of the flow. */
    public record Column(String title, List<FlowBox> boxes) {}

    /** What a stop stands for. */
    public enum BoxKind {
        BUNDLES,
        WAITING,
        SLICE,
        PLACE,
        SHORTAGE
    }

    /**
     * A box of the flow.
     *
     * @param nodes those that the group holds there
     * @param hosts for a slice, whether the group is on each of its hosts
     */
    public record FlowBox(
            BoxKind kind,
            String name,
            List<String> details,
            int bundles,
            List<NodeSummary> nodes,
            List<Boolean> hosts,
            List<InnerWork> innerWork) {
        boolean isLaunched() {
            return nodes.stream().anyMatch(node -> node.state() == NodeSummary.State.LAUNCHED);
        }

        public String describe() {
            return Stream.of(
                            Stream.of(name),
                            details.stream(),
                            innerWork.stream().map(work -> "inside: " + work.describe()))
                    .flatMap(parts -> parts)
                    .collect(Collectors.joining(" · "));
        }
    }

    /** Work inside bundles, with the part of them that it fills. */
    public record InnerWork(Workload workload, String name, int placed, int waiting, double filledFraction) {
        public String describe() {
            return name + (placed > 0 ? " ×" + placed : "") + (waiting > 0 ? ", " + waiting + " waiting" : "");
        }
    }

    /** Bundles that go from a stop of one column to a stop of the next. */
    public record Ribbon(int column, int from, int to, int bundles) {}

    /** Split replicas past these share a card. */
    private static final int MAX_SPLIT = 8;

    /** The split groups first, then those that wait. */
    public static List<PlacementGroupFlow> of(ShownPlan shownPlan) {
        BundleFlowBuilder builder = new BundleFlowBuilder(shownPlan);
        List<PlacementGroupFlow> groups = new ArrayList<>();
        for (WorkloadOutcome outcome : shownPlan.plan().outcomes()) {
            List<WorkloadOutcome.Span> spans = outcome.groups();
            List<WorkloadOutcome.Span> whole = new ArrayList<>();
            List<WorkloadOutcome.Span> moreSplit = new ArrayList<>();
            int split = 0;
            for (int copy = 0; copy < spans.size(); copy++) {
                WorkloadOutcome.Span span = spans.get(copy);
                if (!shownPlan.splitWorkloads().contains(outcome.name())
                        || slices(shownPlan, outcome, List.of(span)) < 2) {
                    whole.add(span);
                } else if (++split > MAX_SPLIT) {
                    moreSplit.add(span);
                } else {
                    groups.add(builder.of(
                            outcome,
                            List.of(span),
                            spans.size() > 1 ? ", group " + (copy + 1) + " of " + spans.size() : "",
                            true));
                }
            }
            if (!moreSplit.isEmpty()) {
                groups.add(builder.of(outcome, moreSplit, ", " + Words.count(moreSplit.size(), "more group"), true));
            }
            if (!whole.isEmpty()) {
                groups.add(builder.of(
                        outcome, whole, spans.size() > 1 ? ", " + Words.count(whole.size(), "group") : "", false));
            }
        }
        groups.sort(Comparator.comparing((PlacementGroupFlow group) -> !group.split)
                .thenComparing(group -> !group.waits()));
        return groups;
    }

    static long slices(ShownPlan shownPlan, WorkloadOutcome outcome, List<WorkloadOutcome.Span> spans) {
        return spans.stream()
                .flatMapToInt(WorkloadOutcome.Span::units)
                .map(outcome.units()::node)
                .filter(node -> node != UnitPlacements.NOWHERE)
                .mapToObj(node -> shownPlan.nodes().get(node).rayNode().slice())
                .filter(Objects::nonNull)
                .distinct()
                .count();
    }

    public boolean waits() {
        return columns.get(0).boxes.stream().anyMatch(flowBox -> flowBox.kind == BoxKind.WAITING);
    }

    public String describe() {
        return title + " · " + verdict + (reason.isEmpty() ? "" : " · " + reason);
    }
}
