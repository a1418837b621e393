package dev.berth.engine.explain.room;

import dev.berth.engine.cluster.FieldsWithUnknownValues;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.cluster.TpuSlice;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.input.InputException;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.UnitPlacements;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.planner.Planner;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.RequestResourcesCall;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * How many more tasks, actors, replicas, whole placement groups or TPU slices of a workload fit once all other work is
 * placed: {@code now} without autoscaling, and {@code withScaleUp} with it.
 *
 * @param knowsScaleUp false if the node types are unknown, in which case {@code withScaleUp} includes no new nodes
 * @param unit what is counted, if that is more than one task, actor or replica; otherwise empty
 * @param most the largest number that was tried; a count equal to it means "at least this many"
 */
public record Headroom(int now, int withScaleUp, int most, boolean knowsScaleUp, String unit) {
    /** How many TPU slices of one shape are in each state of use. */
    public record Slices(String shape, int free, int partlyUsed, int full, int broken) {
        public String describe() {
            return free + " free" + (partlyUsed > 0 ? ", " + partlyUsed + " partly used" : "")
                    + (full > 0 ? ", " + full + " full" : "") + (broken > 0 ? ", " + broken + " broken" : "");
        }
    }

    private static final int MOST_UNITS = 10_000;
    private static final int MOST_GROUPS = 1000;
    private static final int MOST_SLICES = 64;

    /**
     * Counts how many more of the workload's tasks, actors, replicas, groups or slices fit. Returns empty for work that
     * may run one piece after another, for a {@code request_resources}, for work that asks for nothing, and if planning
     * the extra ones would exceed one of Berth's size limits.
     */
    public static Optional<Headroom> of(Scenario scenario, WhatIf options, Workload workload) {
        if (workload.demand().queue()
                || workload.demand() instanceof Demand.ClusterResourceConstraint
                || workload.demand().needs().get(0).isEmpty()) {
            return Optional.empty();
        }
        int most = most(workload);
        int now = more(scenario, options.autoscaling(false), workload, most);
        try {
            return Optional.of(new Headroom(
                    now,
                    options.scales(scenario.cluster()) ? more(scenario, options, workload, most) : now,
                    most,
                    !scenario.cluster().unknown().has(FieldsWithUnknownValues.NODE_TYPES),
                    unitOf(workload.demand())));
        } catch (InputException pastALimit) {
            return Optional.empty();
        }
    }

    /** Returns the largest number of extra copies of a workload to try when measuring how many more would fit. */
    static int most(Workload workload) {
        if (workload.demand() instanceof Demand.PlacementGroups placementGroups) {
            return Math.max(
                    1,
                    Math.min(
                            MOST_GROUPS,
                            MOST_UNITS / placementGroups.primary().bundles().size()));
        }
        return workload.demand() instanceof Demand.Slices ? MOST_SLICES : MOST_UNITS;
    }

    private static List<Demand> copiesOf(Demand demand, int count) {
        if (demand instanceof Demand.TasksOrActors singles) {
            return List.of(singles.withCount(count));
        }
        if (demand instanceof Demand.PlacementGroups placementGroups) {
            return List.of(new Demand.PlacementGroups(placementGroups.choices(), count, null, false));
        }
        return Collections.nCopies(count, ((Demand.Slices) demand).withSlices(1));
    }

    /**
     * Plans again with {@code most} extra copies of the workload's task, actor, placement group or slice, and returns
     * how many are placed. Throws {@link InputException} if that plan exceeds one of Berth's size limits.
     */
    static int more(Scenario scenario, WhatIf options, Workload workload, int most) {
        Demand demand = workload.demand();
        List<Demand> extra = copiesOf(demand, most);
        List<Workload> all = new ArrayList<>(scenario.workloads());
        for (Demand each : extra) {
            // Give each extra copy an empty `request_resources` as a dummy spec. With a Serve deployment's spec,
            // Serve's pack scheduling would place the copies ahead of the real workloads.
            all.add(Workload.draft(
                            "\0" + all.size(),
                            new RequestResourcesCall(0, List.of()),
                            FieldsWithUnknownValues.NONE,
                            workload.origin())
                    .withDemand(each));
        }
        List<WorkloadOutcome> outcomes =
                Planner.plan(scenario.withWorkloads(all), options).outcomes();
        return outcomes.subList(scenario.workloads().size(), all.size()).stream()
                .mapToInt(outcome -> demand instanceof Demand.TasksOrActors
                        ? outcome.units().placed()
                        : (int) outcome.groups().stream()
                                .filter(group -> outcome.units().node(group.first()) != UnitPlacements.NOWHERE)
                                .count())
                .sum();
    }

    public String describe() {
        if (!knowsScaleUp) {
            return (now == 0 ? "no room for more of it" : "room for " + countMore(now)) + " on the nodes that run now";
        }
        if (withScaleUp == 0 && now == 0) {
            return "no room for more of it, even with scale-up";
        }
        if (now == 0) {
            return "no room for more of it now, but scale-up makes room for " + countMore(withScaleUp);
        }
        return "room for " + countMore(now) + " now, "
                + (withScaleUp > now ? count(withScaleUp) + " with scale-up" : "and no more with scale-up");
    }

    private static String unitOf(Demand demand) {
        if (demand instanceof Demand.Slices) {
            return "slice";
        }
        return demand instanceof Demand.PlacementGroups ? "whole group" : "";
    }

    private String countMore(int count) {
        String plural = count == 1 ? "" : "s";
        return count(count) + " more" + (unit.isEmpty() ? "" : " " + unit + plural);
    }

    private String count(int count) {
        return count >= most ? "at least " + most : String.valueOf(count);
    }

    /** Counts the TPU slices of each shape by how full the plan leaves them. */
    public static List<Slices> slices(Plan plan) {
        return slices(plan, slice -> true);
    }

    public static List<Slices> slices(Plan plan, Predicate<TpuSlice> counted) {
        Map<String, List<SliceUse>> byShape = new TreeMap<>();
        Lists.filter(plan.slices(), counted)
                .forEach(slice -> byShape.computeIfAbsent(slice.shapeName(), shape -> new ArrayList<>())
                        .add(useOf(plan, slice)));
        return Lists.map(
                byShape.entrySet(),
                shape -> new Slices(
                        shape.getKey(),
                        Collections.frequency(shape.getValue(), SliceUse.FREE),
                        Collections.frequency(shape.getValue(), SliceUse.PARTLY_USED),
                        Collections.frequency(shape.getValue(), SliceUse.FULL),
                        Collections.frequency(shape.getValue(), SliceUse.BROKEN)));
    }

    private enum SliceUse {
        FREE,
        PARTLY_USED,
        FULL,
        BROKEN
    }

    private static SliceUse useOf(Plan plan, TpuSlice slice) {
        if (!slice.isWhole()) {
            return SliceUse.BROKEN;
        }
        double freeChips = slice.hosts().stream()
                .mapToDouble(host -> plan.fleet().free(plan.fleet().number(host.id()), Resources.TPU))
                .sum();
        if (freeChips == 0) {
            return SliceUse.FULL;
        }
        return freeChips < slice.hosts().size() * slice.chipsPerHost() ? SliceUse.PARTLY_USED : SliceUse.FREE;
    }
}
