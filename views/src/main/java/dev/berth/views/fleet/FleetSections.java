package dev.berth.views.fleet;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.cluster.TpuSlice;
import dev.berth.engine.collect.Lists;
import dev.berth.views.picture.CanvasPrimitives;
import dev.berth.views.picture.ColourScheme;
import dev.berth.views.picture.NodeResourceShares;
import dev.berth.views.state.planning.PlannedNodeViewData;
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
 * The nodes of a plan grouped into sections, independent of the size at which they are drawn.
 *
 * @param firstResource the resource that a tile shows first; empty for each node's main resource
 * @param changedNodeIds the ids of the nodes that are new, or hold different work than in the previous plan
 * @param goneCount how many nodes of the previous plan are missing from this one
 */
record FleetSections(
        ShownPlan shownPlan,
        List<Section> sections,
        ColourScheme colourScheme,
        String firstResource,
        Set<String> changedNodeIds,
        int goneCount) {
    /**
     * The nodes of one node type, or with one value of the label that the user groups by. {@code resources} is the
     * largest number of resources on any of these nodes.
     */
    record Section(String name, String detail, List<NodeRun> runs, int resources) {
        /**
         * Returns the node counts for the heading. If the heading would be wider than {@code width}, shortens "76
         * running, 9 to launch" to "76 +9 new", the wording of the Cluster tree, and "0 running, up to 4" to "up to 4".
         */
        String detailWithin(double width) {
            return CanvasPrimitives.headingWidth(name, detail) <= width
                    ? detail
                    : detail.replaceFirst(" running, (\\d+) to launch", " +$1 new")
                            .replaceFirst("^0 running, ", "");
        }
    }

    /**
     * Nodes that are drawn together: the hosts of one TPU slice, or a single node. {@code split} names a workload on
     * this slice that is spread over more slices than it needs, or is null.
     */
    record NodeRun(
            List<PlannedNodeViewData> nodes,
            @Nullable String slice,
            String shape,
            boolean broken,
            @Nullable String split) {}

    private static final int MAX_SECTIONS = 500;

    /** With more sections than this the picture needs scrolling, so the sections that launch the most nodes are put first. */
    private static final int SECTIONS_AT_A_GLANCE = 12;

    /**
     * Groups the nodes by the label {@code key}, or by node type if it is empty, and notes what changed since
     * {@code before}.
     */
    static FleetSections of(
            ShownPlan shownPlan,
            @Nullable ShownPlan before,
            String key,
            String firstResource,
            ColourScheme.Mode mode,
            Palette palette) {
        List<PlannedNodeViewData> nodes = shownPlan.nodesWithTakenAway();
        Map<String, PlannedNodeViewData> earlier = new HashMap<>();
        (before == null ? List.<PlannedNodeViewData>of() : before.nodesWithTakenAway())
                .forEach(node -> earlier.put(node.rayNode().id(), node));
        int earlierCount = earlier.size();
        Set<String> changed = new HashSet<>();
        for (PlannedNodeViewData node : nodes) {
            PlannedNodeViewData old = earlier.remove(node.rayNode().id());
            if (old == null || !old.hasSameOccupancy(node)) {
                changed.add(node.rayNode().id());
            }
        }
        // If most of the previous plan's nodes are gone and most of this plan's nodes are new, assume that the user
        // opened a different cluster, and highlight no node as changed.
        boolean related = earlierCount > 0
                && (earlier.size() * 2 <= earlierCount || (earlierCount - earlier.size()) * 2 >= nodes.size());
        return new FleetSections(
                shownPlan,
                sections(shownPlan, nodes, key, firstResource),
                new ColourScheme(shownPlan, palette, mode, nodes, PlannedNodeViewData::resources),
                firstResource,
                related ? changed : Set.of(),
                related ? earlier.size() : 0);
    }

    private static List<Section> sections(
            ShownPlan shownPlan, List<PlannedNodeViewData> nodes, String key, String firstResource) {
        Map<String, TpuSlice> slices = new HashMap<>();
        shownPlan.slices().forEach(slice -> slices.put(slice.name(), slice));
        Map<String, Map<String, List<PlannedNodeViewData>>> grouped = new LinkedHashMap<>();
        for (PlannedNodeViewData node : nodes) {
            RayNode rayNode = node.rayNode();
            String name = key.isEmpty() ? rayNode.group() : labelValueOf(rayNode, key);
            String section = grouped.size() < MAX_SECTIONS || grouped.containsKey(name) ? name : "others";
            String run = rayNode.slice() == null ? "\0" + rayNode.id() : rayNode.slice();
            grouped.computeIfAbsent(section, added -> new LinkedHashMap<>())
                    .computeIfAbsent(run, added -> new ArrayList<>(4))
                    .add(node);
        }
        List<Section> sections = new ArrayList<>(grouped.entrySet().stream()
                .sorted(Comparator.comparing(entry -> key.isEmpty()
                        && entry.getValue().values().stream()
                                .allMatch(run -> run.get(0).rayNode().head())))
                .map(entry -> section(
                        entry.getKey(),
                        Lists.map(entry.getValue().values(), run -> run(shownPlan, run, slices)),
                        firstResource))
                .toList());
        if (sections.size() > SECTIONS_AT_A_GLANCE) {
            sections.sort(Comparator.comparingLong(FleetSections::launches).reversed());
        }
        if (key.isEmpty()) {
            shownPlan.cluster().types().stream()
                    .filter(type -> !grouped.containsKey(type.name()))
                    .limit(Math.max(0, MAX_SECTIONS - sections.size()))
                    .forEach(type -> sections.add(new Section(
                            type.name(),
                            shownPlan.plan().whatIf().unavailable().contains(type.name())
                                            || shownPlan.cluster().scaling() == Cluster.AutoscalerVersion.NONE
                                    ? "0 running, cannot launch"
                                    : "0 running, up to " + limitOf(type),
                            List.of(),
                            0)));
        }
        return sections;
    }

    private static long launches(Section section) {
        return section.runs.stream()
                .flatMap(run -> run.nodes.stream())
                .filter(node -> node.state() == PlannedNodeViewData.State.LAUNCHED)
                .count();
    }

    private static String limitOf(NodeType type) {
        return type.maxWorkers() >= Integer.MAX_VALUE ? "any number" : String.valueOf(type.maxWorkers());
    }

    private static NodeRun run(ShownPlan shownPlan, List<PlannedNodeViewData> nodes, Map<String, TpuSlice> slices) {
        String slice = nodes.get(0).rayNode().slice();
        if (slice == null) {
            return new NodeRun(nodes, null, "", false, null);
        }
        String split = nodes.stream()
                .flatMap(node -> node.tenants().stream())
                .map(tenant -> tenant.outcome().name())
                .filter(shownPlan.splitWorkloads()::contains)
                .findFirst()
                .orElse(null);
        TpuSlice planned = slices.get(slice);
        if (planned == null) {
            return new NodeRun(nodes, slice, PlannedNodeViewData.State.TAKEN_AWAY.phrase, false, split);
        }
        String shape = planned.isWhole()
                ? planned.shapeName()
                : planned.shapeName() + ", "
                        + (planned.hostsNeeded() - planned.hosts().size()) + " missing";
        return new NodeRun(nodes, slice, shape, !planned.isWhole(), split);
    }

    private static Section section(String name, List<NodeRun> runs, String firstResource) {
        List<PlannedNodeViewData> nodes =
                runs.stream().flatMap(run -> run.nodes.stream()).toList();
        return new Section(
                name,
                tally(nodes),
                runs,
                nodes.stream()
                        .mapToInt(node -> resources(node, firstResource).size())
                        .max()
                        .orElse(0));
    }

    static String tally(List<PlannedNodeViewData> nodes) {
        List<PlannedNodeViewData.State> states = Lists.map(nodes, PlannedNodeViewData::state);
        int launched = Collections.frequency(states, PlannedNodeViewData.State.LAUNCHED);
        int ended = Collections.frequency(states, PlannedNodeViewData.State.ENDED);
        int away = Collections.frequency(states, PlannedNodeViewData.State.TAKEN_AWAY);
        if (away == states.size() && away > 0) {
            return away + " taken away";
        }
        return (states.size() - launched - away) + " running" + (launched > 0 ? ", " + launched + " to launch" : "")
                + (ended > 0 ? ", " + ended + " to end" : "") + (away > 0 ? ", " + away + " taken away" : "");
    }

    /**
     * Returns the resources that a node's tile shows, in order. {@code firstResource} comes first even if the node has
     * none of it; if it is an empty string, the node's main resource does.
     */
    private static List<String> resources(PlannedNodeViewData node, String firstResource) {
        String first = firstResource.isEmpty() ? node.mainResource() : firstResource;
        List<String> names = new ArrayList<>(node.resources());
        names.remove(first);
        names.add(0, first);
        return names;
    }

    /** Returns up to {@code limit} gauges for each node of a section, in the order of its runs. */
    List<List<NodeResourceShares>> gauges(Section section, int limit) {
        return section.runs().parallelStream()
                .flatMap(run -> run.nodes().stream())
                .map(node -> gauges(node, limit))
                .toList();
    }

    private List<NodeResourceShares> gauges(PlannedNodeViewData node, int limit) {
        return resources(node, firstResource).stream()
                .limit(limit)
                .map(name -> NodeResourceShares.of(node, name))
                .toList();
    }

    private static String labelValueOf(RayNode node, String key) {
        return node.labels().getOrDefault(key, node.unknown().hasLabel(key) ? "unknown" : "without " + key);
    }
}
