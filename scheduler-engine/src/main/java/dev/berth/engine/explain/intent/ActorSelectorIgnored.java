package dev.berth.engine.explain.intent;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.explain.evidence.FindingPhrases;
import dev.berth.engine.explain.evidence.SelectorRemedies;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.label.Selector;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Workload;
import java.util.Optional;

/** A Serve deployment with bundles whose selector is on its actor, where it does not steer the group. */
final class ActorSelectorIgnored {
    private ActorSelectorIgnored() {}

    static Optional<Finding> find(Workload workload, boolean stranded) {
        if (!(workload.demand() instanceof Demand.Gangs gangs) || gangs.actor() == null) {
            return Optional.empty();
        }
        Selector selector = gangs.actor().selectors().get(0);
        boolean steered = gangs.primary().bundles().get(0).selector().clauses().containsAll(selector.clauses());
        if (selector.isEmpty() || (!stranded && (steered || gangs.primary().hasSelectors()))) {
            return Optional.empty();
        }
        String effect = stranded
                ? FindingPhrases.cannotRun(workload) + "its group lands on a node that fails " + code(selector)
                        + ", so the replica stays in STARTING."
                : code(workload.name()) + " works only as long as its group happens to land on " + code(selector) + ".";
        return Optional.of(RuleId.ACTOR_SELECTOR_IGNORED
                .finding(
                        stranded ? Severity.ERROR : Severity.WARNING,
                        workload.placeOf(selector.clauses().get(0)),
                        effect)
                .summarisedAs(FindingSummary.of(
                                stranded
                                        ? "Its group lands where the actor's selector fails"
                                        : "It works only while its group happens to match")
                        .codes("Actor wants", selector.clauses())
                        .fact("Replica", stranded ? "stays in STARTING" : ""))
                .adding(
                        "An actor's `label_selector` does not steer its placement group: put it in `placement_group_bundle_label_selector`.")
                .curedBy(SelectorRemedies.select("Select on the bundles too", workload, selector.toMap())));
    }
}
