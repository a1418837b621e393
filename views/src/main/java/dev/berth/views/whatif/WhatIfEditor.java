package dev.berth.views.whatif;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.explain.evidence.NodeCatalog;
import dev.berth.engine.format.kind.LabelReader;
import dev.berth.engine.input.InputException;
import dev.berth.engine.label.Labels;
import dev.berth.engine.label.Selector;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.wording.Words;
import dev.berth.views.state.planning.ShownPlan;
import dev.berth.views.state.selection.PlanContext;
import dev.berth.views.widget.SuggestingTextField.Pick;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Adds to the what-if, and takes from it. */
record WhatIfEditor(PlanContext context) {
    /** One part of the what-if, and how to take it back. */
    record Active(String text, Runnable undo) {}

    private static final int MOST_VALUES = 6;

    private WhatIf now() {
        return context.planner().whatIf().get();
    }

    /** What can be taken away: the picked node or slice, then the values of each label. */
    List<Pick> suggestions() {
        List<Pick> picks = new ArrayList<>();
        context.planner().current().ifPresent(result -> {
            result.card(context.selection().node())
                    .ifPresent(card -> picks.add(new Pick(
                            "Node " + card.node().shortName(),
                            Labels.NODE_ID + "=" + card.node().labels().get(Labels.NODE_ID))));
            Optional.ofNullable(context.selection().slice())
                    .ifPresent(slice -> picks.add(new Pick("Slice " + slice, Labels.SLICE_NAME + "=" + slice)));
            NodeCatalog catalog = result.catalog();
            for (String key : List.of(Labels.MARKET_TYPE, Labels.ZONE)) {
                result.cluster().failureDomains(key).stream()
                        .limit(MOST_VALUES)
                        .forEach(value -> picks.add(new Pick(key + "=" + value, key + "=" + value)));
            }
            Stream.concat(
                            Stream.of(Labels.SLICE_NAME, Labels.NODE_GROUP),
                            catalog.keys().stream().filter(key -> !key.startsWith("ray.io/")))
                    .forEach(key -> catalog.values(key).entrySet().stream()
                            .filter(value -> value.getValue() > 0)
                            .limit(MOST_VALUES)
                            .forEach(value -> picks.add(new Pick(
                                    key + "=" + value.getKey() + " (" + Words.count(value.getValue(), "node") + ")",
                                    key + "=" + value.getKey()))));
        });
        return picks;
    }

    /** Throws {@link InputException} for what is no selector, or matches nothing. */
    void takeAway(String selector, boolean forGood) {
        Selector parsed = named(selector.strip()).orElseGet(() -> LabelReader.selector(selector));
        if (parsed.isEmpty()) {
            throw new InputException("selector", "Type a selector, or pick one from the list.");
        }
        Cluster cluster = context.planner().current().map(ShownPlan::cluster).orElse(Cluster.EMPTY);
        UnaryOperator<WhatIf> losing = from -> forGood
                ? from.outage(parsed, cluster)
                : from.withoutNodes(Stream.concat(from.without().stream(), Stream.of(parsed)));
        losing.apply(WhatIf.NONE).checkedAgainst(cluster, "selector");
        set(losing.apply(now()));
    }

    /** Why the what-if no longer fits the cluster, as after an edit or a change of environment; empty if it does. */
    Optional<String> misfit() {
        try {
            context.planner().current().ifPresent(result -> now().checkedAgainst(result.cluster(), "selector"));
            return Optional.empty();
        } catch (InputException refused) {
            return Optional.ofNullable(refused.getMessage());
        }
    }

    /** A bare name stands for the node type, slice or node that has it. */
    private Optional<Selector> named(String name) {
        return context.planner()
                .current()
                .flatMap(result -> Stream.of(Labels.NODE_GROUP, Labels.SLICE_NAME, Labels.NODE_ID)
                        .filter(key -> result.catalog().values(key).containsKey(name))
                        .findFirst())
                .map(key -> Selector.of(key, name));
    }

    void outOfStock(String type) {
        set(now().outOfStock(Stream.concat(now().unavailable().stream(), Stream.of(type))));
    }

    void grow(String workload, int by) {
        set(now().growing(workload, by));
    }

    List<Active> active() {
        WhatIf now = now();
        List<Active> active = new ArrayList<>();
        for (Selector gone : now.without()) {
            active.add(new Active(
                    "without " + gone,
                    () -> set(now.withoutNodes(now.without().stream().filter(other -> !other.equals(gone))))));
        }
        for (String type : now.unavailable()) {
            active.add(new Active(
                    type + " out of stock",
                    () -> set(now.outOfStock(now.unavailable().stream().filter(other -> !other.equals(type))))));
        }
        now.more().forEach((workload, by) -> active.add(new Active(workload + " +" + by, () -> grow(workload, -by))));
        return active;
    }

    private void set(WhatIf whatIf) {
        context.planner().whatIf().set(whatIf);
    }
}
