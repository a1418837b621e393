package dev.berth.engine.explain.setup;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.explain.rule.ClusterRuleSubject;
import dev.berth.engine.explain.rule.Rule;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.origin.Origin;
import dev.berth.engine.release.RayFeature;
import dev.berth.engine.release.RayRelease;
import java.util.List;

/** Reports a node type's {@code priority} on a release that refuses it, and warns on later releases that its effect is only known from documentation. */
final class NodeTypePriorityRule extends Rule<ClusterRuleSubject> {

    NodeTypePriorityRule() {
        super(RuleId.RAY_VERSION, Severity.ERROR);
    }

    @Override
    public List<Finding> match(ClusterRuleSubject subject) {
        RayRelease release = subject.scenario().release();
        NodeType type = Lists.first(subject.cluster().types(), each -> each.priority() != 0)
                .orElse(null);
        if (type == null) {
            return List.of();
        }
        Origin place = type.origin().bestOrigin();
        Finding finding = release.has(RayFeature.PRIORITY)
                ? plainFinding(
                                place,
                                "On " + release
                                        + ", `priority` decides between node types that score alike, and loses to a better fit. That comes from Ray's documentation, not from a recording.")
                        .withSeverity(Severity.WARNING)
                : plainFinding(
                        place,
                        release + " refuses the `priority` of " + code(type.name())
                                + ", so this plan is without it. Upgrade to " + RayFeature.PRIORITY.first()
                                + " or later, or remove it.");
        return List.of(finding.about(RayFeature.PRIORITY.name()));
    }
}
