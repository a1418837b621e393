package dev.berth.engine.explain.cause;

import static dev.berth.engine.wording.Words.code;
import static dev.berth.engine.wording.Words.codes;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.explain.evidence.FindingPhrases;
import dev.berth.engine.explain.evidence.NodeCatalog;
import dev.berth.engine.explain.evidence.SelectorRemedies;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.Remedy;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.label.Clause;
import dev.berth.engine.label.Labels;
import dev.berth.engine.label.Selector;
import dev.berth.engine.wording.SpellingSuggestions;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.Workload;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A clause that nothing passes. */
final class NoMatch {
    private static final int MOST_VALUES = 6;

    private NoMatch() {}

    static Optional<Finding> find(NodeCatalog catalog, Workload workload, Selector selector) {
        List<Clause> dead = catalog.dead(selector.clauses());
        if (dead.isEmpty()) {
            return Optional.empty();
        }
        Clause first = dead.get(0);
        String others =
                dead.size() == 1 ? "" : " Nothing matches " + codes(dead.subList(1, dead.size()), 3) + " either.";
        Finding finding = RuleId.NO_MATCH
                .error(
                        workload.placeOf(first),
                        FindingPhrases.cannotRun(workload) + "no node or node type matches " + code(first) + ". "
                                + whatExists(catalog, first) + others)
                .summarisedAs(gist(catalog, dead));
        List<Remedy> respellings = dead.stream()
                .flatMap(clause -> respell(catalog, workload, clause).stream())
                .toList();
        if (respellings.size() < dead.size()) {
            return Optional.of(finding.adding(
                    catalog.values(first.key()).isEmpty()
                            ? "Label the nodes, or drop the clause."
                            : "Select a value that exists."));
        }
        Remedy all = Remedy.all(respellings);
        return Optional.of(finding.adding(all.title().replaceAll("(Select |key to )([^;]+)", "$1`$2`") + ".")
                .curedBy(all));
    }

    /** Each value that exists, for a user to choose from where none is near enough to be what was meant. */
    static List<Remedy> choices(NodeCatalog catalog, Workload workload) {
        return catalog.dead(workload.clauses()).stream()
                .filter(clause -> !clause.negated())
                .limit(1)
                .flatMap(clause -> catalog.values(clause.key()).keySet().stream()
                        .limit(MOST_VALUES)
                        .map(value -> SelectorRemedies.rewrite(workload, clause, value)))
                .toList();
    }

    private static FindingSummary gist(NodeCatalog catalog, List<Clause> dead) {
        Map<String, Integer> values = catalog.values(dead.get(0).key());
        FindingSummary gist = FindingSummary.of(
                        values.isEmpty() ? "No node or node type has this label" : "No node or node type matches")
                .codes("Wants", dead.subList(0, 1));
        return (values.isEmpty() ? gist.codes("Keys", catalog.keys()) : gist.facts("Values", counted(values)))
                .codes("Nor", dead.subList(1, dead.size()));
    }

    private static List<String> counted(Map<String, Integer> values) {
        return Lists.map(
                values.entrySet(), entry -> code(entry.getKey()) + " (" + NodeCatalog.phrase(entry.getValue()) + ")");
    }

    private static String whatExists(NodeCatalog catalog, Clause clause) {
        Map<String, Integer> values = catalog.values(clause.key());
        if (values.isEmpty()) {
            return "Nothing has the key " + code(clause.key()) + "; the keys are " + codes(catalog.keys(), MOST_VALUES)
                    + ".";
        }
        return (values.size() == 1
                        ? "The only value of " + code(clause.key()) + " is "
                        : "The values of " + code(clause.key()) + " are ")
                + Words.list(counted(values), MOST_VALUES) + ".";
    }

    private static Optional<Remedy> respell(NodeCatalog catalog, Workload workload, Clause clause) {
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
        // A TPU does not stand in for a GPU, or a GPU for a TPU.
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
