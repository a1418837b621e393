package dev.berth.engine.explain.intent;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.cluster.UnknownFields;
import dev.berth.engine.explain.evidence.NodeCatalog;
import dev.berth.engine.explain.evidence.SelectorRemedies;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.label.Clause;
import dev.berth.engine.wording.SpellingSuggestions;
import dev.berth.engine.workload.Workload;
import java.util.Optional;
import java.util.stream.Stream;

/** A node without the key passes a negated clause, so a misspelt key excludes nothing. */
final class NegationUnknownKey {
    private NegationUnknownKey() {}

    static Stream<Finding> find(NodeCatalog catalog, Workload workload) {
        return workload.clauses().stream()
                .filter(Clause::negated)
                .distinct()
                .filter(clause -> !catalog.nodes().labelKeys().contains(clause.key())
                        && !catalog.started().labelKeys().contains(clause.key())
                        && !catalog.scenario().cluster().unknown().has(UnknownFields.NODES)
                        && !catalog.scenario().cluster().hasUnknownLabel(clause.key()))
                .map(clause -> {
                    Optional<String> near = SpellingSuggestions.nearest(clause.key(), catalog.keys());
                    return RuleId.NEGATION_UNKNOWN_KEY
                            .warning(
                                    workload.placeOf(clause),
                                    code(clause) + " in " + code(workload.name())
                                            + " excludes nothing: no node or node type has the key "
                                            + code(clause.key()) + ".")
                            .summarisedAs(FindingSummary.of("A negated clause excludes nothing")
                                    .fact("Clause", code(clause))
                                    .fact("Its key", "is on no node or node type"))
                            .adding(near.map(key -> "Did you mean " + code(key) + "?")
                                    .orElse("Label the nodes that it should avoid."))
                            .about(clause)
                            .curedBy(near.stream()
                                    .map(key -> SelectorRemedies.rename(workload, clause, key))
                                    .toList());
                });
    }
}
