package dev.berth.engine.plan;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.placement.Fleet;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.ServeDeployment;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Divides the workloads where some of them end. Those of one stage are pending together. */
final class ArrivalStages {
    private ArrivalStages() {}

    static List<List<Workload>> of(Scenario scenario) {
        Set<String> firsts = scenario.workloads().stream()
                .flatMap(each -> Stream.ofNullable(each.until()))
                .collect(Collectors.toSet());
        List<List<Workload>> stages = new ArrayList<>(List.of(new ArrayList<>()));
        for (Workload workload : scenario.workloads()) {
            if (firsts.contains(workload.name())) {
                stages.add(new ArrayList<>());
            }
            stages.get(stages.size() - 1).add(workload);
        }
        return stages;
    }

    /**
     * The parts of a stage that each settle before the next arrives. In turn, the first is what the cluster has already, so its
     * minimums are up before any draft. Deployments that Serve packs share one pass, and so one turn.
     */
    static List<List<Workload>> turns(Scenario scenario, List<Workload> stage) {
        if (!scenario.settings().inTurn()) {
            return List.of(stage);
        }
        List<List<Workload>> turns = new ArrayList<>(List.of(Lists.filter(stage, Workload::live)));
        boolean packs = scenario.packsServe();
        List<Workload> packed = new ArrayList<>();
        for (Workload draft : Lists.filter(stage, each -> !each.live())) {
            if (!packs || !(draft.spec() instanceof ServeDeployment)) {
                turns.add(List.of(draft));
                continue;
            }
            if (packed.isEmpty()) {
                turns.add(packed);
            }
            packed.add(draft);
        }
        return turns;
    }

    /** Ends queued tasks, and the work that lasts until {@code next}, unless that waits for tasks which cannot start beside it. */
    static void endBefore(Workload next, List<WorkloadSubmission> active, Fleet fleet) {
        boolean starves = active.stream()
                .filter(each -> each.passes() && !each.runs())
                .anyMatch(each -> each instanceof InsideSubmission
                        || (each.trace.stuck() != null
                                && !fleet.feasible(each.trace.stuck()).isEmpty()));
        for (WorkloadSubmission submission : active) {
            if (submission.runs()
                    && (submission.passes() || (!starves && next.name().equals(submission.workload.until())))) {
                submission.end(fleet);
            }
        }
        active.removeIf(submission -> submission.ended);
    }
}
