package dev.berth.views.model;

import dev.berth.engine.plan.Outcome;
import dev.berth.engine.workload.Workload;

/** Tells work that a cluster has from work that is only drafted. */
public final class Standing {
    private Standing() {}

    /** Where there is none, all is drafted, and no view need say so. */
    public static boolean hasLiveWork(Result result) {
        return result.plan().outcomes().stream()
                .map(Outcome::workload)
                .anyMatch(workload -> workload.live() || workload.replaces() != null);
    }

    public static String of(Workload workload) {
        return workload.replaces() != null ? "replaces live" : workload.live() ? "live" : "draft";
    }
}
