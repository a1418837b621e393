package dev.berth.views.picture;

import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PrefetchedComputation;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.Workload;
import dev.berth.views.state.planning.PlannedNodeViewData;
import dev.berth.views.state.planning.ShownPlan;
import dev.berth.views.widget.Palette;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ForkJoinPool;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javafx.scene.paint.Color;
import org.jspecify.annotations.Nullable;

/**
 * Assigns a picture's colours, either by the workload or job that holds a resource, or by a node's cost or idle time.
 */
public final class ColourScheme {
    /** What the colours stand for. */
    public enum Mode {
        WORKLOAD("workload"),
        JOB("job"),
        COST("cost"),
        IDLE("idle time");

        public final String phrase;

        Mode(String phrase) {
            this.phrase = phrase;
        }
    }

    /**
     * The most workloads or jobs that are all drawn in colour. With more, each colour of the palette would stand for
     * too many of them to identify any. Among those that were assigned the same colour, only the largest then keeps it,
     * and the others are drawn in a neutral colour.
     */
    private static final int MAX_COLOURED = 20;

    private final ShownPlan shownPlan;
    private final Palette palette;
    private final Mode mode;
    private final Function<PlannedNodeViewData, List<String>> drawnResources;
    private final @Nullable CostOrIdleColourScale heat;
    private final boolean hasLive;
    private final Map<String, Color> colours = new LinkedHashMap<>();
    private final List<Legend.Entry> colourEntries = new ArrayList<>();
    private final List<Legend.Entry> markEntries = new ArrayList<>();

    /** Creates a scheme that colours by workload, for a picture that shows only each node's main resource. */
    public static ColourScheme ofMainResource(ShownPlan shownPlan, Palette palette, List<PlannedNodeViewData> nodes) {
        return new ColourScheme(shownPlan, palette, Mode.WORKLOAD, nodes, node -> List.of(node.mainResource()));
    }

    /**
     * Assigns the colours for a set of nodes, and builds the legend's entries.
     *
     * @param drawnResources gives the resources of a node that the picture may show
     */
    public ColourScheme(
            ShownPlan shownPlan,
            Palette palette,
            Mode mode,
            List<PlannedNodeViewData> nodes,
            Function<PlannedNodeViewData, List<String>> drawnResources) {
        this.drawnResources = drawnResources;
        this.shownPlan = shownPlan;
        this.palette = palette;
        this.mode = mode;
        hasLive = shownPlan.hasLiveWork();
        heat = switch (mode) {
            case COST -> CostOrIdleColourScale.ofCost(shownPlan, palette, nodes);
            case IDLE -> CostOrIdleColourScale.ofIdleTime(palette, nodes);
            case WORKLOAD, JOB -> null;
        };
        if (heat == null) {
            // Both visit every workload on every node, so each gets a core.
            PrefetchedComputation<Boolean> showsOtherWork = new PrefetchedComputation<>(
                            () -> nodes.stream().anyMatch(this::hasOtherWork))
                    .offerTo(ForkJoinPool.commonPool());
            colourHolders(nodes);
            if (showsOtherWork.get()) {
                addMarkEntry("other work", Legend.Mark.SOLID, palette.otherWork());
            }
            addMarkEntry("free", Legend.Mark.SOLID, palette.track());
        } else {
            colourEntries.addAll(heat.legend());
        }
        addMarkEntries(nodes);
    }

    private @Nullable String nameOf(Workload holder) {
        return mode == Mode.JOB ? holder.job() : holder.name();
    }

    private void colourHolders(List<PlannedNodeViewData> nodes) {
        Map<String, Double> weights = new HashMap<>();
        boolean hasWorkWithoutJob = false;
        for (PlannedNodeViewData node : nodes) {
            List<String> resources = drawnResources.apply(node);
            for (Plan.Tenant tenant : node.tenants()) {
                if (holdsAny(tenant, resources)) {
                    String name = nameOf(tenant.outcome().workload());
                    if (name == null) {
                        hasWorkWithoutJob = true;
                    } else {
                        weights.merge(
                                name, tenant.held().get(node.mainResource()) / Math.max(1, node.total()), Double::sum);
                    }
                }
            }
        }
        Map<String, Color> own = new LinkedHashMap<>();
        for (WorkloadOutcome outcome : shownPlan.plan().outcomes()) {
            String name = nameOf(outcome.workload());
            if (name != null && weights.containsKey(name) && !own.containsKey(name)) {
                own.put(name, mode == Mode.JOB ? ofJob(name, own.values()) : palette.workload(shownPlan, name));
            }
        }
        Map<Color, String> largest = new HashMap<>();
        own.forEach((name, colour) -> largest.merge(
                colour, name, BinaryOperator.maxBy(Comparator.comparing(each -> weights.getOrDefault(each, 0.0)))));
        own.forEach((name, colour) -> {
            if (own.size() <= MAX_COLOURED || name.equals(largest.get(colour))) {
                colours.put(name, colour);
                colourEntries.add(new Legend.Entry(name, Legend.Mark.SOLID, colour, mode == Mode.WORKLOAD));
            }
        });
        int rest = own.size() - colours.size();
        if (rest > 0 || hasWorkWithoutJob) {
            String more = rest == 0 ? "" : Words.count(rest, "more " + mode.phrase);
            String moreOrNone = rest == 0 ? "no job" : more + ", or none";
            addMarkEntry(hasWorkWithoutJob ? moreOrNone : more, Legend.Mark.SOLID, palette.minorWork());
        }
    }

