package dev.berth.engine.fix;

import dev.berth.engine.explain.Analysis;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.Remedy;
import dev.berth.engine.finding.Rule;
import dev.berth.engine.plan.Ahead;
import dev.berth.engine.plan.Cost;
import dev.berth.engine.source.InputException;
import dev.berth.engine.source.Lists;
import dev.berth.engine.source.SourceText;
import dev.berth.engine.source.TextEdit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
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

    /** Fewer findings than this are proven one by one, so that none is edited which an earlier fix has cured. */
    private static final int FEWEST_TOGETHER = 8;

    private final Set<Finding.Identity> untried = new HashSet<>();
    private final Set<Finding.Identity> cured = new HashSet<>();
    /** The findings that are not tried with others again, because they may be why such a trial failed. */
    private final Set<Finding.Identity> apart = new HashSet<>();

    private final List<Applied> applied = new ArrayList<>();
    private Subject subject;
    private Analysis analysis;
    private long plansLeft;

    /** @param size what reading and planning the subject costs, on the scale of a scenario's size */
    public Fixer(Subject subject, Analysis analysis, int effort, long size) {
        this.subject = subject;
        this.analysis = analysis;
        // Asked for, even the largest scenario gets a finding's remedies tried.
        plansLeft = Math.max(effort < THOROUGH ? 0 : FEWEST_PLANS, Math.min(MOST_PLANS, effort / Math.max(1, size)));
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
        Map<Finding.Identity, String> failed = new HashMap<>();
        // What failed may succeed after another fix, but is tried again only once the rest have had their turn.
        for (int before = -1; before < applied.size(); ) {
            before = applied.size();
            Set<Finding.Identity> tried = new HashSet<>();

            for (int at = 0; at < analysis.findings().size(); at++) {
                Finding finding = analysis.findings().get(at);
                if (cured.contains(finding.identity()) || !tried.add(finding.identity())) {
                    continue;
                }
                // Errors are tried first, so a warning that reads as it did has nothing to gain from the fixes since.
                boolean same = finding.message().equals(failed.put(finding.identity(), finding.message()));
                Proof proof = same && !finding.isError()
                        ? null
                        : proofs(finding).findFirst().orElse(null);
                if (proof != null) {
                    adopt(List.of(new Applied(finding, proof.fix)), proof.subject, proof.analysis);
                    repeat(finding.rule(), proof.remedy.title());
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

    private void adopt(List<Applied> fixes, Subject edited, Analysis after) {
        applied.addAll(fixes);
        fixes.forEach(each -> cured.add(each.finding.identity()));
        subject = edited;
        analysis = after;
    }

    /**
     * A remedy that cured one finding is tried on all that offer it, in one plan. If that fails, it is tried without the
     * workloads that are to blame, and then on half as many each time.
     */
    private void repeat(Rule rule, String title) {
        List<Offer> alike = offers(rule, title);
        boolean first = true;
        while (alike.size() >= FEWEST_TOGETHER && plansLeft > 0) {
            Optional<Set<String>> blamed = adoptOrBlame(title, alike);
            if (blamed.isEmpty()) {
                alike = offers(rule, title);
                first = true;
                continue;
            }
            Predicate<Offer> guilty = each -> blamed.get().contains(Trial.owner(each.finding));
            setApart(Lists.filter(alike, guilty));
            List<Offer> rest = Lists.filter(alike, guilty.negate());
            alike = first && rest.size() < alike.size()
                    ? rest
                    : rest.subList(0, Math.min(rest.size(), alike.size() / 2));
            first = false;
        }
        setApart(alike);
    }

    private record Offer(Finding finding, Remedy remedy) {}

    private void setApart(List<Offer> offers) {
        offers.forEach(each -> apart.add(each.finding.identity()));
    }

    private List<Offer> offers(Rule rule, String title) {
        return analysis.findings().stream()
                .filter(each ->
                        each.rule() == rule && !apart.contains(each.identity()) && !cured.contains(each.identity()))
                .flatMap(each -> each.remedies().stream()
                        .filter(remedy -> remedy.title().equals(title)
                                && !remedy.changes().isEmpty())
                        .limit(1)
                        .map(remedy -> new Offer(each, remedy)))
                .toList();
    }

    /** Empty if the remedies were proven together, and are applied. */
    private Optional<Set<String>> adoptOrBlame(String title, List<Offer> offers) {
        Set<String> blamed = new HashSet<>();
        List<TextEdit> edits = new ArrayList<>();
        for (Offer offer : offers) {
            try {
                edits.addAll(offer.remedy.edits());
            } catch (InputException unfit) {
                blamed.add(Trial.owner(offer.finding));
            }
        }
        try {
            Fix fix = new Fix(title, blamed.isEmpty() ? subject.inKeptFiles(edits) : List.of());
            if (fix.edits().isEmpty()) {
                return Optional.of(blamed);
            }
            List<SourceText> texts = fix.applyTo(subject.sources());
            plansLeft--;
            Subject edited = subject.with(texts);
            Trial trial = Trial.of(analysis, edited, new HashSet<>(Lists.map(offers, each -> each.finding.identity())));
            if (trial.after() == null) {
                return Optional.of(trial.blamed());
            }
            adopt(Lists.map(offers, each -> new Applied(each.finding, fix)), edited, trial.after());
            return Optional.empty();
        } catch (InputException unfit) {
            return Optional.of(blamed);
        }
    }

    private record Proof(Remedy remedy, Fix fix, Subject subject, Analysis analysis) {}

    private Stream<Proof> proofs(Finding finding) {
        Subject from = subject;
        Analysis before = analysis;
        List<Ahead<Attempt>> attempts =
                Lists.map(finding.remedies(), remedy -> new Ahead<>(() -> begin(from, before, finding, remedy)));
        Stream<Proof> all = IntStream.range(0, attempts.size()).boxed().flatMap(at -> {
            // The next remedy is begun meanwhile, and counts against the budget only if its turn comes.
            if (at % 2 == 0 && at + 1 < attempts.size() && plansLeft > 1 && from.readsSideBySide()) {
                attempts.get(at + 1).offerTo(before.plan().options().spare());
            }
            return finish(finding, attempts.get(at)).stream();
        });
        return analysis.scenario().settings().prices().isEmpty()
                ? all
                : all.sorted(Comparator.comparing(
                        proof -> Cost.of(proof.analysis.plan()).orElseThrow(), Cost.CHEAPEST_FIRST));
    }

    /** A remedy as far as its first plan, with the plans that it takes from the budget. */
    private record Attempt(int plans, Supplier<Optional<Proof>> rest) {}

    private static Attempt begin(Subject from, Analysis before, Finding finding, Remedy remedy) {
        int plans = 0;
        try {
            Fix fix = new Fix(remedy.title(), from.inKeptFiles(remedy.edits()));
            if (fix.edits().isEmpty()) {
                return new Attempt(plans, Optional::empty);
            }
            plans++;
            Subject edited = from.with(fix.applyTo(from.sources()));
            Supplier<Trial> trial = Trial.begin(before, edited, Set.of(finding.identity()));
            return new Attempt(
                    plans,
                    () -> Optional.ofNullable(trial.get().after())
                            .map(after -> new Proof(remedy, fix.costing(before.plan(), after.plan()), edited, after)));
        } catch (InputException unfit) {
            // The text cannot take the edit, or Ray would refuse the result.
            return new Attempt(plans, Optional::empty);
        }
    }

    private Optional<Proof> finish(Finding finding, Ahead<Attempt> begun) {
        if (plansLeft <= 0) {
            untried.add(finding.identity());
            return Optional.empty();
        }
        Attempt attempt = begun.get();
        plansLeft -= attempt.plans;
        try {
            return attempt.rest.get();
        } catch (InputException pastALimit) {
            return Optional.empty();
        }
    }
}
