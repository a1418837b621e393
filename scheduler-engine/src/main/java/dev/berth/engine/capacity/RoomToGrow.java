package dev.berth.engine.capacity;

import static java.util.Objects.requireNonNull;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.planner.Planner;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.ServeDeployment;
import dev.berth.engine.workload.TrainRun;
import dev.berth.engine.workload.Workload;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How far work can grow: deployments to their maximum, elastic runs to theirs, and queued tasks to all at once. */
final class RoomToGrow {
    /** Stands for a queue whose length is not known. */
    private static final int LONG_QUEUE = 10_000;

    private final List<Workload> grown;

    /** By workload that can grow, the units that have a place under today's limits. */
    private final Map<String, Integer> reached = new LinkedHashMap<>();

    RoomToGrow(Scenario scenario, WhatIf options) {
        grown = Lists.map(scenario.workloads(), RoomToGrow::atItsLargest);
        List<Workload> growing = Lists.filter(grown, RoomToGrow::canGrow);
        if (!growing.isEmpty()) {
            Plan plan = Planner.plan(scenario.with(grown), options);
            growing.forEach(each -> reached.put(each.name(), placed(plan, each.name())));
        }
    }

    private static boolean canGrow(Workload workload) {
        return workload.demand().queue()
                || (workload.spec() instanceof ServeDeployment deployment && deployment.autoscaling() != null)
                || (workload.spec() instanceof TrainRun train && train.mostWorkers() != null);
    }

    private static Workload atItsLargest(Workload workload) {
        if (workload.spec() instanceof ServeDeployment deployment && deployment.autoscaling() != null) {
            int more = (deployment.autoscaling().max() - deployment.replicas()) / deployment.gangSize();
            return workload.grownBy(Math.max(0, Math.min(LONG_QUEUE, more)));
        }
        return workload.demand().queue() && workload.unknown().has("count")
                ? workload.grownBy(LONG_QUEUE / Math.max(1, workload.bundles().size()))
                : workload;
    }

    private static int placed(Plan plan, String workload) {
        return plan.outcome(workload).map(outcome -> outcome.units().placed()).orElse(0);
    }

    /** The first workload that could grow less far on this scenario's cluster. */
    Optional<String> lostOn(Scenario limited, WhatIf options) {
        if (reached.isEmpty()) {
            return Optional.empty();
        }
        Plan plan = Planner.plan(limited.with(grown), options);
        return Lists.first(reached.keySet(), name -> placed(plan, name) < requireNonNull(reached.get(name)));
    }
}