    /**
     * Chooses a job's colour from the hash of its name, so that it stays the same as other jobs come and go. If that
     * colour is taken, chooses the next free one.
     */
    private Color ofJob(String name, Collection<Color> taken) {
        List<Color> all = palette.workloads();
        int first = Math.floorMod(name.hashCode(), all.size());
        return IntStream.range(0, taken.size() < all.size() ? all.size() : 0)
                .mapToObj(step -> all.get((first + step) % all.size()))
                .filter(colour -> !taken.contains(colour))
                .findFirst()
                .orElse(all.get(first));
    }

    private void addMarkEntries(List<PlannedNodeViewData> nodes) {
        if (hasLive
                && shownPlan.plan().outcomes().stream().anyMatch(outcome -> isDraft(outcome.workload()))
                && nodes.stream()
                        .flatMap(node -> node.tenants().stream())
                        .anyMatch(tenant -> isDraft(tenant.outcome().workload()))) {
            addMarkEntry("live", Legend.Mark.SOLID, palette.text());
            addMarkEntry("draft", Legend.Mark.HOLLOW, palette.text());
        }
        if (!nodes.stream().allMatch(PlannedNodeViewData::isUsageKnown)) {
            addMarkEntry("usage unknown", Legend.Mark.HATCHED, palette.muted());
        }
        Set<PlannedNodeViewData.State> states =
                nodes.stream().map(PlannedNodeViewData::state).collect(Collectors.toSet());
        if (states.contains(PlannedNodeViewData.State.LAUNCHED)) {
            addMarkEntry(PlannedNodeViewData.State.LAUNCHED.phrase, Legend.Mark.DASHED, palette.accent());
        }
        if (states.contains(PlannedNodeViewData.State.ENDED)) {
            addMarkEntry(PlannedNodeViewData.State.ENDED.phrase, Legend.Mark.CROSS, palette.error());
        }
        if (states.contains(PlannedNodeViewData.State.TAKEN_AWAY)) {
            addMarkEntry(PlannedNodeViewData.State.TAKEN_AWAY.phrase, Legend.Mark.CROSS, palette.muted());
        }
    }

    private static boolean holdsAny(Plan.Tenant tenant, List<String> resources) {
        for (String resource : resources) {
            if (tenant.held().get(resource) > 0) {
                return true;
            }
        }
        return false;
    }

    private boolean hasOtherWork(PlannedNodeViewData node) {
        return node.isUsageKnown()
                && drawnResources.apply(node).stream().anyMatch(name -> usedByOtherWork(node, name) > 0.001);
    }

    private static double usedByOtherWork(PlannedNodeViewData node, String resource) {
        double rest = node.used(resource);
        for (Plan.Tenant tenant : node.tenants()) {
            rest -= tenant.held().get(resource);
        }
        return rest;
    }

    private void addMarkEntry(String text, Legend.Mark mark, Color colour) {
        markEntries.add(new Legend.Entry(text, mark, colour));
    }

    /**
     * Returns the colour of the workload that holds a resource; {@code holder} is null for work that the inputs do not
     * list. The selected workload gets its own colour, even if it would otherwise share the neutral colour of small
     * workloads.
     */
    public Color of(@Nullable Workload holder, @Nullable String selectedWorkload) {
        if (holder == null) {
            return palette.otherWork();
        }
        Color colour = colours.get(nameOf(holder));
        if (colour != null) {
            return colour;
        }
        return mode == Mode.WORKLOAD && holder.name().equals(selectedWorkload)
                ? palette.workload(shownPlan, holder.name())
                : palette.minorWork();
    }

    /**
     * Returns whether to draw a workload as a draft: one that is in the input files, but not on the live cluster.
     * Always false if the plan is not of a live cluster.
     */
    public boolean isDraft(@Nullable Workload holder) {
        return hasLive && holder != null && !holder.live();
    }

    /** Returns a node's cost or idle time as colours, or null when colouring by workload or job. */
    public CostOrIdleColourScale.@Nullable NodeHeat heatOf(PlannedNodeViewData node) {
        return heat == null ? null : heat.of(node);
    }

    /** Returns the legend's entries for the colours of the workloads or jobs, or for the steps of the cost or idle time scale. */
    public List<Legend.Entry> colourEntries() {
        return colourEntries;
    }

    /** Returns the legend's entries for the neutral colours, outlines and hatching. */
    public List<Legend.Entry> markEntries() {
        return markEntries;
    }
}
