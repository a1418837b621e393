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
import dev.berth.engine.finding.Remedy;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.label.Clause;
import dev.berth.engine.label.Labels;
import dev.berth.engine.label.Selector;
import dev.berth.engine.wording.SpellingSuggestions;
import dev.berth.engine.workload.Workload;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reports a selector clause that no node and no node type passes, and offers the nearest spelling. */
final class NoMatchRule extends Rule<UnsatisfiableRequest> {
    private static final int MOST_VALUES = 6;

    NoMatchRule() {
        super(RuleId.NO_MATCH, Severity.ERROR);
    }

    @Override
    public List<Finding> match(UnsatisfiableRequest subject) {
        SelectorMatchCandidates catalog = subject.catalog();
        Workload workload = subject.workload();
        List<Clause> unmatched =
                catalog.unmatchedClauses(subject.need().selector().clauses());
        if (unmatched.isEmpty()) {
            return List.of();
        }
        Clause first = unmatched.get(0);
        Map<String, Integer> values = catalog.values(first.key());
        FindingBuilder finding = report(
                        workload.placeOf(first),
                        values.isEmpty() ? "No node or node type has this label" : "No node or node type matches")
                .text(FindingPhrases.cannotRun(workload) + "no node or node type matches ")
                .fact("Wants", code(first))
                .text(". ");
        if (values.isEmpty()) {
            finding.text("Nothing has the key " + code(first.key()) + "; the keys are ")
                    .codes("Nodes have", nearestFirst(first.key(), catalog.keys()), MOST_VALUES)
                    .text(".");
        } else {
            finding.text(
                            values.size() == 1
                                    ? "The only value of " + code(first.key()) + " is "
                                    : "The values of " + code(first.key()) + " are ")
                    .facts("Nodes have", counted(values), MOST_VALUES)
                    .text(".");
        }
        if (unmatched.size() > 1) {
            finding.text(" Nothing matches ")
                    .codes("Nor", unmatched.subList(1, unmatched.size()), 3)
                    .text(" either.");
        }
        List<Remedy> respellings = unmatched.stream()
                .flatMap(clause -> respell(catalog, workload, clause).stream())
                .toList();
        if (respellings.size() < unmatched.size()) {
            return List.of(finding.advice(
                            values.isEmpty() ? "Label the nodes, or drop the clause." : "Select a value that exists.")
                    .build());
        }
        Remedy all = Remedy.all(respellings);
        return List.of(finding.advice(all.title().replaceAll("(Select |key to )([^;]+)", "$1`$2`") + ".")
                .remedy(all)
                .build());
    }

    /**
     * Returns one remedy for each existing value of the unmatched label. The user picks among them when no value is
     * close enough to the selector's to be an obvious typo.
     */
    static List<Remedy> choices(SelectorMatchCandidates catalog, Workload workload) {
        return catalog.unmatchedClauses(workload.clauses()).stream()
                .filter(clause -> !clause.negated())
                .limit(1)
                .flatMap(clause -> catalog.values(clause.key()).keySet().stream()
                        .limit(MOST_VALUES)
                        .map(value -> SelectorRemedies.rewrite(workload, clause, value)))
                .toList();
    }

    /** The list is cut short, and the key that was probably meant must stay in it. */
    private static List<String> nearestFirst(String typed, Collection<String> keys) {
        return Stream.concat(SpellingSuggestions.nearest(typed, keys).stream(), keys.stream())
                .distinct()
                .toList();
    }

    private static List<String> counted(Map<String, Integer> values) {
        return Lists.map(
                values.entrySet(),
                entry -> code(entry.getKey()) + " (" + SelectorMatchCandidates.phrase(entry.getValue()) + ")");
    }

    private static Optional<Remedy> respell(SelectorMatchCandidates catalog, Workload workload, Clause clause) {
        Set<String> values = catalog.values(clause.key()).keySet();
        if (values.isEmpty()) {
            List<String> holders = catalog.keys().stream()
                    .filter(key -> catalog.anyMatches(Selector.of(key, clause.text())))
                    .toList();
            return SpellingSuggestions.nearest(clause.key(), holders)
                    .map(key -> SelectorRemedies.rename(workload, clause, key));
        }
        if (clause.negated()) {
            return Optional.empty();
        }
        // Never suggest a TPU accelerator type as the correction of a GPU type, or the reverse.
        List<String> alike = values.stream()
                .filter(value -> !clause.key().equals(Labels.ACCELERATOR_TYPE)
                        || namesTpu(value) == namesTpu(clause.values().get(0)))
                .toList();
        List<String> near = clause.values().stream()
                .flatMap(value -> SpellingSuggestions.nearest(value, alike).stream())
                .distinct()
                .toList();
        String text = Clause.write(false, near.isEmpty() && values.size() == 1 ? alike : near);
        return text.isEmpty() ? Optional.empty() : Optional.of(SelectorRemedies.rewrite(workload, clause, text));
    }

    private static boolean namesTpu(String acceleratorType) {
        return acceleratorType.matches("(?i)tpu.*|v\\d[ep]?");
    }
}
