package dev.berth.engine.dryrun;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.explain.PlanAnalysis;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.format.document.FileResolver;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.plan.WorkloadStatus;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.ServeDeployment;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The work on a cluster as it is now, with no draft and no what-if. A draft's plan says what would be, so this is shown beside it.
 *
 * @param outcomes of the live workloads, by name
 * @param errors those of the cluster as it is
 */
public record LiveState(Map<String, WorkloadOutcome> outcomes, List<Finding> errors) {

    /** Empty if nothing is live, or nothing is drafted over it. */
    public static Optional<LiveState> behind(DryRun run) {
        DryRunInputs inputs = run.inputs();
        if (inputs.live() != null) {
            boolean drafted = !inputs.files().isEmpty() || !inputs.renderers().isEmpty();
            return drafted
                    ? Optional.of(of(DryRun.read(
                            new DryRunInputs(List.of(), FileResolver.NONE, inputs.live(), inputs.manifest()))))
                    : Optional.empty();
        }
        // A saved snapshot is a file like the drafts, so only the workloads tell them apart.
        return run.scenario().workloads().stream().anyMatch(each -> each.replaces() != null)
                ? Optional.of(of(DryRun.read(inputs, work -> Optional.of(work).filter(Workload::live))))
                : Optional.empty();
    }

    private static LiveState of(DryRun liveOnly) {
        PlanAnalysis analysis = liveOnly.analyse(WhatIf.NONE);
        Map<String, WorkloadOutcome> outcomes = new LinkedHashMap<>();
        for (WorkloadOutcome outcome : analysis.plan().outcomes()) {
            boolean downThoughItFits = outcome.status().runs() && isDown(outcome.workload());
            outcomes.put(outcome.name(), downThoughItFits ? outcome.withStatus(WorkloadStatus.WAITING) : outcome);
        }
        return new LiveState(outcomes, Lists.filter(analysis.findings(), Finding::isError));
    }

    /** Whether it is a deployment that should have replicas, and none runs. */
    public static boolean isDown(Workload live) {
        return live.spec() instanceof ServeDeployment && live.isPending() && running(live) == 0;
    }

    private static long running(Workload live) {
        return live.runningOn().stream().filter(Objects::nonNull).count();
    }

    /** Such as {@code down, 0/2 running}. */
    public static String describe(WorkloadOutcome live) {
        Workload work = live.workload();
        String state = isDown(work) ? "down" : live.status().phrase();
        return work.runningOn().isEmpty()
                ? state
                : state + ", " + running(work) + "/" + work.runningOn().size() + " running";
    }

    /** The live work that a planned workload is, or takes the place of. */
    public Optional<WorkloadOutcome> counterpartOf(Workload planned) {
        Workload live = planned.live() ? planned : planned.replaces();
        return Optional.ofNullable(live == null ? null : outcomes.get(live.name()));
    }

    /** The live work that the plan does not show as it is: a draft replaces it, or the drafts would improve its lot. */
    public Optional<WorkloadOutcome> hiddenBy(WorkloadOutcome planned) {
        return counterpartOf(planned.workload())
                .filter(live -> !planned.workload().live() || live.status().compareTo(planned.status()) > 0);
    }

    /** The live errors that the plan does not report of live work itself. */
    public List<Finding> errorsHiddenBy(PlanAnalysis planned) {
        Set<Finding.Identity> reported = planned.findings().stream()
                .filter(Finding::isError)
                .filter(finding -> planned.plan()
                        .outcome(finding.workload())
                        .map(each -> each.workload().live())
                        .orElse(true))
                .map(Finding::identity)
                .collect(Collectors.toSet());
        return Lists.filter(errors, error -> !reported.contains(error.identity()));
    }

    public boolean isHealthy() {
        return errors.isEmpty()
                && outcomes.values().stream().allMatch(each -> each.status().runs());
    }

    /** Such as {@code api is down, 1 error}. */
    public String summary() {
        if (isHealthy()) {
            return outcomes.isEmpty() ? "no work" : "all work runs";
        }
        Map<Boolean, List<String>> stuck = outcomes.values().stream()
                .filter(each -> !each.status().runs())
                .collect(Collectors.partitioningBy(
                        each -> isDown(each.workload()),
                        Collectors.mapping(WorkloadOutcome::name, Collectors.toList())));
        List<String> parts = new ArrayList<>();
        stuck.forEach((down, names) -> {
            if (!names.isEmpty()) {
                parts.add(0, Words.list(names, 2) + (down ? " down" : " waiting"));
            }
        });
        if (!errors.isEmpty()) {
            parts.add(Words.count(errors.size(), "error"));
        }
        return String.join(", ", parts);
    }
}
