package dev.berth.engine.fix;

import dev.berth.engine.explain.Analysis;
import dev.berth.engine.explain.Finding;
import dev.berth.engine.explain.Findings;
import dev.berth.engine.explain.Remedy;
import dev.berth.engine.format.FileResolver;
import dev.berth.engine.format.ScenarioReader;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.Planner;
import dev.berth.engine.source.InputException;
import dev.berth.engine.source.SourceText;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Proves remedies, within a budget of plans. */
public final class Fixer {
    /** A finding and the fix that was applied for it. */
    public record Applied(Finding finding, Fix fix) {}

    /** The texts after every fix that could be proven, and the findings that remain in them. */
    public record Repair(List<SourceText> sources, List<Applied> applied, List<Finding> remaining) {}

    /** Scenario size times plans, for the fixes that a report lists in passing. */
    public static final int IN_PASSING = 3_000;
    /** The same, where fixes are what was asked for. */
    public static final int THOROUGH = 400_000;

    private static final int MOST_PLANS = 400;

    private final FileResolver files;
    private final PlanOptions options;
    private final Predicate<String> editable;
    private List<SourceText> sources;
    private List<Finding> findings;
    private long plansLeft;

    /** Only files whose names pass {@code editable} are changed: a live snapshot is none. */
    public Fixer(
            List<SourceText> sources, FileResolver files, Predicate<String> editable, Analysis analysis, int effort) {
        this.sources = sources;
        this.files = files;
        this.editable = editable;
        options = analysis.plan().options();
        findings = analysis.findings();
        plansLeft =
                Math.min(MOST_PLANS, effort / Math.max(1, analysis.scenario().size()));
    }

    public List<Fix> prove(Finding finding) {
        return finding.remedies().stream()
                .flatMap(remedy -> attempt(finding, remedy).stream())
                .map(Proof::fix)
                .toList();
    }

    /** Applies the first proven fix of each finding in turn, each on the text that the ones before it left. */
    public Repair repair() {
        List<Applied> applied = new ArrayList<>();
        Set<Finding.Identity> cured = new HashSet<>();
        boolean progress = true;
        while (progress) {
            progress = false;
            for (Finding finding : findings) {
                Optional<Proof> proof = cured.contains(finding.identity())
                        ? Optional.empty()
                        : finding.remedies().stream()
                                .flatMap(remedy -> attempt(finding, remedy).stream())
                                .findFirst();
                if (proof.isPresent()) {
                    cured.add(finding.identity());
                    applied.add(new Applied(finding, proof.get().fix));
                    sources = proof.get().sources;
                    findings = proof.get().findings;
                    progress = true;
                    break;
                }
            }
        }
        return new Repair(sources, applied, findings);
    }

    private record Proof(Fix fix, List<SourceText> sources, List<Finding> findings) {}

    private Optional<Proof> attempt(Finding finding, Remedy remedy) {
        if (plansLeft <= 0) {
            return Optional.empty();
        }
        try {
            Fix fix = new Fix(remedy.title(), remedy.edits().get());
            if (fix.edits().isEmpty() || !fix.edits().stream().allMatch(edit -> editable.test(edit.file()))) {
                return Optional.empty();
            }
            plansLeft--;
            List<SourceText> edited = fix.applyTo(sources);
            List<Finding> after = Findings.of(Planner.plan(ScenarioReader.read(edited, files), options));
            Set<Finding.Identity> errors = findings.stream()
                    .filter(Finding::isError)
                    .map(Finding::identity)
                    .collect(Collectors.toSet());
            boolean cured = after.stream()
                    .noneMatch(left -> left.identity().equals(finding.identity())
                            || (left.isError() && !errors.contains(left.identity())));
            return cured ? Optional.of(new Proof(fix, edited, after)) : Optional.empty();
        } catch (InputException unfit) {
            // The text cannot take the edit, or Ray would refuse the result.
            return Optional.empty();
        }
    }
}
