package dev.berth.engine.explain.intent;

import static dev.berth.engine.wording.Words.code;
import static dev.berth.engine.wording.Words.codes;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.explain.evidence.SelectorRemedies;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.label.Clause;
import dev.berth.engine.origin.SourceChange;
import dev.berth.engine.workload.Workload;
import java.util.stream.Stream;

/** A value that passes Ray's check in Python and is read as something else by its core. */
final class SelectorSpace {
    private SelectorSpace() {}

    static Stream<Finding> find(Workload workload) {
        return workload.clauses().stream().filter(Clause::isMisread).distinct().map(clause -> {
            String read = clause.text().contains("in(")
                    ? "keeps the space as part of the value, so "
                            + codes(Lists.filter(clause.values(), value -> value.startsWith(" ")), 3)
                            + (clause.negated() ? " excludes" : " matches") + " nothing"
                    : "takes it for one value, brackets and all, which no node has";
            return RuleId.SELECTOR_SPACE
                    .error(
                            workload.placeOf(clause),
                            "Ray accepts " + code(clause) + " in " + code(workload.name()) + ", but " + read + ".")
                    .summarisedAs(FindingSummary.of("Ray accepts the value, and reads something else")
                            .fact("Typed", code(clause))
                            .fact("Ray", read))
                    .adding("Write " + code(clause.intended()) + ".")
                    .about(clause)
                    .curedBy(SelectorRemedies.everywhere(
                            "Write " + clause.intended(),
                            workload,
                            clause,
                            at -> new SourceChange.Replace(at, clause.intended())));
        });
    }
}
