package dev.berth.engine.python;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.dryrun.DryRunInputs;
import dev.berth.engine.format.document.FileResolver;
import dev.berth.engine.input.InputException;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.text.SourceText;
import dev.berth.engine.workload.PlacementStrategy;
import dev.berth.engine.workload.ServeDeployment;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The deployments of Serve LLM's builders, by release. */
class ServeLlmTest {
    private static DryRun read(String release, String builder, String model) {
        String config = "{model_loading_config: {model_id: m}, " + model + "}";
        String args = builder.equals("dp_") ? "{llm_config: " + config + "}" : "{llm_configs: [" + config + "]}";
        String text = """
                cluster:
                  ray_version: %s.0
                  nodes:
                    - {id: a, resources: {CPU: 8, GPU: 1}}
                    - {id: b, resources: {CPU: 8, GPU: 1}}
                ---
                applications: [{import_path: 'ray.serve.llm:build_%sopenai_app', args: %s}]
                """.formatted(release, builder, args);
        return DryRun.read(new DryRunInputs(List.of(new SourceText("serve.yaml", text)), FileResolver.NONE));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2.53 | accelerator_type: B200                     | 1x{CPU=1, GPU=1, accelerator_type:B200=0.001}
            2.54 | accelerator_type: B200                     | 1x{CPU=2}
            2.54 | accelerator_type: B200, use_cpu: false     | 1x{CPU=1, GPU=1, accelerator_type:B200=0.001}
            2.58 | accelerator_type: B200                     | 1x{CPU=1, GPU=1, accelerator_type:B200=0.001}
            2.58 | accelerator_config: {kind: cpu}            | 1x{CPU=2}
            2.50 | resources_per_bundle: {GPU: 2}             | 1x{CPU=1, GPU=2}
            2.54 | placement_group_config: {bundles: [{CPU: 4}]} | 1x{CPU=5, GPU=1}
            2.55 | placement_group_config: {bundles: [{CPU: 4}]} | 1x{CPU=5}
            2.55 | engine_kwargs: {tensor_parallel_size: 2}, placement_group_config: {bundle_per_worker: {GPU: 1, CPU: 16}} | 2x{CPU=17, GPU=1}
            2.54 | server_cls: mine.Server                    | 1x{CPU=1, GPU=1} ?[server_cls]
            2.54 | engine_kwargs: {data_parallel_size: 2}     | 1x{CPU=1, GPU=1} ?[code]
            """)
    void reservesTheBundlesOfItsRelease(String release, String model, String expected) {
        assertThat(ProgramFiles.needs(read(release, "", model)))
                .isEqualTo(
                        "LLMServer:m " + expected + "; OpenAiIngress " + (release.equals("2.50") ? 2 : 1) + "x{CPU=1}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2.49 | deployment_config: {autoscaling_config: {min_replicas: 2, max_replicas: 3}} | LLMRouter 4x
            2.50 | deployment_config: {num_replicas: 2}                                        | OpenAiIngress 2x
            2.49 | experimental_configs: {num_router_replicas: 3}                              | LLMRouter 3x
            2.50 | experimental_configs: {num_ingress_replicas: 3}                             | OpenAiIngress 3x
            2.51 | deployment_config: {autoscaling_config: {min_replicas: 2, max_replicas: 3}} | OpenAiIngress 1x
            """)
    void theIngressGrowsWithItsModelsUpToRay250(String release, String model, String ingress) {
        assertThat(ProgramFiles.needs(read(release, "", model))).endsWith(ingress + "{CPU=1}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2.54 | accelerator_type: H-100                               | H100
            2.54 | accelerator_type: B300                                | refuses the accelerator type
            2.54 | placement_group_config: {bundle_per_worker: {GPU: 1}} | came with Ray 2.55
            2.56 | use_cpu: true                                         | `accelerator_config` replaced
            2.58 | accelerator_type: L4, placement_group_config: {bundles: [{CPU: 4}]} | put it on CPUs
            """)
    void refusesWhatItsReleaseRefuses(String release, String model, String reason) {
        assertThatThrownBy(() -> read(release, "", model))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(reason);
    }

    @Test
    void dataParallelRanksAreGangsFromRay255() {
        String twoGroups = "engine_kwargs: {data_parallel_size: 8}, deployment_config: {num_replicas: 2}";
        DryRun run = read("2.55", "dp_", twoGroups);
        assertThat(ProgramFiles.needs(run)).isEqualTo("DPServer:m 16x{CPU=1, GPU=1}; OpenAiIngress 1x{CPU=1}");
        assertThat(((ServeDeployment) run.scenario().workloads().get(0).spec()).gang())
                .isEqualTo(new ServeDeployment.GangConfig(8, PlacementStrategy.PACK));
        assertThatThrownBy(() -> read("2.54", "dp_", twoGroups)).hasMessageContaining("refuses `num_replicas`");
    }

    @Test
    void thePlainBuilderLeavesTheRanksOfVllmWithoutRoom() {
        assertThat(read("2.51", "", "engine_kwargs: {data_parallel_size: 2, data_parallel_backend: ray}")
                        .analyse(WhatIf.NONE)
                        .findings())
                .anyMatch(finding -> finding.isError() && "LLMServer:m/ranks".equals(finding.workload()));
    }

    @Test
    void theIngressScalesToZeroWithItsModelsFromRay255() {
        String idle = "deployment_config: {autoscaling_config: {min_replicas: 0}}";
        assertThat(ProgramFiles.needs(read("2.55", "", idle))).endsWith("OpenAiIngress 0");
        assertThat(ProgramFiles.needs(read("2.54", "", idle))).endsWith("OpenAiIngress 1x{CPU=1}");
    }
}
