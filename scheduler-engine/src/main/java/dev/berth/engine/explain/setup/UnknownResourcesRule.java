package dev.berth.engine.explain.setup;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.cluster.FieldsWithUnknownValues;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.explain.rule.NodeTypeRuleSubject;
import dev.berth.engine.explain.rule.Rule;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import java.util.List;

/**
 * Reports a node type whose resources are not written in its file. Ray's cluster launcher gets them from the cloud or
 * from the started node, and Berth can ask neither.
 */
final class UnknownResourcesRule extends Rule<NodeTypeRuleSubject> {

    UnknownResourcesRule() {
        super(RuleId.UNKNOWN_RESOURCES, Severity.WARNING);
    }

    @Override
    public List<Finding> match(NodeTypeRuleSubject subject) {
        NodeType type = subject.type();
        boolean isDueToPlaceholder = subject.scenario().cluster().origins().unfilled().stream()
                .anyMatch(unfilled -> type.name().equals(unfilled.nodeType())
                        && unfilled.field().startsWith(FieldsWithUnknownValues.RESOURCES));
        if (!type.started().unknown().has(FieldsWithUnknownValues.RESOURCES) || isDueToPlaceholder) {
            return List.of();
        }
        return List.of(plainFinding(
                        type.origin(),
                        "The file does not say what resources a node of " + code(type.name())
                                + " has: Ray finds them out at launch, and Berth queries no cloud or machine. Berth counts "
                                + (type.resources().isEmpty() ? "nothing" : "only " + type.resources())
                                + " there. State CPU, GPU and memory under `resources`.")
                .about(type.name()));
    }
}
