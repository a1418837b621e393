package dev.berth.engine.python;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.dryrun.DryRunInputs;
import dev.berth.engine.format.document.FileResolver;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.text.SourceText;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What a container's own {@code ray start} gives its node, and which Ray a program's work goes to. */
class OwnStartAndConnectionTest {
    private static final String ACTOR = "import ray\n@ray.remote\nclass A: pass\n";

    private static String cluster(String container) {
        return """
                apiVersion: ray.io/v1
                kind: RayCluster
                metadata: {name: lab}
                spec:
                  headGroupSpec:
                    rayStartParams: {num-cpus: "0", resources: '"{\\"ssd\\": 1}"'}
                    template:
                      spec:
                        containers:
                          - {resources: {limits: {cpu: 2500m}}, %s}
                """.formatted(container);
    }

    private static Resources head(String container) {
        return ProgramFiles.read("lab.yaml", cluster(container))
                .scenario()
                .cluster()
                .nodes()
                .get(0)
                .resources();
    }

    @Test
    void aContainersOwnStartReplacesTheStartParameters() {
        assertThat(head("name: plain").toMap()).containsEntry("ssd", 1L);
        assertThat(head("name: plain").get("CPU")).isZero();
        assertThat(head("args: ['ray start --head --block']").get("CPU")).isEqualTo(2);
        assertThat(head("args: ['ray start --head --block']").get("ssd")).isZero();
        assertThat(head("args: ['ray start --head --num-cpus=7 --block']").get("CPU"))
                .isEqualTo(7);
    }

    @Test
    void theOverrideVariableWins() {
        Resources head = head("env: [{name: RAY_OVERRIDE_RESOURCES, value: '{\"CPU\": 3, \"front\": 1}'}]");
        assertThat(head.toMap())
                .containsEntry("CPU", 3L)
                .containsEntry("front", 1L)
                .containsEntry("ssd", 1L);
    }

    private static String needs(String program) {
        return ProgramFiles.needs(ProgramFiles.read(
                new ProgramOptions(List.of(), List.of("python app.py"), Map.of()),
                "lab.yaml",
                cluster("name: plain"),
                "app.py",
                ACTOR + program));
    }

    @Test
    void workForAnotherRayIsLeftOutOfAProgramThatAlsoUsesThisOne() {
        String there = "A.options(num_gpus=1).remote()\nray.shutdown()\n";
        String here = "ray.init('ray://lab-head-svc:10001')\nA.options(num_cpus=2).remote()\nray.shutdown()\n";
        assertThat(needs("ray.init('ray://gpu-head-svc:10001')\n" + there + here))
                .isEqualTo("A 1x{CPU=2}");
        assertThat(needs(here + "ray.init(address='local')\n" + there)).isEqualTo("A 1x{CPU=2}");
    }

    @Test
    void aProgramWithOneAddressIsPlannedWhateverItsName() {
        assertThat(needs("ray.init('ray://gpu-head-svc:10001')\nA.options(num_cpus=2).remote()"))
                .isEqualTo("A 1x{CPU=2}");
    }

    @Test
    void aRefusedImportDoubtsOnlyTheWorkAfterIt() {
        assertThat(
                        needs(
                                "a = A.options(num_cpus=1).remote()\nimport ray.tune.suggest\nb = A.options(num_cpus=2).remote()"))
                .endsWith("A 1x{CPU=1}; A-2 1x{CPU=2} ?[reached]");
    }

    @Test
    void workInsideAGroupIsAsCertainAsItsGroup() {
        DryRun run = DryRun.read(new DryRunInputs(List.of(new SourceText("s.yaml", """
                cluster:
                  node_types: {gpu: {resources: {GPU: 8}, max_workers: 2}}
                  nodes: [{id: head, head: true, resources: {}}]
                workloads:
                  - {name: pg, kind: placement_group, bundles: [{GPU: 8}, {GPU: 8}]}
                  - {name: in, kind: actor, count: 16, num_cpus: 0, num_gpus: 1, scheduling_strategy: {placement_group: pg}}
                """)), FileResolver.NONE));
        assertThat(run.analyse(WhatIf.NONE).unsure()).isEmpty();
    }

    @Test
    void anAmountOfItsOwnStartThatIsNotLiteralIsUnknown() {
        RayNode head = ProgramFiles.read("lab.yaml", cluster("args: ['ray start --head --num-cpus=$N --num-gpus $G']"))
                .scenario()
                .cluster()
                .nodes()
                .get(0);
        assertThat(List.of("CPU", "GPU")).allMatch(head.unknown()::hasResource);
        assertThat(head("args: [\"# ray start --num-cpus=64\\necho\"]").get("CPU"))
                .isZero();
    }

    @Test
    void anInitWithoutAShutdownChangesNoConnection() {
        assertThat(
                        needs(
                                "ray.init()\nray.init(address='local', ignore_reinit_error=True)\nA.options(num_cpus=64).remote()"))
                .contains("CPU=64");
    }

    @Test
    void workAfterASecondInitThatMayNotConnectIsPlannedAndDoubted() {
        assertThat(needs("ray.init(address='local')\nray.init()\nA.options(num_cpus=2).remote()"))
                .isEqualTo("entrypoint ?[code]; A 1x{CPU=2}");
    }

    @Test
    void aProgramThatAnotherStartsHasItsOwnConnection() {
        assertThat(needs("""
                import subprocess
                ray.init(address='local')
                subprocess.run(['python', '-c', 'import ray\\n@ray.remote\\ndef far(): pass\\nfar.remote()'])
                A.remote()
                ray.shutdown()
                ray.init()
                """)).isEqualTo("far 1x{CPU=1}");
    }
}
