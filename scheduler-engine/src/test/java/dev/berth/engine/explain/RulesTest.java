package dev.berth.engine.explain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.engine.Manifests;
import dev.berth.engine.Scenarios;
import dev.berth.engine.explain.room.Headroom;
import dev.berth.engine.explain.room.ServeMaxReplicasFit;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.label.Selector;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanDiff;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.plan.WorkloadStatus;
import dev.berth.engine.planner.Planner;
import dev.berth.engine.workload.Scenario;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules and answers that the recorded diagnoses do not reach. */
class RulesTest {
    private static final String LIVE = """
    cluster:
      node_types:
        a: {resources: {CPU: 4}, labels: {zone: a}, max_workers: 1}
        b: {resources: {CPU: 4}, labels: {zone: b}, max_workers: 2}
      nodes: [{id: n, type: a, available: {CPU: 0}}]
    workloads:
      - {name: api, kind: serve_deployment, application: shop, num_replicas: 1, ray_actor_options: {num_cpus: 4}, running_on: [n]}
    """;

    private static List<String> rules(String... texts) {
        return Scenarios.analyse(texts).findings().stream()
                .map(finding -> finding.severity().id() + " " + finding.rule().id())
                .toList();
    }

    @Test
    void aSoleReplicaThatMustWaitForALaunchIsAnOutage() {
        String draft =
                "workloads: [{name: api, kind: serve_deployment, ray_actor_options: {num_cpus: 4, label_selector: {zone: b}}}]";
        assertThat(rules(LIVE, draft)).containsExactly("error rollout-outage");
        assertThat(rules(LIVE, draft.replace("zone: b", "zone: a"))).isEmpty();
        assertThat(rules(LIVE.replace("num_replicas: 1", "num_replicas: 2").replace("[n]", "[n, null]"), draft))
                .containsExactly("warning rollout-outage");
    }

    @Test
    void busyNamesTheRunningHolder() {
        assertThat(Scenarios.analyse(LIVE, "workloads: [{name: w, kind: task, label_selector: {zone: a}}]")
                        .findings())
                .extracting(Finding::message)
                .satisfiesExactly(
                        busy -> assertThat(busy).contains("`api` (4 CPU)"),
                        limit -> assertThat(limit).contains("`max_workers` of `a` is 1, where 2 would do"));
    }

    @Test
    void ignoreSilencesARuleAndAMisspeltOneIsTold() {
        assertThat(
                        rules(
                                LIVE,
                                "workloads: [{name: w, kind: task, label_selector: {zoon: '!a'}, ignore: [negation-unknown-key, bussy]}]"))
                .containsExactly("warning misspelt-key");
    }

    @Test
    void anotherRayVersionMattersOnlyToWorkThatUsesWhatDiffers() {
        String old = LIVE.replace("cluster:\n", "cluster:\n  ray_version: 2.46.0\n");
        assertThat(rules(old)).isEmpty();
        assertThat(rules(old, "workloads: [{name: w, kind: task, label_selector: {zone: b}}]"))
                .containsExactly("error ray-version");
    }

    @Test
    void unknownIsNeitherFreeNorImpossible() {
        PlanAnalysis analysis = Scenarios.analyse(
                "cluster: {unknown: [node_types, workloads], stuck_launches: ['gpu, 1 launching'], nodes: [{id: n, resources: {CPU: 4}, unknown: [available]}]}\nworkloads: [{name: w, kind: task}]");
        assertThat(analysis.plan().outcomes().get(0).status()).isEqualTo(WorkloadStatus.WAITING);
        assertThat(analysis.doubtsOf("w"))
                .containsExactly(
                        "without the cluster's manifest, what the autoscaler may launch is unknown",
                        "the free capacity of node n is unknown");
        assertThat(analysis.findings())
                .extracting(Finding::rule)
                .containsExactly(
                        RuleId.BUSY, RuleId.LAUNCH_STUCK, RuleId.INCOMPLETE_SNAPSHOT, RuleId.INCOMPLETE_SNAPSHOT);
    }

    @Test
    void saysWhetherAServeMaximumFits() {
        String draft =
                "workloads: [{name: s, kind: serve_deployment, ray_actor_options: {num_cpus: 4}, autoscaling_config: {max_replicas: 5}}]";
        assertThat(Scenarios.analyse(LIVE, draft).maximums()).containsEntry("s", new ServeMaxReplicasFit(5, 2));
        assertThat(rules(LIVE, draft)).containsExactly("warning serve-maximum");
        assertThat(rules(LIVE, draft.replace("5", "2"))).isEmpty();
    }

    @Test
    void countsHeadroomNowAndWithScaleUp() {
        Scenario scenario = Scenarios.read(
                LIVE.replace("available: {CPU: 0}", "available: {CPU: 3}"),
                "workloads: [{name: w, kind: actor, num_cpus: 1}]");
        assertThat(Headroom.of(scenario, WhatIf.NONE, scenario.workload("w").orElseThrow()))
                .contains(new Headroom(2, 10, 10_000, true, ""));
    }

    @Test
    void theLastRequestReplacesTheOthers() {
        assertThat(
                        rules(
                                LIVE,
                                "workloads: [{name: x, kind: request_resources, num_cpus: 12}, {name: y, kind: request_resources, num_cpus: 2}]"))
                .containsExactly("error request-replaced");
    }

