package dev.berth.engine.explain.cause;

import static dev.berth.engine.wording.Words.code;
import static dev.berth.engine.wording.Words.codes;

import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.explain.evidence.FindingPhrases;
import dev.berth.engine.explain.evidence.NodeTypeLimits;
import dev.berth.engine.explain.evidence.PlanEvidence;
import dev.berth.engine.explain.evidence.SelectorRemedies;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.Remedy;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.label.Clause;
import dev.berth.engine.label.Selector;
import dev.berth.engine.origin.Field;
import dev.berth.engine.origin.Origin;
import dev.berth.engine.placement.Fleet;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Only a fallback matches a node type, and the autoscaler never hears of fallbacks. */
final class FallbackNoScaleUp {
    private FallbackNoScaleUp() {}

    static Optional<Finding> find(PlanEvidence evidence, WorkloadOutcome outcome) {
        if (!evidence.scales() || evidence.plan.scenario().settings().autoscalerSeesFallbacks()) {
            return Optional.empty();
        }
        List<List<Bundle>> choices = outcome.workload().demand().needs();
        if (choices.get(0).stream().allMatch(need -> launchable(evidence, need).isPresent())) {
            return Optional.empty();
        }
        return IntStream.range(1, choices.size())
                .filter(at -> choices.get(at).stream()
                        .allMatch(need -> launchable(evidence, need).isPresent()))
                .boxed()
                .findFirst()
                .map(fallback -> {
                    Bundle need = choices.get(fallback).get(0);
                    NodeType type = launchable(evidence, need).orElseThrow();
                    long hosts = UndeclaredLabel.hostsFor(evidence, outcome, type, need);
                    NodeTypeLimits bounds = new NodeTypeLimits(type);
                    Workload workload = outcome.workload();
                    Origin at = need.selector().isEmpty()
                            ? workload.place()
                            : workload.placeOf(need.selector().clauses().get(0));
                    Optional<Finding> limit = MaxWorkers.find(evidence, outcome, evidence.wanted(outcome));
                    List<String> full = choices.get(0).stream()
                            .filter(first -> launchable(evidence, first).isEmpty())
                            .flatMap(first -> types(evidence, first))
                            .map(NodeType::name)
                            .distinct()
                            .toList();
                    return RuleId.FALLBACK_NO_SCALE_UP
                            .error(
                                    at,
                                    FindingPhrases.stuck(outcome) + "no node type can launch for its first choice"
                                            + FindingPhrases.matching(
                                                    choices.get(0).get(0).selector())
                                            + (full.isEmpty() ? "" : ", with " + codes(full, 3) + " at the maximum")
                                            + ". Fallback " + fallback
                                            + " matches " + code(type.name())
                                            + ", but Ray tells the autoscaler of the first choice only, and launches nothing for a fallback.")
                            .summarisedAs(FindingSummary.of("Ray launches nothing for a fallback")
                                    .codes(
                                            "First choice",
                                            choices.get(0).get(0).selector().clauses())
                                    .fact("First choice", "no node type can launch for it")
                                    .codes("At maximum", full)
                                    .fact("Fallback " + fallback, "matches " + code(type.name())))
                            .adding("Widen the first selector, or keep nodes up with " + code(bounds.minKey()) + ".")
                            .curedBy(widen(workload, choices.get(0).get(0).selector(), need.selector()))
                            .curedBy(bounds.raise(Field.MIN_WORKERS, hosts))
                            .curedBy(limit.map(Finding::remedies).orElse(List.of()));
                });
    }

    /** A type for the need that can still grow. */
    private static Optional<NodeType> launchable(PlanEvidence evidence, Bundle need) {
        Fleet fleet = evidence.fleet();
        Long limit = evidence.cluster.maxWorkers();
        return types(evidence, need)
                .filter(type ->
                        (limit == null || fleet.workers() < limit) && fleet.workers(type.name()) < type.maxWorkers())
                .findFirst();
    }

    private static Stream<NodeType> types(PlanEvidence evidence, Bundle need) {
        return evidence.catalog.declared().feasible(need).stream()
                .mapToObj(evidence.catalog.types()::get)
                .filter(type -> type.maxWorkers() > 0 && evidence.mayLaunch(type));
    }

    private static List<Remedy> widen(Workload workload, Selector primary, Selector fallback) {
        List<Remedy> remedies = new ArrayList<>();
        for (Clause first : primary.clauses()) {
            fallback.clauses().stream()
                    .filter(other -> other.key().equals(first.key())
                            && !other.equals(first)
                            && !other.negated()
                            && !first.negated())
                    .forEach(other -> {
                        String text = Clause.write(
                                false,
                                Stream.concat(first.values().stream(), other.values().stream())
                                        .distinct()
                                        .toList());
                        remedies.add(SelectorRemedies.rewrite(workload, first, text));
                    });
        }
        return remedies;
    }
}
