package dev.berth.engine.oncall;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.Scenarios;
import org.junit.jupiter.api.Test;

class WaitingWorkloadTest {
    private static final String CLUSTER = """
            cluster:
              autoscaler: v2
              node_types:
                h100: {resources: {CPU: 8, GPU: 8}, labels: {ray.io/accelerator-type: H100}, max_workers: 2}
                l4: {resources: {CPU: 8, GPU: 1}, labels: {ray.io/accelerator-type: L4}, max_workers: 1}
              nodes:
                - {id: h, type: h100}
                - {id: l, type: l4}
            """;
    private static final String WORK = """
            workloads:
              - {name: small, kind: actor, num_gpus: 2, label_selector: {ray.io/accelerator-type: H100}}
              - {name: chat, kind: actor, num_gpus: 1, label_selector: {ray.io/accelerator-type: L4}}
              - {name: whole, kind: actor, num_gpus: 8}
              - {name: second, kind: actor, num_gpus: 1, label_selector: {ray.io/accelerator-type: L4}}
              - {name: typo, kind: actor, count: 2, num_gpus: 1, label_selector: {ray.io/accelerator-type: B200}}
            """;

    @Test
    void listsWhatDoesNotRunYetTheGravestFirstWithItsHolders() {
        assertThat(WaitingWorkload.of(Scenarios.analyse(CLUSTER, WORK)))
                .extracting(work -> work.workload().name() + ": " + work.describeState() + ", " + work.asks() + ", "
                        + work.holders())
                .containsExactly(
                        "typo: never, 2 GPU, []", "second: waiting, 1 GPU, [chat]", "whole: after scale-up, 8 GPU, []");
    }

    @Test
    void sumsEachAcceleratorAndWhatIsAskedOfIt() {
        assertThat(AcceleratorUse.of(Scenarios.analyse(CLUSTER, WORK)))
                .extracting(use -> use.name() + ": " + use.describe())
                .containsExactly(
                        "H100: 2 of 8 used, 6 free, 8 launching, 8 asked for",
                        "L4: 1 of 1 used, 0 free, 1 asked for",
                        "B200: none running, 2 asked for");
    }

    @Test
    void usageThatRayDidNotReportIsNotCalledFree() {
        assertThat(AcceleratorUse.of(
                        Scenarios.analyse("cluster: {nodes: [{id: a, resources: {GPU: 4}, unknown: [available]}]}")))
                .extracting(AcceleratorUse::describe)
                .containsExactly("4 running, usage unknown");
    }

    @Test
    void aClusterWithoutAcceleratorsShowsItsCpus() {
        assertThat(AcceleratorUse.of(Scenarios.analyse(
                        "cluster: {nodes: [{id: a, resources: {CPU: 4}}]}\nworkloads: [{name: t, kind: task}]")))
                .extracting(use -> use.name() + ": " + use.describe())
                .containsExactly("CPU: 1 of 4 used, 3 free");
    }
}
