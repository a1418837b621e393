package dev.berth.engine.explain.cause;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.explain.evidence.FindingPhrases;
import dev.berth.engine.explain.evidence.SelectorMatchCandidates;
import dev.berth.engine.explain.evidence.SelectorRemedies;
import dev.berth.engine.explain.rule.Rule;
import dev.berth.engine.explain.rule.UnsatisfiableRequest;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingBuilder;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.label.Clause;
import dev.berth.engine.label.Selector;
import dev.berth.engine.origin.SourceChange;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.PlacementStrategy;
import dev.berth.engine.workload.Workload;
import java.util.List;

/** Reports selector clauses that each match some node or node type, while none matches them all. */
final class ConflictingClausesRule extends Rule<UnsatisfiableRequest> {

    ConflictingClausesRule() {
        super(RuleId.CONFLICTING_CLAUSES, Severity.ERROR);
    }

    @Override
    public List<Finding> match(UnsatisfiableRequest subject) {
        SelectorMatchCandidates catalog = subject.catalog();
        Workload workload = subject.workload();
        Selector selector = subject.need().selector();
        if (selector.clauses().size() < 2 || catalog.anyMatches(selector)) {
            return List.of();
        }
        List<Clause> conflict = smallestConflict(catalog, selector.clauses());
        List<String> counted = Lists.map(
                conflict,
                clause -> code(clause) + " ("
                        + Words.count(catalog.nodes().matching(clause).cardinality(), "node") + ")");
        FindingBuilder finding = report(
                        workload.placeOf(conflict.get(conflict.size() - 1)),
                        "No node or node type matches these clauses together")
                .text(FindingPhrases.cannotRun(workload))
                .facts("Alone", counted, 5)
                .text(" each match something, but no node or node type matches them together");
        if (workload.demand() instanceof Demand.PlacementGroups placementGroups
                && placementGroups.primary().strategy() == PlacementStrategy.STRICT_PACK) {
            finding.text(", and ").fact("Strategy", "STRICT_PACK puts all bundles on one node");
        }
        for (int last = conflict.size() - 1; last >= 0; last--) {
            Clause clause = conflict.get(last);
            finding.remedy(SelectorRemedies.everywhere("Drop " + clause, workload, clause, SourceChange.Remove::new));
        }
        return List.of(finding.text(".").advice("Drop one of them.").build());
    }

    /** Returns a pair of clauses that conflict, or else a set of them from which none can be dropped without ending the conflict. */
    private static List<Clause> smallestConflict(SelectorMatchCandidates catalog, List<Clause> clauses) {
        for (int second = 1; second < Math.min(clauses.size(), 30); second++) {
            for (int first = 0; first < second; first++) {
                List<Clause> pair = List.of(clauses.get(first), clauses.get(second));
                if (!catalog.anyMatches(pair)) {
                    return pair;
                }
            }
        }
        List<Clause> kept = clauses;
        for (Clause clause : clauses) {
            List<Clause> without =
                    kept.stream().filter(other -> !other.equals(clause)).toList();
            kept = catalog.anyMatches(without) ? kept : without;
        }
        return kept;
    }
}
