package dev.berth.views.whatif;

import dev.berth.engine.explain.Catalog;
import dev.berth.engine.format.LabelReader;
import dev.berth.engine.label.Labels;
import dev.berth.engine.label.Selector;
import dev.berth.engine.source.InputException;
import dev.berth.engine.source.Location;
import dev.berth.engine.source.Words;
import dev.berth.views.model.WhatIf;
import dev.berth.views.model.Workbench;
import dev.berth.views.widget.PickField.Pick;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Adds to the what-if, and takes from it. */
record Experiments(Workbench bench) {
    /** One part of the what-if, and how to take it back. */
    record Active(String text, Runnable undo) {}

    private static final int MOST_VALUES = 6;

    private WhatIf now() {
        return bench.planning.whatIf().get();
    }

    /** What can be taken away: the picked node or slice, then the values of each label. */
    List<Pick> suggestions() {
        List<Pick> picks = new ArrayList<>();
        bench.planning.current().ifPresent(result -> {
            result.card(bench.selection.node())
                    .ifPresent(card -> picks.add(new Pick(
                            "Node " + card.node().shortName(),
                            Labels.NODE_ID + "=" + card.node().labels().get(Labels.NODE_ID))));
            Optional.ofNullable(bench.selection.slice())
                    .ifPresent(slice -> picks.add(new Pick("Slice " + slice, Labels.SLICE_NAME + "=" + slice)));
            Catalog catalog = result.analysis().catalog();
            Stream.concat(
                            Stream.of(Labels.MARKET_TYPE, Labels.ZONE, Labels.SLICE_NAME, Labels.NODE_GROUP),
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

    /** Throws {@link InputException} for what is no selector. */
    void takeAway(String selector, boolean forGood) {
        Selector parsed = named(selector.strip()).orElseGet(() -> LabelReader.selector(selector));
        if (parsed.isEmpty()) {
            throw new InputException(Location.startOf("selector"), "Type a selector, or pick one from the list.");
        }
        Stream<String> types = bench.planning.current().filter(result -> forGood).stream()
                .flatMap(result -> Stream.of(result.match(parsed))
                        .flatMap(match -> Stream.concat(
                                match.types().stream(),
                                parsed.names(Labels.NODE_ID) || parsed.names(Labels.SLICE_NAME)
                                        ? Stream.empty()
                                        : match.undeclaredTypes().stream())));
        set(
                Stream.concat(now().without().stream(), Stream.of(parsed))
                        .distinct()
                        .toList(),
                Stream.concat(now().unavailable().stream(), types).collect(Collectors.toCollection(TreeSet::new)),
                now().more());
    }

    /** A bare name stands for the node type, slice or node that has it. */
    private Optional<Selector> named(String name) {
        return bench.planning
                .current()
                .flatMap(result -> Stream.of(Labels.NODE_GROUP, Labels.SLICE_NAME, Labels.NODE_ID)
                        .filter(key -> result.analysis().catalog().values(key).containsKey(name))
                        .findFirst())
                .map(key -> Selector.of(key, name));
    }

    void outOfStock(String type) {
        set(
                now().without(),
                Stream.concat(now().unavailable().stream(), Stream.of(type))
                        .collect(Collectors.toCollection(TreeSet::new)),
                now().more());
    }

    void grow(String workload, int by) {
        Map<String, Integer> more = new TreeMap<>(now().more());
        more.merge(workload, by, Integer::sum);
        more.values().remove(0);
        set(now().without(), now().unavailable(), more);
    }

    List<Active> active() {
        WhatIf now = now();
        return Stream.of(
                        now.without().stream()
                                .map(gone -> new Active(
                                        "without " + gone,
                                        () -> set(
                                                now.without().stream()
                                                        .filter(other -> !other.equals(gone))
                                                        .toList(),
                                                now.unavailable(),
                                                now.more()))),
                        now.unavailable().stream()
                                .map(type -> new Active(
                                        type + " out of stock",
                                        () -> set(
                                                now.without(),
                                                now.unavailable().stream()
                                                        .filter(other -> !other.equals(type))
                                                        .collect(Collectors.toCollection(TreeSet::new)),
                                                now.more()))),
                        now.more().entrySet().stream()
                                .map(more -> new Active(
                                        more.getKey() + " +" + more.getValue(),
                                        () -> grow(more.getKey(), -more.getValue()))))
                .flatMap(each -> each)
                .toList();
    }

    private void set(List<Selector> without, Set<String> unavailable, Map<String, Integer> more) {
        bench.planning.whatIf().set(new WhatIf(without, unavailable, more));
    }
}
