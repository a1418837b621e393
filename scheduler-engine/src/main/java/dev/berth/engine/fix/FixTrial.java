package dev.berth.engine.fix;

import static dev.berth.engine.wording.Words.code;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.explain.PlanAnalysis;
import dev.berth.engine.explain.RuleRunner;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.plan.WorkloadStatus;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An edited text, held against the analysis from before the edit. Most edits fail on the first plan or on its findings,
 * so the further plans of an analysis are made only for those that pass both.
 *
 * @param after null if the edit is not proven
 * @param blamed by workload, how it kept its finding or got worse
 */
record FixTrial(@Nullable PlanAnalysis after, Map<String, String> blamed) {
    /** Stands for the cluster among the blamed. */
    private static final String NO_WORKLOAD = "";

    static FixTrial of(PlanAnalysis before, DryRun edited, Set<Finding.Identity> toCure) {
        return begin(before, edited, toCure).get();
    }

    /** Makes the first plan, and returns the rest of the trial. */
    static Supplier<FixTrial> begin(PlanAnalysis before, DryRun edited, Set<Finding.Identity> toCure) {
        Plan plan = edited.plan(before.plan().whatIf());
        Map<String, String> blamed = new LinkedHashMap<>();
        if (!Set.copyOf(before.plan().terminated()).containsAll(plan.terminated())) {
            blamed.put(NO_WORKLOAD, "running nodes would end");
        }
        // Judged by the plan as well as by the findings, since those can be ignored.
        for (WorkloadOutcome then : before.plan().outcomes()) {
            harmTo(then, before.plan(), plan)
                    .ifPresent(harm -> blamed.put(then.name(), code(then.name()) + " " + harm));
        }
        if (blamed.isEmpty()) {
            blamed.putAll(faulted(before, RuleRunner.of(plan), toCure));
        }
        return () -> blamed.isEmpty() ? judge(before, edited.analyse(plan), toCure) : new FixTrial(null, blamed);
    }

    private static FixTrial judge(PlanAnalysis before, PlanAnalysis after, Set<Finding.Identity> toCure) {
        Map<String, String> blamed = faulted(before, after.findings(), toCure);
        before.worstByChance().forEach((name, worst) -> {
            if (requireNonNull(after.worstByChance().get(name)).compareTo(worst) > 0) {
                blamed.put(name, code(name) + " would come to depend on a tie");
            }
        });
        return new FixTrial(blamed.isEmpty() ? after : null, blamed);
    }

    /** Whose finding is still there, or who has a new error. */
    private static Map<String, String> faulted(PlanAnalysis before, List<Finding> found, Set<Finding.Identity> toCure) {
        Set<Finding.Identity> errors = before.findings().stream()
                .filter(Finding::isError)
                .map(Finding::identity)
                .collect(Collectors.toSet());
        Map<String, String> blamed = new LinkedHashMap<>();
        for (Finding left : found) {
            if (toCure.contains(left.identity())) {
                blamed.putIfAbsent(owner(left), "the finding would remain");
            } else if (left.isError() && !errors.contains(left.identity())) {
                blamed.putIfAbsent(owner(left), "the error " + code(left.rule().id()) + " would be new");
            }
        }
        return blamed;
    }

    static String owner(Finding finding) {
        return requireNonNullElse(finding.workload(), NO_WORKLOAD);
    }

    /** Why it is not proven, as part of a sentence. */
    String reason() {
        return blamed.values().iterator().next();
    }

    private static Optional<String> harmTo(WorkloadOutcome then, Plan before, Plan after) {
        WorkloadOutcome now = after.outcome(then.name()).orElse(null);
        // A fix that hides work from Berth proves nothing.
        if (now == null
                || !then.workload()
                        .unknown()
                        .fields()
                        .containsAll(now.workload().unknown().fields())) {
            return Optional.of("would no longer be read in full");
        }
        WorkloadStatus guessedBefore =
                before.asGuessed().outcome(then.name()).orElseThrow().status();
        WorkloadStatus guessed =
                after.asGuessed().outcome(then.name()).orElseThrow().status();
        if (guessed.compareTo(guessedBefore) > 0 || now.status().compareTo(then.status()) > 0) {
            return Optional.of(guessed.runs() ? "would have to wait for a launch" : "would not run");
        }
        return guessed.fails() && now.units().placed() < then.units().placed()
                ? Optional.of("would have fewer units placed")
                : Optional.empty();
    }
}
