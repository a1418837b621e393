package dev.berth.engine.explain.cause;

import dev.berth.engine.explain.evidence.FindingPhrases;
import dev.berth.engine.explain.rule.Rule;
import dev.berth.engine.explain.rule.UnsatisfiableRequest;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.label.Selector;
import dev.berth.engine.workload.Workload;
import java.util.List;

/** Reports work whose inputs describe no node and no node type. */
final class EmptyClusterRule extends Rule<UnsatisfiableRequest> {

    EmptyClusterRule() {
        super(RuleId.NOT_ENOUGH_NODES, Severity.ERROR);
    }

    @Override
    public List<Finding> match(UnsatisfiableRequest subject) {
        Workload workload = subject.workload();
        if (subject.catalog().anyMatches(Selector.ANY)) {
            return List.of();
        }
        return List.of(report(workload.place(), "There is no node and no node type")
                .text(FindingPhrases.cannotRun(workload) + "there is no node and no node type.")
                .advice("Give a manifest, a snapshot or a `cluster` along with the workloads.")
                .build());
    }
}
