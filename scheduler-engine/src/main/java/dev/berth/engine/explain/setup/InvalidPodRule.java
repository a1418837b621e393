package dev.berth.engine.explain.setup;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.explain.rule.ClusterRuleSubject;
import dev.berth.engine.explain.rule.Rule;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.kubernetes.KubernetesLayer;
import dev.berth.engine.kubernetes.RayClusterPods;
import dev.berth.engine.kubernetes.admission.PodDefaults;
import dev.berth.engine.kubernetes.admission.PodValidation;
import java.util.List;

/** Reports a pod that the API server would refuse as invalid, in a plan that otherwise assumes that its pods start. */
final class InvalidPodRule extends Rule<ClusterRuleSubject> {
    /** It is no error, because a LimitRange or a webhook that the inputs do not show may complete the pod. */
    InvalidPodRule() {
        super(RuleId.POD_REFUSED, Severity.WARNING);
    }

    @Override
    public List<Finding> match(ClusterRuleSubject subject) {
        KubernetesLayer layer = subject.cluster().kubernetes();
        RayClusterPods pods = layer.pods();
        if (pods == null || layer.isPlanned()) {
            return List.of();
        }
        return pods.groups().stream()
                .flatMap(group -> PodValidation.check(PodDefaults.apply(group.pod(), List.of())).stream()
                        .map(invalid -> plainFinding(
                                        invalid.origin(),
                                        "As written, the API server refuses the pods of " + code(group.name()) + ": "
                                                + invalid.detail() + ".")
                                .about(group.name())))
                .toList();
    }
}
