package dev.berth.views.groups;

import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.cluster.TpuSlice;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.label.Labels;
import dev.berth.engine.label.Selector;
import dev.berth.engine.plan.UnitPlacements;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Gang;
import dev.berth.engine.workload.PlacementStrategy;
import dev.berth.views.groups.GroupModel.Kind;
import dev.berth.views.groups.GroupModel.Stop;
import dev.berth.views.state.planning.NodeSummary;
import dev.berth.views.state.planning.ShownPlan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out where the bundles of a plan's groups flow. */
final class BundleFlowBuilder {
    /** Equal bundles: the same request, on the same choice, all placed or all waiting. */
    record Request(Bundle bundle, int fallback, boolean placed) {}

    /** One bundle, with its index in its group; {@code card} is null while it waits. */
    record Unit(
            int number,
            int index,
            Request request,
            @Nullable NodeSummary card) {}

    /** What the bundles of a stop have in common; {@code key} tells apart those of one name. */
    private record Place(Kind kind, String name, Object key) {}

    static final String HAS_ROOM = "has room";

    private static final int MOST_STOPS = 8;
    private static final int MOST_NODES = 6;

    private final ShownPlan result;
    private final BundleShortage shortage;
    private final WorkInsideGroups guests;
    private final Map<String, TpuSlice> slices = new HashMap<>();
    private final Map<String, RuleId> causes = new HashMap<>();

    BundleFlowBuilder(ShownPlan result) {
        this.result = result;
        shortage = new BundleShortage(result);
        result.slices().forEach(slice -> slices.put(slice.name(), slice));
        guests = new WorkInsideGroups(result.plan());
        result.analysis().findings().stream()
                .filter(finding -> finding.workload() != null && finding.severity() != Severity.INFO)
                .forEach(finding -> causes.putIfAbsent(finding.workload(), finding.rule()));
    }

