package dev.berth.engine.fix;

import static java.util.Objects.requireNonNull;

import dev.berth.engine.explain.Analysis;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.Remedy;
import dev.berth.engine.plan.Cost;
import dev.berth.engine.plan.Outcome;
import dev.berth.engine.plan.Status;
import dev.berth.engine.source.InputException;
import dev.berth.engine.source.SourceText;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Proves remedies, within a budget of plans. */
public final class Fixer {
    /** A finding and the fix that was applied for it. */
    public record Applied(Finding finding, Fix fix) {}

    /**
     * The texts after every fix that could be proven, and the findings that remain in them.
     *
     * @param untried those of the remaining findings whose remedies the budget did not reach
     */
    public record Repair(
            List<SourceText> sources, List<Applied> applied, List<Finding> remaining, List<Finding> untried) {}

    /** Scenario size times plans, for the fixes that a report lists in passing. */
    public static final int IN_PASSING = 3_000;
    /** The same, where fixes are what was asked for. */
    public static final int THOROUGH = 400_000;

    private static final int MOST_PLANS = 400;
    private static final int FEWEST_PLANS = 8;

    private final Set<Finding.Identity> untried = new HashSet<>();
    private Subject subject;
    private Analysis analysis;
    private long plansLeft;

    public Fixer(Subject subject, Analysis analysis, int effort) {
        this.subject = subject;
        this.analysis = analysis;
        // Asked for, even the largest scenario gets a finding's remedies tried.
        plansLeft = Math.max(
                effort < THOROUGH ? 0 : FEWEST_PLANS,
                Math.min(MOST_PLANS, effort / Math.max(1, analysis.scenario().size())));
    }

    public List<Fix> prove(Finding finding) {
        return proofs(finding).map(Proof::fix).toList();
    }

    /** Whether the budget was spent before each of a finding's remedies was tried. */
    public boolean gaveUpOn(Finding finding) {
        return untried.contains(finding.identity());
    }

    /** Applies the first proven fix of each finding in turn, each on the text that the ones before it left. */
    public Repair repair() {
        List<Applied> applied = new ArrayList<>();
        Set<Finding.Identity> cured = new HashSet<>();
        // What failed may succeed after another fix, but is tried again only once the rest have had their turn.
        for (int before = -1; before < applied.size(); ) {
            before = applied.size();
            Set<Finding.Identity> tried = new HashSet<>(cured);

            for (int at = 0; at < analysis.findings().size(); at++) {
                Finding finding = analysis.findings().get(at);
                Proof proof = tried.add(finding.identity())
                        ? proofs(finding).findFirst().orElse(null)
                        : null;
                if (proof != null) {
                    cured.add(finding.identity());
                    applied.add(new Applied(finding, proof.fix));
                    subject = proof.subject;
                    analysis = proof.analysis;
                    at = -1;
                }
            }
        }
        return new Repair(
                subject.sources(),
                applied,
                analysis.findings(),
                analysis.findings().stream().filter(this::gaveUpOn).toList());
    }

    private record Proof(Fix fix, Subject subject, Analysis analysis) {}

    private Stream<Proof> proofs(Finding finding) {
        Stream<Proof> all = finding.remedies().stream().flatMap(remedy -> attempt(finding, remedy).stream());
        return analysis.scenario().settings().prices().isEmpty()
                ? all
                : all.sorted(Comparator.comparing(
                        proof -> Cost.of(proof.analysis.plan()).orElseThrow(), Cost.CHEAPEST_FIRST));
    }

    private Optional<Proof> attempt(Finding finding, Remedy remedy) {
        if (plansLeft <= 0) {
            untried.add(finding.identity());
            return Optional.empty();
        }
        try {
            Fix fix = new Fix(remedy.title(), subject.inKeptFiles(remedy.edits()));
            if (fix.edits().isEmpty()) {
                return Optional.empty();
            }
            plansLeft--;
            Subject edited = subject.with(fix.applyTo(subject.sources()));
            Analysis after = edited.analyse(analysis.plan().options());
            boolean cured =
                    after.findings().stream().noneMatch(left -> left.identity().equals(finding.identity()));
            return cured && !isWorse(after)
                    ? Optional.of(new Proof(fix.costing(analysis.plan(), after.plan()), edited, after))
                    : Optional.empty();
        } catch (InputException unfit) {
            // The text cannot take the edit, or Ray would refuse the result.
            return Optional.empty();
        }
    }

    /** Judged by the plan as well as by the findings, since those can be ignored. */
    private boolean isWorse(Analysis after) {
        Set<Finding.Identity> errors = analysis.findings().stream()
                .filter(Finding::isError)
                .map(Finding::identity)
                .collect(Collectors.toSet());
        return after.findings().stream().anyMatch(left -> left.isError() && !errors.contains(left.identity()))
                || !Set.copyOf(analysis.plan().terminated())
                        .containsAll(after.plan().terminated())
                || analysis.plan().outcomes().stream().anyMatch(then -> isWorse(then, after));
    }

    private boolean isWorse(Outcome then, Analysis after) {
        Outcome now = after.plan().outcome(then.name()).orElse(null);
        Function<Analysis, Status> byChance =
                each -> requireNonNull(each.worstByChance().get(then.name()));
        return now == null
                // A fix that hides work from Berth proves nothing.
                || !then.workload()
                        .unknown()
                        .fields()
                        .containsAll(now.workload().unknown().fields())
                || now.status().compareTo(then.status()) > 0
                || byChance.apply(after).compareTo(byChance.apply(analysis)) > 0
                || (!now.status().runs() && now.units().placed() < then.units().placed());
    }
}
