package dev.berth.views.picture;

import dev.berth.engine.cluster.Prices;
import dev.berth.engine.cluster.UnknownFields;
import dev.berth.engine.plan.PlanCost;
import dev.berth.engine.wording.Words;
import dev.berth.views.state.planning.NodeSummary;
import dev.berth.views.state.planning.ShownPlan;
import dev.berth.views.widget.Palette;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.scene.paint.Color;

/** A figure of each node, as one of a few steps of colour. */
public record HeatScale(Function<NodeSummary, Reading> reader, List<Legend.Entry> legend) {
    /**
     * One node's colours, with its figure in a word and in a phrase.
     *
     * @param known false if the figure is not, in which case the node is hatched
     */
    public record Reading(Color held, Color free, boolean known, String figure, String phrase) {}

    private static final List<Double> IDLE_STEPS = List.of(60.0, 600.0, 3600.0, 86_400.0);
    private static final List<String> IDLE_NAMES =
            List.of("idle under 1 min", "under 10 min", "under 1 h", "under a day", "longer");

    Reading of(NodeSummary card) {
        return reader.apply(card);
    }

    /** What is paid for and not held is a paler shade. */
    static HeatScale ofCost(ShownPlan result, Palette palette, List<NodeSummary> cards) {
        Prices prices = result.plan().scenario().settings().prices();
        List<Double> distinct = cards.stream()
                .flatMap(card -> Stream.ofNullable(prices.of(card.node())))
                .distinct()
                .sorted()
                .toList();
        int last = palette.ramp().size() - 1;
        Map<Double, Reading> readings = new HashMap<>();
        Map<Color, List<Double>> steps = new LinkedHashMap<>();
        for (int rank = 0; rank < distinct.size(); rank++) {
            double price = distinct.get(rank);
            Color colour = palette.ramp().get((int) Math.round(last * place(distinct, rank, last + 1)));
            steps.computeIfAbsent(colour, added -> new ArrayList<>()).add(price);
            readings.put(
                    price,
                    new Reading(
                            colour,
                            palette.panel().interpolate(colour, 0.35),
                            true,
                            PlanCost.format(price),
                            PlanCost.format(price) + " an hour"));
        }
        List<Legend.Entry> legend = new ArrayList<>();
        PlanCost.of(result.plan())
                .ifPresent(cost -> legend.add(note(
                        (cost.unpriced().isEmpty() ? "" : "at least ") + PlanCost.format(cost.perHour())
                                + " an hour; a host:",
                        palette)));
        steps.forEach((colour, own) -> legend.add(new Legend.Entry(
                PlanCost.format(own.get(0)) + (own.size() > 1 ? "–" + PlanCost.format(own.get(own.size() - 1)) : ""),
                Legend.Mark.SOLID,
                colour)));
        if (cards.stream().anyMatch(card -> prices.of(card.node()) == null)) {
            legend.add(new Legend.Entry("price unknown", Legend.Mark.HATCHED, palette.muted()));
        }
        legend.add(
                note(distinct.isEmpty() ? "Add prices to see what hosts cost." : "pale: paid for, not held", palette));
        Reading unknown = new Reading(palette.otherWork(), palette.track(), false, "?", "price unknown");
        return new HeatScale(card -> readings.getOrDefault(prices.of(card.node()), unknown), legend);
    }

    /** From 0 to 1: by rank while each price can have a step of its own, else by ratio, since prices span orders of magnitude. */
    private static double place(List<Double> prices, int rank, int steps) {
        if (prices.size() <= steps) {
            return prices.size() == 1 ? 0.5 : rank / (prices.size() - 1.0);
        }
        double least = prices.get(prices.get(0) > 0 ? 0 : 1);
        return Math.log(Math.max(1, prices.get(rank) / least)) / Math.log(prices.get(prices.size() - 1) / least);
    }

    /** Only a scenario's {@code idle_s} gives the time, so an empty node without it has been idle for nobody knows how long. */
    static HeatScale ofIdleTime(Palette palette, List<NodeSummary> cards) {
        Reading busy = new Reading(palette.smallWork(), palette.track(), true, "busy", "busy");
        Reading fresh = new Reading(palette.smallWork(), palette.track(), true, "new", "not started yet");
        Reading unknown = new Reading(palette.otherWork(), palette.track(), false, "?", "idle time unknown");
        Function<NodeSummary, Reading> reader = card -> {
            double seconds = card.node().idleSeconds();
            if (!card.tenants().isEmpty()
                    || (card.isUsageKnown()
                            && card.free().keySet().stream().anyMatch(name -> card.used(name) > 0.001))) {
                return busy;
            }
            if (card.state() == NodeSummary.State.LAUNCHED) {
                return fresh;
            }
            if (seconds <= 0 || card.node().unknown().has(UnknownFields.IDLE)) {
                return unknown;
            }
            Color colour = palette.ramp().get((int)
                    IDLE_STEPS.stream().filter(step -> seconds >= step).count());
            String time = Words.briefly(Duration.ofSeconds((long) Math.ceil(seconds)));
            return new Reading(colour, colour, true, time, "idle for " + time);
        };
        Set<Reading> seen = cards.stream().map(reader).collect(Collectors.toSet());
        List<Legend.Entry> legend = new ArrayList<>(List.of(new Legend.Entry("busy", Legend.Mark.SOLID, busy.held)));
        if (seen.stream().anyMatch(reading -> palette.ramp().contains(reading.held))) {
            IntStream.range(0, IDLE_NAMES.size())
                    .forEach(step -> legend.add(new Legend.Entry(
                            IDLE_NAMES.get(step),
                            Legend.Mark.SOLID,
                            palette.ramp().get(step))));
        }
        if (seen.contains(unknown)) {
            legend.add(new Legend.Entry(unknown.phrase, Legend.Mark.HATCHED, palette.muted()));
        }
        return new HeatScale(reader, legend);
    }

    private static Legend.Entry note(String text, Palette palette) {
        return new Legend.Entry(text, Legend.Mark.NONE, palette.muted());
    }
}
