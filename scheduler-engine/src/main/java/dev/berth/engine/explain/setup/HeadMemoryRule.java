package dev.berth.engine.explain.setup;

import dev.berth.engine.explain.rule.ClusterRuleSubject;
import dev.berth.engine.explain.rule.Rule;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.kubernetes.Amounts;
import dev.berth.engine.kubernetes.RayClusterPods;
import java.util.List;

/** Reports a KubeRay head whose memory limit is so low that Ray's own processes may be killed as they start. */
final class HeadMemoryRule extends Rule<ClusterRuleSubject> {
    private static final long LEAST_BYTES = 4L << 30;

    HeadMemoryRule() {
        super(RuleId.HEAD_MEMORY, Severity.WARNING);
    }

    @Override
    public List<Finding> match(ClusterRuleSubject subject) {
        RayClusterPods pods = subject.cluster().kubernetes().pods();
        if (pods == null) {
            return List.of();
        }
        return pods.groups().get(0).pod().containers().stream()
                .limit(1)
                .filter(ray -> ray.limits().get(Amounts.MEMORY) < LEAST_BYTES)
                .flatMap(
                        ray -> ray.written("limits", Amounts.MEMORY).stream()
                                .map(
                                        limit -> plainFinding(
                                                limit,
                                                "The head's memory limit is "
                                                        + Amounts.format(
                                                                Amounts.MEMORY,
                                                                ray.limits().get(Amounts.MEMORY))
                                                        + ". Heads with 2G have been killed for lack of memory as they started. Give it 4Gi or more.")))
                .toList();
    }
}