    @Test
    void anIdleHostThatEndsBreaksItsSlice() {
        String slice =
                "cluster: {idle_timeout_s: 60, node_types: {t: {resources: {TPU: 4}, tpu: {version: v4, topology: 2x2x2}, hosts_per_replica: 2, max_workers: 2}}, nodes: [{id: a, type: t}, {id: b, type: t, idle_s: 99}]}";
        assertThat(Scenarios.analyse(slice).findings())
                .singleElement()
                .extracting(Finding::message)
                .asString()
                .startsWith("This plan ends `b`");
        assertThat(Scenarios.analyse(slice.replace("cluster: {", "cluster: {unknown: [nodes], "))
                        .findings())
                .extracting(Finding::message)
                .anyMatch(message ->
                        message.startsWith("This plan ends `b`") && message.contains("as few as 1 of the 2"));
    }

    @Test
    void aLauncherTypeWithoutResourcesIsUnknownRatherThanEmpty() {
        PlanAnalysis analysis = Scenarios.analyse(
                "head_node_type: head\navailable_node_types: {head: {resources: {CPU: 2}}, big: {node_config: {InstanceType: p99.2xlarge}, max_workers: 2}}",
                "workloads: [{name: w, kind: task, num_gpus: 1}]");
        assertThat(analysis.findings()).extracting(Finding::rule).contains(RuleId.UNKNOWN_RESOURCES);
        assertThat(analysis.doubtsOf("w")).singleElement().asString().contains("of node type big is unknown");
    }

    @Test
    void aKeyThatServeOrKubernetesWouldDropIsTold() {
        PlanAnalysis analysis = Scenarios.analyse(
                Manifests.cluster(Manifests.group("g", "maxReplica: 3")),
                "applications: [{name: a, deployments: [{name: D, ray_actor_options: {label_selectr: {zone: a}}}]}]");
        assertThat(analysis.findings())
                .extracting(Finding::message)
                .satisfiesExactly(
                        first -> assertThat(first).endsWith("`maxReplicas`?"),
                        second -> assertThat(second).endsWith("`label_selector`?"),
                        third -> assertThat(third).contains("code that Berth has not read"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "minReplicas: -1",
                "minReplicas: 3;maxReplicas: 2",
                "labels: {zone: 'a b'}",
                "resources: {CPU: '2'};rayStartParams: {num-cpus: '2'}"
            })
    void tellsWhatTheOperatorRejects(String lines) {
        assertThat(rules(Manifests.cluster(Manifests.group("g", lines.split(";", -1)))))
                .containsExactly("error operator-rejects");
    }

    @Test
    void takingNodesAwayPlacesTheirWorkAgain() {
        Scenario scenario = Scenarios.read(LIVE);
        Plan after = Planner.plan(
                scenario,
                WhatIf.NONE.withoutNodes(Stream.of(Selector.of("zone", "a"))).outOfStock(Stream.of("a")));
        assertThat(PlanDiff.between(Planner.plan(scenario, WhatIf.NONE), after).describe())
                .containsExactly(
                        "1 node taken away: n", "api moves: 1 of 1 move to b-0-0", "b launches 1 host, instead of 0");
    }

    @Test
    void aCancelledPlanStops() {
        assertThatThrownBy(() -> PlanAnalysis.of(Scenarios.read(LIVE), WhatIf.NONE.cancelledBy(() -> true)))
                .isInstanceOf(CancellationException.class);
    }

    @Test
    void neverTakesOneKindOfProcessorForASlipOfAnother() {
        String cluster =
                "cluster: {nodes: [{id: a, resources: {CPU: 4, TPU: 4}, labels: {ray.io/accelerator-type: TPU-V6E}}]}";
        assertThat(Scenarios.analyse(
                                cluster,
                                "workloads: [{name: w, kind: actor, resources: {GPU: 1}}, {name: x, kind: task, label_selector: {ray.io/accelerator-type: H100}}]")
                        .findings())
                .hasSize(2)
                .allSatisfy(finding -> assertThat(finding.remedies()).isEmpty());
        assertThat(Scenarios.analyse(cluster, "workloads: [{name: w, kind: actor, resources: {nvidia.com/gpu: 1}}]")
                        .findings()
                        .get(0)
                        .message())
                .endsWith("Ray calls it `GPU`.");
    }

    @Test
    void headroomSaysNothingOfAScaleUpThatIsUnknown() {
        assertThat(new Headroom(0, 1, 10, true, "whole group").describe()).endsWith("room for 1 more whole group");
        assertThat(new Headroom(0, 0, 10, false, "").describe())
                .isEqualTo("no room for more of it on the nodes that run now");
    }

    @Test
    void aFallbackThatTakesAPartDoesNotHideWhyTheFirstChoiceTakesNone() {
        String scenario = """
   cluster: {nodes: [{id: n, resources: {CPU: 2}, labels: {zone: a}}]}
   workloads: [{name: w, kind: actor, count: %d, num_cpus: 1, label_selector: {zone: b}, fallback_strategy: [{label_selector: {zone: a}}]}]
   """;
        assertThat(rules(scenario.formatted(3))).contains("error no-match", "error not-enough-nodes");
        assertThat(rules(scenario.formatted(2))).containsExactly("info fallback-used");
    }
}
