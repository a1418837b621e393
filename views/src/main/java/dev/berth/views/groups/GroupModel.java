package dev.berth.views.groups;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.plan.Outcome;
import dev.berth.engine.plan.Units;
import dev.berth.engine.source.Words;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Strategy;
import dev.berth.views.model.NodeCard;
import dev.berth.views.model.Result;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One placement group of a workload. */
public record GroupModel(Result result, Outcome outcome, Outcome.Span span, int copy, int copies) {
    /** Bundles, joined to where they are; {@code slice} is empty outside any. A large group has a link for each slice. */
    public record Link(String bundles, String target, String slice, boolean placed, boolean launched) {}

    private static final int MOST_LINKS = 10;
    private static final int MOST_COPIES = 50;

    public static List<GroupModel> of(Result result) {
        List<GroupModel> groups = new ArrayList<>();
        for (Outcome outcome : result.plan().outcomes()) {
            List<Outcome.Span> spans = outcome.groups();
            IntStream.range(0, Math.min(MOST_COPIES, spans.size()))
                    .forEach(copy -> groups.add(new GroupModel(result, outcome, spans.get(copy), copy, spans.size())));
        }
        groups.sort(Comparator.comparing(group -> !result.split().contains(group.outcome.name())));
        return groups;
    }

    public String title() {
        return outcome.name() + (copies > 1 ? ", replica " + (copy + 1) + " of " + copies : "");
    }

    private Set<String> slices() {
        return span.units()
                .mapToObj(this::card)
                .flatMap(Optional::stream)
                .flatMap(card -> Stream.ofNullable(card.node().slice()))
                .collect(Collectors.toSet());
    }

    public boolean isSplit() {
        return result.split().contains(outcome.name()) && slices().size() > 1;
    }

    public String verdict() {
        Demand demand = outcome.workload().demand();
        Strategy strategy =
                demand instanceof Demand.Gangs gangs ? gangs.primary().strategy() : ((Demand.Slices) demand).strategy();
        return isSplit()
                ? "SPLIT across " + slices().size() + " slices"
                : card(span.first()).isEmpty()
                        ? strategy + " · no place"
                        : strategy + (slices().isEmpty() ? "" : " · " + Words.count(slices().size(), "slice"));
    }

    private Optional<NodeCard> card(int unit) {
        return outcome.units().node(unit) == Units.NOWHERE
                ? Optional.empty()
                : Optional.of(result.cards().get(outcome.units().node(unit)));
    }

    public List<Link> links() {
        List<List<Integer>> parts = partition(unit -> unit);
        if (parts.size() > MOST_LINKS) {
            parts = partition(outcome.units()::node);
        }
        if (parts.size() > MOST_LINKS) {
            parts = partition(unit -> card(unit)
                    .map(card -> requireNonNullElse(
                            card.node().slice(), String.valueOf(card.node().type())))
                    .orElse(""));
        }
        if (parts.size() > MOST_LINKS) {
            parts = partition(unit -> 0);
        }
        return parts.stream()
                .map(this::link)
                .sorted(Comparator.comparing(Link::slice))
                .toList();
    }

    private List<List<Integer>> partition(Function<Integer, Object> key) {
        return List.copyOf(span.units()
                .boxed()
                .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
                .values());
    }

    private Link link(List<Integer> units) {
        List<NodeCard> cards = units.stream()
                .map(outcome.units()::node)
                .distinct()
                .filter(node -> node != Units.NOWHERE)
                .map(result.cards()::get)
                .toList();
        Set<String> slices = cards.stream()
                .map(card -> requireNonNullElse(card.node().slice(), ""))
                .collect(Collectors.toSet());
        Resources all = outcome.held(units.get(0));
        Resources held = all.hasAccelerator() ? all.filter((name, amount) -> Resources.DEVICES.contains(name)) : all;
        String bundles = units.size() == 1
                ? (units.get(0) - span.first()) + ": " + held
                : units.stream().allMatch(unit -> outcome.held(unit).equals(outcome.held(units.get(0))))
                        ? units.size() + " × " + held
                        : units.size() + " bundles";
        String nodes = cards.size() == 1 ? cards.get(0).node().shortName() : cards.size() + " nodes";
        String span = slices.size() > 1 ? slices.size() + " slices" : String.join("", slices);
        boolean launched = cards.stream().anyMatch(card -> card.state() == NodeCard.State.LAUNCHED);
        return new Link(bundles, cards.isEmpty() ? "no place" : nodes, span, !cards.isEmpty(), launched);
    }
}
