package dev.berth.engine.explain.setup;

import static dev.berth.engine.wording.Words.code;
import static dev.berth.engine.wording.Words.codes;

import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.PodConstraints;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.label.Clause;
import dev.berth.engine.origin.SourceChange;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.Workload;
import java.util.List;

/** A Ray label that is not true of the Kubernetes nodes under the group. Ray believes it all the same. */
final class LabelContradictsNode {
    private LabelContradictsNode() {}

    static List<Finding> find(Scenario scenario, NodeType type) {
        return Lists.map(type.started().pod().falseLabels(), label -> {
            List<String> misled = scenario.workloads().stream()
                    .filter(workload -> workload.clauses().stream().anyMatch(clause -> reliesOn(clause, label)))
                    .map(Workload::name)
                    .toList();
            Finding finding = RuleId.LABEL_CONTRADICTS_NODE
                    .finding(
                            misled.isEmpty() ? Severity.WARNING : Severity.ERROR,
                            label.at(),
                            code(type.name()) + " tells Ray " + code(label.key() + ": " + label.value())
                                    + ", but Kubernetes places its pods by " + code(label.constraint()) + "."
                                    + (misled.isEmpty()
                                            ? ""
                                            : " Ray believes the label, which misleads the selector of "
                                                    + codes(misled, 3) + "."))
                    .summarisedAs(FindingSummary.of("A Ray label is not true of where the pods run")
                            .fact("Node type", code(type.name()))
                            .fact("Tells Ray", code(label.key() + ": " + label.value()))
                            .fact("Placed by", code(label.constraint()))
                            .codes("Misleads", misled))
                    .adding("Correct the label, or where the pods run.")
                    .about(type.name() + "/" + label.key());
            String truth = label.truth();
            return truth == null
                    ? finding
                    : finding.curedBy(
                            "Set " + label.key() + " to " + truth, new SourceChange.Replace(label.at(), truth));
        });
    }

    /** Whether the clause would judge the group otherwise if its label were true. */
    private static boolean reliesOn(Clause clause, PodConstraints.FalseLabel label) {
        boolean namesIt = clause.values().contains(label.value());
        return clause.key().equals(label.key())
                && (label.truth() == null
                        ? namesIt || clause.negated()
                        : namesIt != clause.values().contains(label.truth()));
    }
}