    GroupModel of(WorkloadOutcome outcome, List<WorkloadOutcome.Span> spans, String which, boolean split) {
        List<Unit> units = units(outcome, spans);
        List<NodeSummary> cards = nodes(units);
        Gang gang = outcome.workload().demand() instanceof Demand.Gangs gangs ? gangs.primary() : null;
        Map<String, Function<NodeSummary, Place>> stages = stages(cards, gang);
        // From the outermost place inwards, so that ribbons do not cross.
        List<Function<NodeSummary, Place>> outwards = List.copyOf(stages.values());
        for (Function<NodeSummary, Place> stage : outwards) {
            units.sort(Comparator.comparing(
                    unit -> unit.card == null ? null : stage.apply(unit.card).name,
                    Comparator.nullsLast(
                            Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()))));
        }
        List<GroupModel.Column> columns = new ArrayList<>();
        List<GroupModel.Flow> flows = new ArrayList<>();
        List<List<Unit>> before = parts(
                units,
                Unit::request,
                Comparator.comparing((List<Unit> part) -> part.get(0).card == null)
                        .thenComparingInt(part ->
                                part.stream().mapToInt(Unit::number).min().orElse(0)));
        columns.add(new GroupModel.Column("Bundles", Lists.map(before, part -> bundles(outcome, part, units))));
        for (Map.Entry<String, Function<NodeSummary, Place>> stage : stages.entrySet()) {
            boolean first = columns.size() == 1;
            Function<Unit, Place> place = unit -> unit.card == null
                    ? lack(outcome, unit, units)
                    : stage.getValue().apply(unit.card);
            Map<Request, Place> lacks = new HashMap<>();
            Function<Unit, Place> known = unit -> unit.card == null
                    ? lacks.computeIfAbsent(unit.request, request -> place.apply(unit))
                    : place.apply(unit);
            List<List<Unit>> parts = parts(
                    Lists.filter(units, unit -> first || unit.card != null),
                    known,
                    Comparator.comparing(part -> part.get(0).card == null));
            flows.addAll(between(columns.size() - 1, before, parts));
            columns.add(new GroupModel.Column(
                    stage.getKey(),
                    Lists.map(
                            parts,
                            part -> stop(
                                    part, part.stream().map(known).distinct().toList()))));
            before = parts;
        }
        long waiting = spans.stream()
                .filter(span -> outcome.units().node(span.end() - 1) == UnitPlacements.NOWHERE)
                .count();
        long onSlices = GroupModel.slices(result, outcome, spans);
        PlacementStrategy strategy = gang != null
                ? gang.strategy()
                : ((Demand.Slices) outcome.workload().demand()).strategy();
        String extent = onSlices > 0 ? Words.count(onSlices, "slice") : Words.count(cards.size(), "node");
        String where = cards.isEmpty() ? "" : " · " + extent;
        String state = stateSuffix(outcome, waiting, spans.size());
        RuleId cause = waiting == 0 || outcome.status().runs() ? null : causes.get(outcome.name());
        return new GroupModel(
                outcome,
                outcome.name() + which,
                split ? "SPLIT across " + onSlices + " slices" : strategy + where + state,
                split,
                cause == null ? "" : cause.summary(),
                columns,
                flows);
    }

    private List<Unit> units(WorkloadOutcome outcome, List<WorkloadOutcome.Span> spans) {
        List<Unit> units = new ArrayList<>();
        for (WorkloadOutcome.Span span : spans) {
            span.units().forEach(unit -> {
                int fallback = outcome.units().fallback(unit);
                int node = outcome.units().node(unit);
                Bundle bundle = outcome.workload().demand() instanceof Demand.Gangs gangs
                        ? gangs.choices().get(fallback).bundles().get(unit - span.first())
                        : new Bundle(outcome.held(unit), Selector.ANY);
                units.add(new Unit(
                        unit,
                        unit - span.first(),
                        new Request(bundle, fallback, node != UnitPlacements.NOWHERE),
                        node == UnitPlacements.NOWHERE ? null : result.cards().get(node)));
            });
        }
        return units;
    }

    private static List<NodeSummary> nodes(List<Unit> units) {
        Map<Integer, NodeSummary> byNumber = new TreeMap<>();
        units.stream().flatMap(unit -> Stream.ofNullable(unit.card)).forEach(card -> byNumber.put(card.number(), card));
        return List.copyOf(byNumber.values());
    }

    /** By its title, each kind of place that the nodes are in, from the innermost. */
    private static Map<String, Function<NodeSummary, Place>> stages(List<NodeSummary> cards, @Nullable Gang gang) {
        long loose = cards.stream().filter(card -> card.node().slice() == null).count();
        Map<String, Function<NodeSummary, Place>> stages = new LinkedHashMap<>();
        stages.put(innermostTitle(cards.size(), loose), card -> innermostPlace(card.node(), loose));
        String own = gang == null ? null : gang.domain();
        String domain =
                own == null || own.equals(Labels.ZONE) || Labels.PER_HOST.contains(own) ? Labels.GPU_DOMAIN : own;
        for (String label : List.of(domain, Labels.ZONE)) {
            if (cards.stream().anyMatch(card -> card.node().labels().containsKey(label))) {
                stages.put(
                        label.equals(Labels.ZONE) ? "Zones" : "Domains",
                        card -> new Place(
                                Kind.PLACE,
                                card.node()
                                        .labels()
                                        .getOrDefault(
                                                label, card.node().unknown().hasLabel(label) ? "unknown" : "none"),
                                ""));
            }
        }
        return stages;
    }

    private Place lack(WorkloadOutcome outcome, Unit unit, List<Unit> units) {
        String lacks;
        if (outcome.workload().demand() instanceof Demand.Gangs gangs) {
            Gang gang = gangs.choices().get(unit.request.fallback);
            lacks = shortage.of(gang, unit.request.bundle, Collections.frequency(gang.bundles(), unit.request.bundle));
        } else {
            lacks = shortage.of(
                    (Demand.Slices) outcome.workload().demand(),
                    Lists.filter(units, each -> each.card == null).size());
        }
        return new Place(
                Kind.LACK,
                (lacks.isEmpty() ? HAS_ROOM + "\nbut not with the whole group" : lacks)
                        + (outcome.unseen() == null ? "" : "\nas far as Berth can see"),
                "");
    }

    /** The units by a key. Past the most that a column shows, the rest are one part, or two if some of them wait. */
    private static List<List<Unit>> parts(List<Unit> units, Function<Unit, ?> key, Comparator<List<Unit>> order) {
        List<List<Unit>> all = new ArrayList<>(units.stream()
                .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
                .values());
        all.sort(order);
        List<List<Unit>> parts = new ArrayList<>();
        for (boolean placed : List.of(true, false)) {
            List<List<Unit>> own = Lists.filter(all, part -> part.get(0).request.placed == placed);
            parts.addAll(own.size() <= MOST_STOPS ? own : own.subList(0, MOST_STOPS - 1));
            if (own.size() > MOST_STOPS) {
                parts.add(
                        own.stream().skip(MOST_STOPS - 1).flatMap(List::stream).toList());
            }
        }
        return parts;
    }

    private static List<GroupModel.Flow> between(int column, List<List<Unit>> left, List<List<Unit>> right) {
        Map<Integer, Integer> target = new HashMap<>();
        IntStream.range(0, right.size()).forEach(to -> right.get(to).forEach(unit -> target.put(unit.number, to)));
        List<GroupModel.Flow> flows = new ArrayList<>();
        for (int from = 0; from < left.size(); from++) {
            Map<Integer, Integer> counts = new TreeMap<>();
            left.get(from).stream()
                    .flatMap(unit -> Stream.ofNullable(target.get(unit.number)))
                    .forEach(to -> counts.merge(to, 1, Integer::sum));
            for (Map.Entry<Integer, Integer> count : counts.entrySet()) {
                flows.add(new GroupModel.Flow(column, from, count.getKey(), count.getValue()));
            }
        }
        return flows;
    }

    private Stop stop(List<Unit> part, List<Place> places) {
        Place place = places.get(0);
        List<NodeSummary> nodes = nodes(part);
        if (place.kind == Kind.LACK) {
            List<String> lines = places.size() > 1
                    ? List.of(places.size() + " more shortages")
                    : place.name.lines().toList();
            return new Stop(
                    Kind.LACK, lines.get(0), lines.subList(1, lines.size()), part.size(), nodes, List.of(), List.of());
        }
        TpuSlice slice = place.kind == Kind.SLICE && places.size() == 1 ? slices.get(place.name) : null;
        if (slice == null) {
            String name = places.size() > 1 ? places.size() + " more" : place.name;
            String detail =
                    Words.count(part.size(), "bundle") + (nodes.size() > 1 ? ", " + nodes.size() + " nodes" : "");
            return new Stop(
                    Kind.PLACE,
                    name,
                    part.size() == 1 ? List.of() : List.of(detail),
                    part.size(),
                    nodes,
                    List.of(),
                    List.of());
        }
        Set<String> held = nodes.stream().map(card -> card.node().id()).collect(Collectors.toSet());
        return new Stop(
                Kind.SLICE,
                place.name,
                List.of(nodes.size() + " of " + Words.count(slice.hosts().size(), "host") + " · " + slice.shapeName()),
                part.size(),
                nodes,
                Lists.map(slice.hosts(), host -> held.contains(host.id())),
                List.of());
    }

    private Stop bundles(WorkloadOutcome outcome, List<Unit> part, List<Unit> all) {
        Request request = part.get(0).request;
        Kind kind = request.placed ? Kind.BUNDLES : Kind.WAITING;
        if (part.stream().anyMatch(unit -> !unit.request.equals(request))) {
            return new Stop(
                    kind,
                    part.size() + " more bundles",
                    List.of(),
                    part.size(),
                    List.of(),
                    List.of(),
                    guests.in(outcome, part, all));
        }
        Resources asked = request.bundle.resources().visible().positive();
        Resources named = asked.filter((name, amount) -> !name.startsWith(Resources.ACCELERATOR_PREFIX));
        Resources lead =
                named.hasAccelerator() ? named.filter((name, amount) -> Resources.DEVICES.contains(name)) : named;
        List<String> rest = asked.amounts().keySet().stream()
                .filter(name -> !lead.names(name))
                .map(name -> named.names(name)
                        ? Resources.describe(name, asked.get(name))
                        : name.substring(Resources.ACCELERATOR_PREFIX.length()))
                .toList();
        List<String> details = new ArrayList<>();
        if (request.fallback > 0) {
            details.add("on fallback " + request.fallback);
        }
        if (!rest.isEmpty()) {
            details.add("with " + String.join(", ", rest));
        }
        request.bundle.selector().clauses().stream()
                .limit(3)
                .forEach(clause -> details.add(clause.toString().replaceFirst("^ray\\.io/", "")));
        return new Stop(
                kind,
                part.size() + " × " + lead,
                details,
                part.size(),
                List.of(),
                List.of(),
                guests.in(outcome, part, all));
    }

    private static String stateSuffix(WorkloadOutcome outcome, long waitingGroups, int groupCount) {
        if (outcome.ended()) {
            return " · has ended";
        }
        if (waitingGroups == 0) {
            return "";
        }
        return " · " + (groupCount > 1 ? waitingGroups + " " : "")
                + (outcome.status().runs() ? "queued" : outcome.status().phrase());
    }

    private static String innermostTitle(int nodeCount, long nodesOutsideSlices) {
        if (nodeCount == 0) {
            return "Lacks";
        }
        if (nodesOutsideSlices == 0) {
            return "Slices";
        }
        return nodesOutsideSlices == nodeCount ? "Nodes" : "Slices and nodes";
    }

    /** Returns the node's slice, or else the node itself. If there are many nodes, those of one type, domain and zone share a place. */
    private static Place innermostPlace(RayNode node, long nodesOutsideSlices) {
        if (node.slice() != null) {
            return new Place(Kind.SLICE, node.slice(), "");
        }
        if (nodesOutsideSlices <= MOST_NODES) {
            return new Place(Kind.PLACE, node.shortName(), node.id());
        }
        return new Place(
                Kind.PLACE,
                node.group(),
                List.of(
                        String.valueOf(node.labels().get(Labels.GPU_DOMAIN)),
                        String.valueOf(node.labels().get(Labels.ZONE))));
    }
}
