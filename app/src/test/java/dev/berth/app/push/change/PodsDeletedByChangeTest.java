package dev.berth.app.push.change;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.app.live.http.Json;
import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.dryrun.DryRunInputs;
import dev.berth.engine.format.document.FileResolver;
import dev.berth.engine.text.SourceText;
import dev.berth.engine.workload.Scenario;
import java.util.List;
import org.junit.jupiter.api.Test;

class PodsDeletedByChangeTest {
    private static final Scenario LIVE = DryRun.read(
                    new DryRunInputs(List.of(new SourceText("live.yaml", """
        cluster:
          nodes:
            - {id: a, resources: {CPU: 1}, labels: {ray.io/node-group: gpu}}
            - {id: b, resources: {CPU: 1}, labels: {ray.io/node-group: cpu}}
        workloads:
          - {name: on-gpu, kind: actor, num_cpus: 1, running_on: [a]}
          - {name: on-cpu, kind: actor, num_cpus: 1, running_on: [b]}
        """)), FileResolver.NONE))
            .scenario();

    private static PodsDeletedByChange afterSetting(String pointer, Object value, String upgradeStrategy) {
        ObjectNode cluster = Json.object();
        cluster.withObject("/spec/upgradeStrategy").put("type", upgradeStrategy);
        ObjectNode group =
                Json.object().put("groupName", "gpu").put("replicas", 2).put("maxReplicas", 4);
        group.putObject("labels").put("zone", "a");
        group.putObject("resources").put("slots", "1");
        return PodsDeletedByChange.of(cluster, group, Json.object().set(pointer, Json.tree(value)));
    }

    @Test
    void aBoundThatKeepsEveryPodCostsNothingEvenUnderRecreate() {
        PodsDeletedByChange loss = afterSetting("/maxReplicas", 2, "Recreate");
        assertThat(loss.consequences()).isEmpty();
        assertThat(loss.workloadsAtRisk(LIVE)).isEmpty();
    }

    @Test
    void aLowerBoundThreatensOnlyTheWorkOfItsGroup() {
        assertThat(afterSetting("/maxReplicas", 1, "None").workloadsAtRisk(LIVE))
                .containsExactly("on-gpu");
    }

    @Test
    void aNewLabelUnderRecreateThreatensAllWork() {
        assertThat(afterSetting("/labels/zone", "b", "Recreate").workloadsAtRisk(LIVE))
                .containsExactly("on-gpu", "on-cpu");
    }
}
