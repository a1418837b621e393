package dev.berth.engine.explain;

import static dev.berth.engine.wording.Words.code;
import static dev.berth.engine.wording.Words.codes;

import dev.berth.engine.cluster.FieldsWithUnknownValues;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.explain.cause.MayFitUnseenNodeExplainer;
import dev.berth.engine.explain.intent.NeedsInUnreadCodeRule;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PossibleUnlistedCapacity;
import dev.berth.engine.plan.UnlistedCapacityWorkloadFinder;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.plan.WorkloadStatus;
import dev.berth.engine.workload.GuessedFieldAnalyzer;
import dev.berth.engine.workload.Workload;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Explains what the inputs lack for each workload whose status is unknown. Also downgrades errors that hold only if
 * Berth guessed the workload's needs correctly.
 */
public final class UnknownStatusExplainer {
    private static final String DATA_SIZE_DECIDES =
            "If the object store holds all of the pool's output, the pool ends and this step runs after it. With more data, the pipeline hangs.";

    private UnknownStatusExplainer() {}

    /** Returns, for each workload whose status is unknown, one line that says what the inputs lack and how to supply it. */
    static Map<String, String> of(Plan plan) {
        Map<String, String> reasons = new LinkedHashMap<>();
        Map<String, PossibleUnlistedCapacity> unseen =
                plan.unknown().isEmpty() ? Map.of() : UnlistedCapacityWorkloadFinder.of(plan.asGuessed());
        for (String name : plan.unknown()) {
            WorkloadOutcome guess = plan.asGuessed().outcome(name).orElseThrow();
            PossibleUnlistedCapacity room = unseen.get(name);
            if (plan.undecidedBeneath(name).isPresent()) {
                reasons.put(name, plan.undecidedBeneath(name).get());
            } else if (room == null) {
                reasons.put(
                        name, guess.status().runs() ? ofGaps(guess.workload()) : ofFailedGuess(guess.workload(), plan));
            } else {
                boolean isRead = GuessedFieldAnalyzer.decisiveUnknownFields(guess.workload())
                        .isEmpty();
                reasons.put(
                        name,
                        MayFitUnseenNodeExplainer.missing(
                                        guess.workload(), room, plan.scenario().cluster())
                                + (isRead ? "" : " " + ofGaps(guess.workload())));
            }
        }
        return reasons;
    }

    /**
     * Returns, by workload name, why its status is unknown, but only for workloads that may fit on nodes or resources
     * that the inputs do not show.
     */
    public static Map<String, String> ofUnseenCapacity(Plan plan) {
        Map<String, String> reasons = of(plan);
        reasons.keySet()
                .retainAll(UnlistedCapacityWorkloadFinder.of(plan.asGuessed()).keySet());
        return reasons;
    }

    /** Returns a message that says which of a workload's resource needs could not be read from the inputs, and how to supply them. */
    public static String ofGaps(Workload workload) {
        List<String> decisive = GuessedFieldAnalyzer.decisiveUnknownFields(workload);
        List<Finding> remarks = Stream.concat(
                        workload.remarks().stream(), new NeedsInUnreadCodeRule().findingsOf(workload).stream())
                .filter(finding -> finding.rule() == RuleId.OPTIONS_IN_CODE)
                .toList();
        return Lists.first(workload.remarks(), remark -> remark.rule() == RuleId.UNFILLED_PLACEHOLDER)
                .or(() -> Lists.first(remarks, remark -> decisive.contains(remark.subject())))
                .or(() -> remarks.stream().findFirst())
                .map(Finding::message)
                .orElseGet(() -> "The " + codes(workload.unknown().fields(), 4) + " of " + code(workload.name())
                        + " is not known. State it, and take it out of `unknown`.");
    }

    private static String ofFailedGuess(Workload workload, Plan plan) {
        if (dependsOnDataSize(workload)) {
            return "It finds no room beside the actor pool that feeds it. " + DATA_SIZE_DECIDES;
        }
        if (GuessedFieldAnalyzer.hasGuesses(workload)) {
            return "It would not run with the needs that Berth guessed. " + ofGaps(workload);
        }
        Workload rival = Lists.first(plan.scenario().workloads(), GuessedFieldAnalyzer::hasGuesses)
                .orElseThrow();
        return "It does not fit beside another workload, whose needs Berth had to guess. " + ofGaps(rival);
    }

    private static boolean dependsOnDataSize(Workload workload) {
        return workload.isAfterPool() && !GuessedFieldAnalyzer.hasGuesses(workload);
    }

    /**
     * Downgrades an error to a warning if it depends on something that Berth guessed. Downgrades a "value unknown"
     * finding to information if the workload is known to run anyway.
     */
    static List<Finding> softened(List<Finding> findings, Plan plan) {
        return Lists.map(
                findings,
                finding -> plan.outcome(finding.workload())
                        .map(outcome -> softened(finding, outcome, plan))
                        .orElse(finding));
    }

    private static Finding softened(Finding finding, WorkloadOutcome outcome, Plan plan) {
        if (finding.rule() == RuleId.MISSPELT_KEY) {
            // A typo is a fact about the file, whatever Berth guessed about the work.
            return finding;
        }
        if (outcome.status().runs()
                && finding.rule() == RuleId.OPTIONS_IN_CODE
                && GuessedFieldAnalyzer.hasGuesses(outcome.workload())) {
            return finding.withSeverity(Severity.INFO);
        }
        boolean guessFails = outcome.status() == WorkloadStatus.UNKNOWN
                && plan.asGuessed()
                        .outcome(outcome.name())
                        .orElseThrow()
                        .status()
                        .fails();
        if (guessFails
                && finding.isError()
                && plan.undecidedBeneath(outcome.name()).isPresent()) {
            return finding.withSeverity(Severity.WARNING);
        }
        if (guessFails && finding.isError() && dependsOnDataSize(outcome.workload())) {
            return finding.withSeverity(Severity.WARNING)
                    .withAdvice("This holds only if the pool's output outgrows the object store.");
        }
        if (!guessFails
                && finding.rule() == RuleId.STARVED
                && outcome.workload().unknown().has(FieldsWithUnknownValues.FUSION)) {
            return finding.withAdvice(
                    "This holds unless it reads so many files, usually 200, that Ray Data runs the read inside the pool.");
        }
        return guessFails ? ofAGuess(finding) : finding;
    }

    static Finding ofAGuess(Finding finding) {
        return finding.isError()
                ? finding.withSeverity(Severity.WARNING).withAdvice("This holds only if Berth's guess is right.")
                : finding;
    }
}
