package dev.berth.app.push.forecast;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.WorkloadStatus;
import dev.berth.engine.workload.Bundle;
import java.time.Duration;

/**
 * Detects plans that may rest on a stale usage report. Without autoscaler v2, Ray keeps reporting the usage of ended
 * work for a few seconds, for example of a placement group that was just undone.
 */
public final class StaleUsageCheck {
    /**
     * How long a usage report can be stale. Ray reports every 5 seconds, and the report takes a moment to reach the
     * dashboard.
     */
    public static final Duration MAX_LAG = Duration.ofSeconds(8);

    private StaleUsageCheck() {}

    /**
     * Returns whether a new workload lacks room while a node that could hold it reports usage that no listed workload
     * explains.
     */
    static boolean mayBlockNewWork(Plan plan) {
        return plan.outcomes().stream()
                .filter(outcome -> !outcome.workload().live())
                .filter(outcome ->
                        outcome.status() == WorkloadStatus.WAITING || outcome.status() == WorkloadStatus.SCALE_UP)
                .flatMap(outcome -> outcome.workload().demand().allNeeds())
                .distinct()
                .anyMatch(bundle -> plan.fleet().feasible(bundle).stream()
                        .anyMatch(node -> !plan.isLaunched(node) && hasUnlistedUse(plan, node, bundle)));
    }

    private static boolean hasUnlistedUse(Plan plan, int node, Bundle bundle) {
        return bundle.resources().amounts().keySet().stream()
                .anyMatch(name -> Resources.toFixedPoint(plan.unlistedUse(node, name)) > 0);
    }
}
