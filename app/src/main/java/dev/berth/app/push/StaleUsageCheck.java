package dev.berth.app.push;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.WorkloadStatus;
import dev.berth.engine.workload.Bundle;
import java.time.Duration;

/** Without autoscaler v2, Ray goes on reporting the usage of work that has ended, such as a group that was just undone. */
final class StaleUsageCheck {
    /** Ray reports every 5 seconds, and the report takes a moment to reach the dashboard. */
    static final Duration MAX_LAG = Duration.ofSeconds(8);

    private StaleUsageCheck() {}

    /** Whether a draft lacks room on nodes where something that it needs is used by no listed work. */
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
                .anyMatch(name -> Resources.fixed(plan.unlistedUse(node, name)) > 0);
    }
}
