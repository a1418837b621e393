package dev.berth.engine.fix;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.explain.Analysis;
import dev.berth.engine.explain.Findings;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.plan.Outcome;
import dev.berth.engine.plan.Plan;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An edited text, held against the analysis from before the edit. Most edits fail on the first plan or on its findings,
 * so the further plans of an analysis are made only for those that pass both.
 *
 * @param after null if the edit is not proven
 * @param blamed the workloads that kept their finding, or got worse
 */
record Trial(@Nullable Analysis after, Set<String> blamed) {
    /** Stands for the cluster among the blamed. */
    private static final String NO_WORKLOAD = "";

    static Trial of(Analysis before, Subject edited, Set<Finding.Identity> toCure) {
        return begin(before, edited, toCure).get();
    }

    /** Makes the first plan, and returns the rest of the trial. */
    static Supplier<Trial> begin(Analysis before, Subject edited, Set<Finding.Identity> toCure) {
        Plan plan = edited.plan(before.plan().options());
        Set<String> blamed = new HashSet<>();
        if (!Set.copyOf(before.plan().terminated()).containsAll(plan.terminated())) {
            blamed.add(NO_WORKLOAD);
        }
        // Judged by the plan as well as by the findings, since those can be ignored.
        for (Outcome then : before.plan().outcomes()) {
            if (plan.outcome(then.name()).map(now -> isWorse(then, now)).orElse(true)) {
                blamed.add(then.name());
            }
        }
        if (blamed.isEmpty()) {
            blamed.addAll(faulted(before, Findings.of(plan), toCure));
        }
        return () -> blamed.isEmpty() ? judge(before, edited.analyse(plan), toCure) : new Trial(null, blamed);
    }

    private static Trial judge(Analysis before, Analysis after, Set<Finding.Identity> toCure) {
        Set<String> blamed = new HashSet<>(faulted(before, after.findings(), toCure));
        before.worstByChance().forEach((name, worst) -> {
            if (requireNonNull(after.worstByChance().get(name)).compareTo(worst) > 0) {
                blamed.add(name);
            }
        });
        return new Trial(blamed.isEmpty() ? after : null, blamed);
    }

    /** Whose finding is still there, or who has a new error. */
    private static List<String> faulted(Analysis before, List<Finding> found, Set<Finding.Identity> toCure) {
        Set<Finding.Identity> errors = before.findings().stream()
                .filter(Finding::isError)
                .map(Finding::identity)
                .collect(Collectors.toSet());
        return found.stream()
                .filter(left ->
                        toCure.contains(left.identity()) || (left.isError() && !errors.contains(left.identity())))
                .map(Trial::owner)
                .toList();
    }

    static String owner(Finding finding) {
        return requireNonNullElse(finding.workload(), NO_WORKLOAD);
    }

    private static boolean isWorse(Outcome then, Outcome now) {
        // A fix that hides work from Berth proves nothing.
        return !then.workload()
                        .unknown()
                        .fields()
                        .containsAll(now.workload().unknown().fields())
                || now.status().compareTo(then.status()) > 0
                || (!now.status().runs() && now.units().placed() < then.units().placed());
    }
}
