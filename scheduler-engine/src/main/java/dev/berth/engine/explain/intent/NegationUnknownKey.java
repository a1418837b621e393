package dev.berth.engine.explain.intent;

import static dev.berth.engine.source.Words.code;

import dev.berth.engine.cluster.Unknowns;
import dev.berth.engine.explain.evidence.Catalog;
import dev.berth.engine.explain.evidence.Remedies;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.Gist;
import dev.berth.engine.finding.Rule;
import dev.berth.engine.label.Clause;
import dev.berth.engine.source.Spelling;
import dev.berth.engine.workload.Workload;
import java.util.Optional;
import java.util.stream.Stream;

/** A node without the key passes a negated clause, so a misspelt key excludes nothing. */
final class NegationUnknownKey {
    private NegationUnknownKey() {}

    static Stream<Finding> find(Catalog catalog, Workload workload) {
        return workload.clauses().stream()
                .filter(Clause::negated)
                .distinct()
                .filter(clause -> !catalog.nodes().labelKeys().contains(clause.key())
                        && !catalog.started().labelKeys().contains(clause.key())
                        && !catalog.scenario().cluster().unknown().has(Unknowns.NODES)
                        && !catalog.scenario().cluster().hasUnknownLabel(clause.key()))
                .map(clause -> {
                    Optional<String> near = Spelling.nearest(clause.key(), catalog.keys());
                    return Rule.NEGATION_UNKNOWN_KEY
                            .warning(
                                    workload.placeOf(clause),
                                    code(clause) + " in " + code(workload.name())
                                            + " excludes nothing: no node or node type has the key "
                                            + code(clause.key()) + ".")
                            .inShort(Gist.of("A negated clause excludes nothing")
                                    .fact("Clause", code(clause))
                                    .fact("Its key", "is on no node or node type"))
                            .adding(near.map(key -> "Did you mean " + code(key) + "?")
                                    .orElse("Label the nodes that it should avoid."))
                            .about(clause)
                            .curedBy(near.stream()
                                    .map(key -> Remedies.rename(workload, clause, key))
                                    .toList());
                });
    }
}
