package dev.berth.engine.explain.room;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.cluster.TpuSlice;
import dev.berth.engine.cluster.UnknownFields;
import dev.berth.engine.input.InputException;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.planner.Planner;
import dev.berth.engine.plan.UnitPlacements;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.ResourceRequest;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * How many more of a workload fit after everything else: tasks, actors, replicas, whole groups or slices.
 *
 * @param most the bound of the search; a count that reaches it means at least so many
 */
public record Headroom(int now, int withScaleUp, int most) {
    /** The whole slices of one shape, and how many of them hold no TPU work. */
    public record Slices(String shape, int free, int partlyUsed, int full, int broken) {
        public String describe() {
            return free + " free" + (partlyUsed > 0 ? ", " + partlyUsed + " partly used" : "")
                    + (full > 0 ? ", " + full + " full" : "") + (broken > 0 ? ", " + broken + " broken" : "");
        }
    }

    private static final int MOST_UNITS = 10_000;
    private static final int MOST_SLICES = 64;

    /** Empty for what queues or reserves nothing, and where counting would pass one of Berth's limits. */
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
                    now, options.scales(scenario.cluster()) ? more(scenario, options, workload, most) : now, most));
        } catch (InputException pastALimit) {
            return Optional.empty();
        }
    }

    static int most(Workload workload) {
        return workload.demand() instanceof Demand.Gangs gangs
                ? Math.max(
                        1, Math.min(1000, MOST_UNITS / gangs.primary().bundles().size()))
                : workload.demand() instanceof Demand.Slices ? MOST_SLICES : MOST_UNITS;
    }

    /** Throws {@link InputException} if the larger plan passes one of Berth's limits. */
    static int more(Scenario scenario, WhatIf options, Workload workload, int most) {
        Demand demand = workload.demand();
        List<Demand> extra = demand instanceof Demand.Singles singles
                ? List.of(singles.withCount(most))
                : demand instanceof Demand.Gangs gangs
                        ? List.of(new Demand.Gangs(gangs.choices(), most, null, false))
                        : Collections.nCopies(most, ((Demand.Slices) demand).withSlices(1));
        List<Workload> all = new ArrayList<>(scenario.workloads());
        for (Demand each : extra) {
            // Under a spec that is not Serve's, so that pack scheduling does not sort it ahead of the real work.
            all.add(Workload.draft(
                            "\0" + all.size(), new ResourceRequest(0, List.of()), UnknownFields.NONE, workload.origin())
                    .withDemand(each));
        }
        List<WorkloadOutcome> outcomes =
                Planner.plan(scenario.with(all), options).outcomes();
        return outcomes.subList(scenario.workloads().size(), all.size()).stream()
                .mapToInt(outcome -> demand instanceof Demand.Singles
                        ? outcome.units().placed()
                        : (int) outcome.groups().stream()
                                .filter(group -> outcome.units().node(group.first()) != UnitPlacements.NOWHERE)
                                .count())
                .sum();
    }

    public String describe() {
        return withScaleUp == 0 && now == 0
                ? "no room for more of it, even with scale-up"
                : "room for " + count(now) + " more now, "
                        + (withScaleUp > now ? count(withScaleUp) + " with scale-up" : "and no more with scale-up");
    }

    private String count(int count) {
        return count >= most ? "at least " + most : String.valueOf(count);
    }

    /** The slices of each shape, as the plan leaves them. */
    public static List<Slices> slices(Plan plan) {
        Map<String, int[]> tallies = new TreeMap<>();
        for (TpuSlice slice : plan.slices()) {
            double free = slice.hosts().stream()
                    .mapToDouble(host -> plan.fleet().free(plan.fleet().number(host.id()), Resources.TPU))
                    .sum();
            int state =
                    !slice.isWhole() ? 3 : free == 0 ? 2 : free < slice.hosts().size() * slice.chipsPerHost() ? 1 : 0;
            tallies.computeIfAbsent(slice.shapeName(), key -> new int[4])[state]++;
        }
        return tallies.entrySet().stream()
                .map(entry -> new Slices(
                        entry.getKey(),
                        entry.getValue()[0],
                        entry.getValue()[1],
                        entry.getValue()[2],
                        entry.getValue()[3]))
                .toList();
    }
}
