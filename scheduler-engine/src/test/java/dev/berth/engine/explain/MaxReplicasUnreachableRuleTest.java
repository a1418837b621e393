package dev.berth.engine.explain;

import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import org.junit.jupiter.api.Test;

class MaxReplicasUnreachableRuleTest {
    @Test
    void countsTheReplicasThatFit() {
        RuleExample.of(RuleId.SERVE_MAXIMUM, """
                workloads: [{name: w, kind: serve_deployment, ray_actor_options: {num_gpus: 1}, autoscaling_config: {max_replicas: 5}}]
                """)
                .reports(Severity.WARNING, "room for 2 at most")
                .isSilentWith("max_replicas: 5", "max_replicas: 2");
    }
}
