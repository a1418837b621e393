package dev.berth.views.fleet;

import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.collect.Lists;
import dev.berth.views.picture.Colouring;
import dev.berth.views.picture.ResourceGauge;
import dev.berth.views.state.planning.NodeSummary;
import dev.berth.views.state.planning.ShownPlan;
import dev.berth.views.widget.Palette;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The nodes of a plan in sections, ready to be laid out at any size.
 *
 * @param shown the resource that a tile shows first; empty for what each node is for
 * @param changed the ids of the nodes that are new, or hold other work than in the plan before
 * @param gone how many nodes of the plan before are in this one no more
 */
record FleetModel(
        ShownPlan result, List<Section> sections, Colouring colouring, String shown, Set<String> changed, int gone) {
    /** The nodes that share a value of the grouping label, with the most resources that one of them has. */
    record Section(String name, String detail, List<Run> runs, int resources) {}

    /** One slice, or one node outside any; {@code split} names a workload on it that is split across slices. */
    record Run(
            List<NodeSummary> cards,
            @Nullable String slice,
            String shape,
            @Nullable String split) {}

    private static final int MOST_SECTIONS = 500;

    /** Groups by node type if {@code key} is empty. */
    static FleetModel of(
            ShownPlan result, @Nullable ShownPlan before, String key, String shown, Colouring.By by, Palette palette) {
        List<NodeSummary> cards = result.cardsWithTakenAway();
        Map<String, NodeSummary> earlier = new HashMap<>();
        (before == null ? List.<NodeSummary>of() : before.cardsWithTakenAway())
                .forEach(card -> earlier.put(card.node().id(), card));
        int had = earlier.size();
        Set<String> changed = new HashSet<>();
        for (NodeSummary card : cards) {
            NodeSummary old = earlier.remove(card.node().id());
            if (old == null || !old.isLike(card)) {
                changed.add(card.node().id());
            }
        }
        // Where most nodes went and most are new, this is another cluster, not a change.
        boolean related = had > 0 && (earlier.size() * 2 <= had || (had - earlier.size()) * 2 >= cards.size());
        return new FleetModel(
                result,
                sections(result, cards, key, shown),
                new Colouring(result, palette, by, cards, NodeSummary::resources),
                shown,
                related ? changed : Set.of(),
                related ? earlier.size() : 0);
    }

    private static List<Section> sections(ShownPlan result, List<NodeSummary> cards, String key, String shown) {
        Map<String, String> shapes = new HashMap<>();
        result.slices()
                .forEach(slice -> shapes.put(
                        slice.name(),
                        slice.shapeName()
                                + (slice.isWhole()
                                        ? ""
                                        : ", "
                                                + (slice.hostsNeeded()
                                                        - slice.hosts().size()) + " missing")));
        Map<String, Map<String, List<NodeSummary>>> grouped = new LinkedHashMap<>();
        for (NodeSummary card : cards) {
            RayNode node = card.node();
            String name = key.isEmpty() ? node.group() : labelValueOf(node, key);
            String section = grouped.size() < MOST_SECTIONS || grouped.containsKey(name) ? name : "others";
            String run = node.slice() == null ? "\0" + node.id() : node.slice();
            grouped.computeIfAbsent(section, added -> new LinkedHashMap<>())
                    .computeIfAbsent(run, added -> new ArrayList<>(4))
                    .add(card);
        }
        return grouped.entrySet().stream()
                .sorted(Comparator.comparing(entry -> key.isEmpty()
                        && entry.getValue().values().stream()
                                .allMatch(run -> run.get(0).node().head())))
                .map(entry -> section(
                        entry.getKey(), Lists.map(entry.getValue().values(), run -> run(result, run, shapes)), shown))
                .toList();
    }

    private static Run run(ShownPlan result, List<NodeSummary> cards, Map<String, String> shapes) {
        String slice = cards.get(0).node().slice();
        if (slice == null) {
            return new Run(cards, null, "", null);
        }
        String split = cards.stream()
                .flatMap(card -> card.tenants().stream())
                .map(tenant -> tenant.outcome().name())
                .filter(result.split()::contains)
                .findFirst()
                .orElse(null);
        return new Run(cards, slice, shapes.getOrDefault(slice, NodeSummary.State.TAKEN_AWAY.phrase), split);
    }

    private static Section section(String name, List<Run> runs, String shown) {
        List<NodeSummary> cards =
                runs.stream().flatMap(run -> run.cards.stream()).toList();
        return new Section(
                name,
                tally(cards),
                runs,
                cards.stream()
                        .mapToInt(card -> resources(card, shown).size())
                        .max()
                        .orElse(0));
    }

    static String tally(List<NodeSummary> cards) {
        List<NodeSummary.State> states = Lists.map(cards, NodeSummary::state);
        int launched = Collections.frequency(states, NodeSummary.State.LAUNCHED);
        int ended = Collections.frequency(states, NodeSummary.State.ENDED);
        int away = Collections.frequency(states, NodeSummary.State.TAKEN_AWAY);
        return (states.size() - launched - away) + " running" + (launched > 0 ? ", " + launched + " to launch" : "")
                + (ended > 0 ? ", " + ended + " to end" : "") + (away > 0 ? ", " + away + " taken away" : "");
    }

    /** The first is there even if the node has none of it. */
    private static List<String> resources(NodeSummary card, String shown) {
        String first = shown.isEmpty() ? card.resource() : shown;
        List<String> names = new ArrayList<>(card.resources());
        names.remove(first);
        names.add(0, first);
        return names;
    }

    List<ResourceGauge> gauges(NodeSummary card, int most) {
        return resources(card, shown).stream()
                .limit(most)
                .map(name -> ResourceGauge.of(card, name))
                .toList();
    }

    private static String labelValueOf(RayNode node, String key) {
        return node.labels().getOrDefault(key, node.unknown().hasLabel(key) ? "unknown" : "without " + key);
    }
}
