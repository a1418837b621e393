package dev.berth.engine.explain.cause;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.explain.evidence.FindingPhrases;
import dev.berth.engine.explain.evidence.NodeCatalog;
import dev.berth.engine.explain.evidence.SelectorRemedies;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.Remedy;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.label.Clause;
import dev.berth.engine.label.Selector;
import dev.berth.engine.origin.SourceChange;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.PlacementStrategy;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Clauses that each match something, and together nothing. */
final class ConflictingClauses {
    private ConflictingClauses() {}

    static Optional<Finding> find(NodeCatalog catalog, Workload workload, Selector selector) {
        if (selector.clauses().size() < 2 || catalog.anyMatches(selector)) {
            return Optional.empty();
        }
        List<Clause> conflict = smallest(catalog, selector.clauses());
        boolean onOneNode = workload.demand() instanceof Demand.Gangs gangs
                && gangs.primary().strategy() == PlacementStrategy.STRICT_PACK;
        List<String> counted = conflict.stream()
                .map(clause -> code(clause) + " ("
                        + Words.count(catalog.nodes().matching(clause).cardinality(), "node") + ")")
                .toList();
        List<Remedy> drops = new ArrayList<>();
        conflict.forEach(clause -> drops.add(
                0, SelectorRemedies.everywhere("Drop " + clause, workload, clause, SourceChange.Remove::new)));
        return Optional.of(RuleId.CONFLICTING_CLAUSES
                .error(
                        workload.placeOf(conflict.get(conflict.size() - 1)),
                        FindingPhrases.cannotRun(workload) + Words.list(counted, 5)
                                + " each match something, but no node or node type matches them together"
                                + (onOneNode ? ", and STRICT_PACK puts all bundles on one node" : "")
                                + ".")
                .summarisedAs(FindingSummary.of("No node or node type matches these clauses together")
                        .facts("Alone", counted)
                        .fact("Strategy", onOneNode ? "STRICT_PACK puts all bundles on one node" : ""))
                .adding("Drop one of them.")
                .curedBy(drops));
    }

    /** A conflicting pair if there is one; else a set from which no clause can be spared. */
    private static List<Clause> smallest(NodeCatalog catalog, List<Clause> clauses) {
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
