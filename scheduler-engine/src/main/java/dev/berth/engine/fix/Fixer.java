package dev.berth.engine.fix;

import static java.util.Objects.requireNonNull;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.explain.PlanAnalysis;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.Remedy;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.input.FileType;
import dev.berth.engine.input.InputException;
import dev.berth.engine.plan.PlanCost;
import dev.berth.engine.plan.SpeculativeTask;
import dev.berth.engine.text.SourceText;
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
import java.util.stream.Collectors;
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
     * @param refused the remedies of the remaining findings that were tried in vain
     */
    public record Repair(
            DryRun run, PlanAnalysis analysis, List<Applied> applied, List<Finding> untried, List<Refusal> refused) {
        public List<Finding> remaining() {
            return analysis.findings();
        }

        public List<SourceText> sources() {
            return run.sources();
        }
    }

    /** A remedy that is not offered, and why. */
    public record Refusal(Finding finding, String title, String reason) {
        public String describe() {
            return title + ". " + reason;
        }
    }

    /** Scenario size times plans, for the fixes that a report lists in passing. */
    public static final int IN_PASSING = 3_000;
    /** The same, where fixes are what was asked for. */
    public static final int THOROUGH = 400_000;

    /** The characters of a program that take as long to read again as one node takes to plan. */
    private static final int CODE_PER_SIZE = 1000;

    private static final int MOST_PLANS = 400;
    private static final int FEWEST_PLANS = 8;

    /** Fewer findings than this are proven one by one, so that none is edited which an earlier fix has cured. */
    private static final int FEWEST_TOGETHER = 8;

    private final Set<Finding.Identity> untried = new HashSet<>();
    private final Set<Finding.Identity> cured = new HashSet<>();
    /** The findings that are not tried with others again, because they may be why such a trial failed. */
    private final Set<Finding.Identity> apart = new HashSet<>();

    private final List<Applied> applied = new ArrayList<>();
    private final Map<Finding.Identity, List<Refusal>> refusals = new HashMap<>();
    private DryRun run;
    private PlanAnalysis analysis;
    private long plansLeft;

    public Fixer(DryRun run, PlanAnalysis analysis, int effort) {
        this.run = run;
        this.analysis = analysis;
        long code = run.sources().stream()
                .filter(source -> FileType.PYTHON.matches(source.name()))
                .mapToLong(source -> source.text().length())
                .sum();
        long size = analysis.scenario().size() + code / CODE_PER_SIZE;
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

    /** The remedies of a finding that were tried last and are not offered. */
    public List<Refusal> refusalsOf(Finding finding) {
        return refusals.getOrDefault(finding.identity(), List.of());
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
                    adopt(List.of(new Applied(finding, proof.fix)), proof.edit.after(), proof.analysis);
                    repeat(finding.rule(), proof.remedy.title());
                    at = -1;
                }
            }
        }

        return new Repair(
                run,
                analysis,
                applied,
                Lists.filter(analysis.findings(), this::gaveUpOn),
                analysis.findings().stream()
                        .flatMap(finding -> refusalsOf(finding).stream())
                        .distinct()
                        .toList());
    }

    private void adopt(List<Applied> fixes, DryRun edited, PlanAnalysis after) {
        applied.addAll(fixes);
        fixes.forEach(each -> cured.add(each.finding.identity()));
        run = edited;
        analysis = after;
    }

    /**
     * A remedy that cured one finding is tried on all that offer it, in one plan. If that fails, it is tried without the
     * workloads that are to blame, and then on half as many each time.
     */
    private void repeat(RuleId rule, String title) {
        List<Offer> alike = offers(rule, title);
        boolean first = true;
        while (alike.size() >= FEWEST_TOGETHER && plansLeft > 0) {
            Optional<Set<String>> blamed = adoptOrBlame(title, alike);
            if (blamed.isEmpty()) {
                alike = offers(rule, title);
                first = true;
                continue;
            }
            Predicate<Offer> guilty = each -> blamed.get().contains(FixTrial.owner(each.finding));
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

    private List<Offer> offers(RuleId rule, String title) {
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

    /** Empty if the remedies were proven together, and are applied; else the workloads that are to blame, if those are known. */
    private Optional<Set<String>> adoptOrBlame(String title, List<Offer> offers) {
        Set<String> blamed = new HashSet<>();
        for (Offer offer : offers) {
            try {
                offer.remedy.edits();
            } catch (InputException unfit) {
                blamed.add(FixTrial.owner(offer.finding));
            }
        }
        if (!blamed.isEmpty()) {
            return Optional.of(blamed);
        }
        Set<String> owners =
                offers.stream().map(each -> FixTrial.owner(each.finding)).collect(Collectors.toSet());
        plansLeft--;
        try {
            GuardedEdit edit =
                    GuardedEdit.of(run, new EditClaim(Remedy.all(Lists.map(offers, Offer::remedy)), owners, 1));
            FixTrial trial = FixTrial.of(
                    analysis, edit.after(), new HashSet<>(Lists.map(offers, each -> each.finding.identity())));
            if (trial.after() == null) {
                return Optional.of(trial.blamed().keySet());
            }
            Fix fix = new Fix(OtherEnvironmentsCheck.titled(title, OtherEnvironmentsCheck.of(edit)), edit.edits());
            adopt(Lists.map(offers, each -> new Applied(each.finding, fix)), edit.after(), trial.after());
            return Optional.empty();
        } catch (InputException refused) {
            return Optional.of(blamed);
        }
    }

    private record Proof(Remedy remedy, Fix fix, GuardedEdit edit, PlanAnalysis analysis) {}

    private Stream<Proof> proofs(Finding finding) {
        refusals.remove(finding.identity());
        DryRun from = run;
        PlanAnalysis before = analysis;
        List<SpeculativeTask<Supplier<Proof>>> attempts = Lists.map(
                finding.remedies(), remedy -> new SpeculativeTask<>(() -> begin(from, before, finding, remedy)));
        Stream<Proof> all = IntStream.range(0, attempts.size()).boxed().flatMap(at -> {
            // The next remedy is begun meanwhile, and counts against the budget only if its turn comes.
            if (at % 2 == 0 && at + 1 < attempts.size() && plansLeft > 1 && readsSideBySide(from)) {
                attempts.get(at + 1).offerTo(before.plan().whatIf().spare());
            }
            return finish(finding, finding.remedies().get(at), attempts.get(at)).stream();
        });
        return analysis.scenario().settings().prices().isEmpty()
                ? all
                : all.sorted(Comparator.comparing(
                        proof -> PlanCost.of(proof.analysis.plan()).orElseThrow(), PlanCost.CHEAPEST_FIRST));
    }

    /** Renderers run other programs, and the readings of a program share its native syntax trees. */
    private static boolean readsSideBySide(DryRun run) {
        return run.renderings().isEmpty()
                && run.sources().stream().noneMatch(source -> FileType.PYTHON.matches(source.name()));
    }

    /** Takes a remedy as far as its first plan, and returns the rest. Either part throws {@link InputException} with why it fails. */
    private static Supplier<Proof> begin(DryRun from, PlanAnalysis before, Finding finding, Remedy remedy) {
        GuardedEdit edit = GuardedEdit.of(from, EditClaim.of(remedy, finding, before.findings()));
        Supplier<FixTrial> rest = FixTrial.begin(before, edit.after(), Set.of(finding.identity()));
        return () -> {
            FixTrial trial = rest.get();
            PlanAnalysis after = trial.after();
            if (after == null) {
                throw GuardedEdit.refusal("With it, " + trial.reason() + ".");
            }
            String title = OtherEnvironmentsCheck.titled(remedy.title(), OtherEnvironmentsCheck.of(edit));
            return new Proof(remedy, new Fix(title, edit.edits()).costing(before.plan(), after.plan()), edit, after);
        };
    }

    private Optional<Proof> finish(Finding finding, Remedy remedy, SpeculativeTask<Supplier<Proof>> begun) {
        if (plansLeft <= 0) {
            untried.add(finding.identity());
            return Optional.empty();
        }
        plansLeft -= remedy.changes().isEmpty() ? 0 : 1;
        try {
            Proof estimated = begun.get().get();
            // These plans are outside the budget, since a fix that has not had them may ask for too much.
            return Optional.of(FewestHostsSearch.of(
                    remedy,
                    estimated,
                    smaller -> attempt(finding, smaller).filter(proof -> runsAsMuch(proof, estimated))));
        } catch (InputException refused) {
            refusals.computeIfAbsent(finding.identity(), key -> new ArrayList<>())
                    .add(new Refusal(finding, remedy.title(), String.valueOf(refused.getMessage())));
            return Optional.empty();
        }
    }

    private Optional<Proof> attempt(Finding finding, Remedy remedy) {
        try {
            return Optional.of(begin(run, analysis, finding, remedy).get());
        } catch (InputException refused) {
            return Optional.empty();
        }
    }

    /** A finding can also go by turning into another, so the smaller remedy must run all that the larger one does, however ties fall. */
    private static boolean runsAsMuch(Proof smaller, Proof larger) {
        return larger.analysis.worstByChance().entrySet().stream()
                .allMatch(each -> !each.getValue().runs()
                        || requireNonNull(smaller.analysis.worstByChance().get(each.getKey()))
                                .runs());
    }
}
