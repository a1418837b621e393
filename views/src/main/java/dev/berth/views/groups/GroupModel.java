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
public record GroupModel(
        WorkloadOutcome outcome,
        String title,
        String verdict,
        boolean split,
        String reason,
        List<Column> columns,
        List<Flow> flows) {
    /** One stage of the flow. */
    public record Column(String title, List<Stop> stops) {}

    /** What a stop stands for. */
    public enum Kind {
        BUNDLES,
        WAITING,
        SLICE,
        PLACE,
        LACK
    }

    /**
     * A box of the flow.
     *
     * @param nodes those that the group holds there
     * @param hosts for a slice, whether the group is on each of its hosts
     */
    public record Stop(
            Kind kind,
            String name,
            List<String> details,
            int bundles,
            List<NodeSummary> nodes,
            List<Boolean> hosts,
            List<Guest> guests) {
        boolean isLaunched() {
            return nodes.stream().anyMatch(card -> card.state() == NodeSummary.State.LAUNCHED);
        }

        public String describe() {
            return Stream.of(
                            Stream.of(name),
                            details.stream(),
                            guests.stream().map(guest -> "inside: " + guest.describe()))
                    .flatMap(parts -> parts)
                    .collect(Collectors.joining(" · "));
        }
    }

    /** Work inside bundles, with the part of them that it fills. */
    public record Guest(Workload workload, String name, int placed, int waiting, double part) {
        public String describe() {
            return name + (placed > 0 ? " ×" + placed : "") + (waiting > 0 ? ", " + waiting + " waiting" : "");
        }
    }

    /** Bundles that go from a stop of one column to a stop of the next. */
    public record Flow(int column, int from, int to, int bundles) {}

    /** Split replicas past these share a card. */
    private static final int MOST_SPLIT = 8;

    /** The split groups first, then those that wait. */
    public static List<GroupModel> of(ShownPlan result) {
        BundleFlowBuilder flows = new BundleFlowBuilder(result);
        List<GroupModel> groups = new ArrayList<>();
        for (WorkloadOutcome outcome : result.plan().outcomes()) {
            List<WorkloadOutcome.Span> spans = outcome.groups();
            List<WorkloadOutcome.Span> whole = new ArrayList<>();
            List<WorkloadOutcome.Span> moreSplit = new ArrayList<>();
            int split = 0;
            for (int copy = 0; copy < spans.size(); copy++) {
                WorkloadOutcome.Span span = spans.get(copy);
                if (!result.split().contains(outcome.name()) || slices(result, outcome, List.of(span)) < 2) {
                    whole.add(span);
                } else if (++split > MOST_SPLIT) {
                    moreSplit.add(span);
                } else {
                    groups.add(flows.of(
                            outcome,
                            List.of(span),
                            spans.size() > 1 ? ", group " + (copy + 1) + " of " + spans.size() : "",
                            true));
                }
            }
            if (!moreSplit.isEmpty()) {
                groups.add(flows.of(outcome, moreSplit, ", " + Words.count(moreSplit.size(), "more group"), true));
            }
            if (!whole.isEmpty()) {
                groups.add(flows.of(
                        outcome, whole, spans.size() > 1 ? ", " + Words.count(whole.size(), "group") : "", false));
            }
        }
        groups.sort(Comparator.comparing((GroupModel group) -> !group.split).thenComparing(group -> !group.waits()));
        return groups;
    }

    static long slices(ShownPlan result, WorkloadOutcome outcome, List<WorkloadOutcome.Span> spans) {
        return spans.stream()
                .flatMapToInt(WorkloadOutcome.Span::units)
                .map(outcome.units()::node)
                .filter(node -> node != UnitPlacements.NOWHERE)
                .mapToObj(node -> result.cards().get(node).node().slice())
                .filter(Objects::nonNull)
                .distinct()
                .count();
    }

    public boolean waits() {
        return columns.get(0).stops.stream().anyMatch(stop -> stop.kind == Kind.WAITING);
    }

    public String describe() {
        return title + " · " + verdict + (reason.isEmpty() ? "" : " · " + reason);
    }
}
