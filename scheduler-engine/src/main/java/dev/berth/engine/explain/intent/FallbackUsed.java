package dev.berth.engine.explain.intent;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.explain.evidence.FindingPhrases;
import dev.berth.engine.explain.evidence.PlanEvidence;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.label.Selector;
import dev.berth.engine.placement.Fleet;
import dev.berth.engine.plan.UnitPlacements;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.Workload;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Units that run on a fallback. */
final class FallbackUsed {
    private FallbackUsed() {}

    static Optional<Finding> find(PlanEvidence evidence, WorkloadOutcome outcome) {
        UnitPlacements units = outcome.units();
        if (units.onFallback() == 0) {
            return Optional.empty();
        }
        Workload workload = outcome.workload();
        List<List<Bundle>> choices = workload.demand().needs();
        List<String> used = IntStream.range(0, units.size())
                .map(units::fallback)
                .filter(tier -> tier > 0)
                .distinct()
                .sorted()
                .mapToObj(tier -> "fallback " + tier + " ("
                        + describe(choices.get(tier).get(0).selector()) + ")")
                .toList();
        Fleet fleet = evidence.fleet();
        Bundle lost = choices.get(0).stream()
                .min(Comparator.comparingInt(need -> fleet.feasible(need).cardinality()))
                .orElseThrow();
        String matching = FindingPhrases.matching(lost.selector());
        String why = fleet.matching(lost.selector()).isEmpty()
                ? "no running node matches " + code(lost.selector())
                : fleet.feasible(lost).isEmpty()
                        ? "no node" + matching + " has " + lost.resources()
                        : "the nodes" + matching + " had no room left";
        boolean could = evidence.scales() && evidence.catalog.launchesFor(lost);
        return Optional.of(RuleId.FALLBACK_USED
                .finding(
                        Severity.INFO,
                        workload.place(),
                        code(workload.name()) + " runs " + units.onFallback() + " of "
                                + Words.count(units.size(), workload.spec().unit()) + " on " + Words.list(used, 3)
                                + ", because " + why + ".")
                .summarisedAs(FindingSummary.of(units.onFallback() + " of "
                                + Words.count(units.size(), workload.spec().unit())
                                + (units.onFallback() == 1 ? " runs" : " run") + " on a fallback")
                        .facts("Uses", used)
                        .fact("Because", why))
                .adding(could ? "Ray takes a free fallback before it launches for the first choice." : ""));
    }

    private static String describe(Selector selector) {
        return selector.isEmpty() ? "any node" : code(selector);
    }
}
