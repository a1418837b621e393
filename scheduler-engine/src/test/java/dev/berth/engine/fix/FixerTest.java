package dev.berth.engine.fix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.Manifests;
import dev.berth.engine.Scenarios;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.dryrun.DryRunInputs;
import dev.berth.engine.explain.PlanAnalysis;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.format.document.FileResolver;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.text.SourceText;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FixerTest {
    private static final String TWO_NODES =
            "cluster: {nodes: [{id: a, resources: {CPU: 8, GPU: 2}, labels: {zone: east}}, {id: b, resources: {CPU: 4}, labels: {zone: west}}]}";
    private static final String TOPOLOGY_GROUP =
            "workloads: [{name: w, kind: placement_group, bundles: [&b {TPU: 4}, *b, *b, *b], bundle_label_selector: [&s {ray.io/tpu-topology: 4x4}, *s, *s, *s]}]";

    private static List<String> repaired(String... texts) {
        Fixer.Repair repair = new Fixer(
                        DryRun.read(new DryRunInputs(Scenarios.sources(texts), FileResolver.NONE)),
                        Scenarios.analyse(texts),
                        Fixer.THOROUGH)
                .repair();
        assertThat(repair.remaining()).noneMatch(Finding::isError);
        return repair.sources().stream().map(SourceText::text).toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n"})
    void declaresALabelAndLeavesEveryOtherLineAlone(String newline) {
        String manifest = Manifests.cluster(Manifests.TPU_GROUP);
        assertThat(repaired(manifest.replace("\n", newline), TOPOLOGY_GROUP))
                .containsExactly(
                        manifest.replace("numOfHosts: 4\n", "numOfHosts: 4\n      labels: {ray.io/tpu-topology: 4x4}\n")
                                .replace("\n", newline),
                        TOPOLOGY_GROUP);
    }

    @Test
    void neverDeclaresALabelThatDiffersByHost() {
        String reservation =
                "workloads: [{name: w, kind: tpu_slice, topology: 4x4, accelerator_version: v6e, resources_per_bundle: {TPU: 4}}]";
        assertThat(repaired(Manifests.cluster(Manifests.TPU_GROUP), reservation).get(0))
                .contains("minReplicas: 1")
                .doesNotContain("labels");
    }

    @Test
    void declaresWhatOnlyTheNodeSelectorHad() {
        String group = Manifests.group("g").replace("{spec: {", "{spec: {nodeSelector: {disk: ssd}, ");
        assertThat(repaired(Manifests.cluster(group), "workloads: [{name: w, kind: task, label_selector: {disk: ssd}}]")
                        .get(0))
                .contains("labels: {disk: ssd}");
    }

    @Test
    void movesStartParameterLabelsToTheGroup() {
        assertThat(repaired(Manifests.cluster(Manifests.group(
                                "g", "rayStartParams:", "  labels: pool=a,tier=0", "  port: '1' # stays")))
                        .get(0))
                .contains("labels: {pool: a, tier: \"0\"}", "port: '1' # stays")
                .doesNotContain("pool=a");
    }

    @Test
    void raisesTheLimitInReplicas() {
        assertThat(repaired(
                                Manifests.cluster(Manifests.group("g", "maxReplicas: 1  # budget")),
                                "workloads: [{name: w, kind: actor, count: 3, num_cpus: 4}]")
                        .get(0))
                .contains("maxReplicas: 3  # budget");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
    kind: task, label_selector: {zone: esat}                       | kind: task, label_selector: {zone: east}
    kind: task, label_selector: {zome: east}                       | kind: task, label_selector: {zone: east}
    kind: task, label_selector: {zone: "in(north, west)"}          | kind: task, label_selector: {zone: "in(north,west)"}
    kind: task, label_selector: {zone: east, ray.io/node-id: b}    | kind: task, label_selector: {zone: east}
    kind: task, resources: {gpu: 1}                                | kind: task, resources: {GPU: 1}
    kind: train, bundle_label_selector: {zone: east}               | kind: train, label_selector: {zone: east}
    kind: placement_group, bundles: [{GPU: 0.4}, {GPU: 0.4}, {GPU: 0.6}, {GPU: 0.6}] | kind: placement_group, bundles: [{GPU: 0.6}, {GPU: 0.6}, {GPU: 0.4}, {GPU: 0.4}]
    kind: placement_group, strategy: STRICT_PACK, bundles: [{CPU: 8}, {CPU: 4}] | kind: placement_group, strategy: PACK, bundles: [{CPU: 8}, {CPU: 4}]
    kind: placement_group, strategy: STRICT_SPREAD, bundles: [{CPU: 1}, {CPU: 1}], bundle_label_selector: [{}, {zone: east}] | kind: placement_group, strategy: STRICT_SPREAD, bundles: [{CPU: 1}, {CPU: 1}], bundle_label_selector: [{zone: east}, {}]
    kind: task, scheduling_strategy: {node_affinity: {node_id: b, soft: true}} | kind: task, label_selector: {ray.io/node-id: b}, fallback_strategy: [{label_selector: {}}]
    kind: serve_deployment, placement_group_bundles: [{CPU: 1}], ray_actor_options: {label_selector: {zone: west}} | kind: serve_deployment, placement_group_bundles: [{CPU: 1}], ray_actor_options: {label_selector: {zone: west}}, placement_group_bundle_label_selector: [{zone: west}]
    """)
    void curesAWorkload(String before, String after) {
        assertThat(repaired(TWO_NODES, "workloads: [{name: w, " + before + "}]").get(1))
                .isEqualTo("workloads: [{name: w, " + after + "}]");
    }

    @Test
    void givesTrainTheHostsOwnSizeAndAsManyMoreWorkers() {
        String manifest = Manifests.cluster(Manifests.TPU_GROUP.replace("replicas: 0", "replicas: 1"));
        assertThat(repaired(
                                manifest,
                                "workloads: [{name: w, kind: train, use_tpu: true, topology: 4x4, accelerator_type: TPU-V6E, num_workers: 2}]")
                        .get(1))
                .contains("num_workers: 4", "resources_per_worker: {TPU: 4}");
    }

    @Test
    void offersAReservationInPlaceOfAGroupThatCouldSplit() {
        String[] texts = {Manifests.cluster(Manifests.TPU_GROUP.replace("replicas: 0", "replicas: 2")), TOPOLOGY_GROUP};
        PlanAnalysis analysis = Scenarios.analyse(texts);
        Finding split = analysis.findings().stream()
                .filter(finding -> finding.rule() == RuleId.SLICE_SPLIT)
                .findFirst()
                .orElseThrow();
        assertThat(split.severity()).isEqualTo(Severity.WARNING);
        assertThat(new Fixer(
                                DryRun.read(new DryRunInputs(Scenarios.sources(texts), FileResolver.NONE)),
                                analysis,
                                Fixer.THOROUGH)
                        .prove(split))
                .extracting(Fix::title)
                .containsExactly("Pin to tpu-0", "Reserve 1 whole slice with tpu_slice");
    }

    @Test
    void offersNothingThatWouldOnlyTradeOneErrorForAnother() {
        String[] texts = {TWO_NODES, "workloads: [{name: w, kind: task, num_cpus: 6, label_selector: {zone: wets}}]"};
        PlanAnalysis analysis = Scenarios.analyse(texts);
        assertThat(analysis.findings().get(0).remedies()).isNotEmpty();
        assertThat(new Fixer(
                                DryRun.read(new DryRunInputs(Scenarios.sources(texts), FileResolver.NONE)),
                                analysis,
                                Fixer.THOROUGH)
                        .prove(analysis.findings().get(0)))
                .isEmpty();
    }

    private static String actors(int count, IntFunction<String> options) {
        return IntStream.range(0, count)
                .mapToObj(at -> "- {name: w" + at + ", kind: actor, " + options.apply(at) + "}\n")
                .collect(Collectors.joining("", "workloads:\n", ""));
    }

    @Test
    void curesASlipInMoreWorkloadsThanItHasPlans() {
        String slips = actors(800, at -> "num_cpus: 0.001, label_selector: {zone: esat}");

        assertThat(repaired(TWO_NODES, slips).get(1)).isEqualTo(slips.replace("esat", "east"));
    }

    @Test
    void leavesOutOfACommonFixTheWorkloadsThatItWouldNotCure() {
        IntFunction<String> options =
                at -> "num_cpus: " + (at % 100 == 50 ? 6 : 0.001) + ", label_selector: {zone: wets}";
        String[] texts = {TWO_NODES, actors(600, options)};
        Fixer.Repair repair = new Fixer(
                        DryRun.read(new DryRunInputs(Scenarios.sources(texts), FileResolver.NONE)),
                        Scenarios.analyse(texts),
                        Fixer.THOROUGH)
                .repair();

        assertThat(repair.sources().get(1).text())
                .isEqualTo(actors(600, at -> options.apply(at).replace("wets", at % 100 == 50 ? "wets" : "west")));
        assertThat(repair.applied()).hasSize(594);
        assertThat(repair.remaining()).hasSize(6);
        assertThat(repair.untried()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {20, 40, 60, 80, 100, Fixer.THOROUGH})
    void repairsTheSameWithSpareThreadsOnAnyBudget(int effort) {
        String cluster =
                "cluster: {nodes: [{id: g, resources: {CPU: 8, GPU: 2}, labels: {ray.io/accelerator-type: L4}},"
                        + " {id: c, resources: {CPU: 4}, labels: {ray.io/node-group: cpu}}]}";
        DryRun run = DryRun.read(new DryRunInputs(
                Scenarios.sources(cluster, actors(4, at -> "count: 3, num_cpus: 1")), FileResolver.NONE));
        PlanAnalysis analysis = run.analyse(WhatIf.NONE);
        assertThat(analysis.findings()).anyMatch(finding -> finding.remedies().size() > 1);
        Fixer.Repair alone = new Fixer(run, analysis, effort).repair();

        for (Executor spare : List.<Executor>of(Runnable::run, ForkJoinPool.commonPool())) {
            Fixer.Repair helped = new Fixer(run, run.analyse(WhatIf.NONE.withSpareThreads(spare)), effort).repair();
            assertThat(Lists.map(helped.sources(), SourceText::text))
                    .isEqualTo(Lists.map(alone.sources(), SourceText::text));
            assertThat(Lists.map(helped.untried(), Finding::identity))
                    .isEqualTo(Lists.map(alone.untried(), Finding::identity));
        }
    }

    @Test
    void keepsJsonJson() {
        String json =
                "{\"workloads\": [{\"name\": \"w\", \"kind\": \"task\", \"label_selector\": {\"zome\": \"east\"}}]}";
        assertThat(repaired(TWO_NODES, json).get(1)).isEqualTo(json.replace("zome", "zone"));
    }
}
