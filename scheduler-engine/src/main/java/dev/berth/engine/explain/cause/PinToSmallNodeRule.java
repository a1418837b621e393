package dev.berth.engine.explain.cause;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.explain.evidence.FindingPhrases;
import dev.berth.engine.explain.evidence.SelectorMatchCandidates;
import dev.berth.engine.explain.rule.Rule;
import dev.berth.engine.explain.rule.UnsatisfiableRequest;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.Workload;
import java.util.List;

/** Reports a {@code node:<address>} resource whose node is too small for the work, where another node would do. */
final class PinToSmallNodeRule extends Rule<UnsatisfiableRequest> {

    PinToSmallNodeRule() {
        super(RuleId.PINNED, Severity.ERROR);
    }

    @Override
    public List<Finding> match(UnsatisfiableRequest subject) {
        SelectorMatchCandidates catalog = subject.catalog();
        Workload workload = subject.workload();
        Bundle need = subject.need();
        Resources unpinned = need.resources()
                .filter((name, amount) ->
                        !name.startsWith(NodePinHelpers.ADDRESS_PREFIX) || name.startsWith(Resources.IMPLICIT_PREFIX));
        String pin = Lists.first(need.resources().amounts().keySet(), name -> !unpinned.contains(name))
                .orElse(null);
        if (pin == null || unpinned.isEmpty() || need.resources().get(pin) > 1) {
            return List.of();
        }
        List<String> larger = catalog.matching(need.selector())
                .filter(node -> node.resources().covers(unpinned.withoutImplicit()))
                .map(catalog::nameOf)
                .distinct()
                .toList();
        if (larger.isEmpty()) {
            return List.of();
        }
        List<String> pinnedNodes = Lists.map(
                catalog.nodes().nodes(catalog.nodes().feasible(NodePinHelpers.someOf(pin))), RayNode::shortName);
        return List.of(report(NodePinHelpers.place(workload, pin), "A pin rules out the nodes that are large enough")
                .text(FindingPhrases.cannotRun(workload))
                .fact(
                        "Pinned",
                        NodePinHelpers.carrier(
                                workload, bundle -> bundle.resources().contains(pin)))
                .text(" is pinned by ")
                .fact("By", code(pin))
                .text(" to ")
                .codes("To", pinnedNodes, 3)
                .text(", which cannot hold ")
                .fact("Needs", unpinned)
                .matching(need.selector())
                .text(". That rules out ")
                .facts("Would fit on", larger, 3)
                .text(", which can.")
                .advice("Drop the pin, or pin a node that is large enough.")
                .build());
    }
}
