package dev.berth.engine.explain;

import static dev.berth.engine.source.Words.code;
import static dev.berth.engine.source.Words.codes;

import dev.berth.engine.format.SelectorEdits;
import dev.berth.engine.label.Clause;
import dev.berth.engine.workload.Workload;
import java.util.stream.Stream;

/** A value that passes Ray's check in Python and is read as something else by its core. */
final class SelectorSpace {
    private SelectorSpace() {}

    static boolean isMisread(Clause clause) {
        return !clause.intended().equals(clause.text());
    }

    static Stream<Finding> find(Workload workload) {
        return workload.clauses().stream()
                .filter(SelectorSpace::isMisread)
                .distinct()
                .map(clause -> {
                    String read = clause.text().contains("in(")
                            ? "keeps the space as part of the value, so "
                                    + codes(
                                            clause.values().stream()
                                                    .filter(value -> value.startsWith(" "))
                                                    .toList(),
                                            3) + (clause.negated() ? " excludes" : " matches") + " nothing"
                            : "takes it for one value, brackets and all, which no node has";
                    return Rule.SELECTOR_SPACE
                            .error(
                                    workload.placeOf(clause),
                                    "Ray accepts " + code(clause) + " in " + code(workload.name()) + ", but " + read
                                            + ". Write " + code(clause.intended()) + ".")
                            .about(clause)
                            .curedBy(new Remedy(
                                    "Write " + clause.intended(),
                                    () -> SelectorEdits.rewrite(workload, clause, clause.intended())));
                });
    }
}
