package dev.berth.engine.python;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DockerfileVariablesTest {
    private static final String JOB = """
            apiVersion: ray.io/v1
            kind: RayJob
            metadata: {name: fit}
            spec:
              entrypoint: python fit.py
              rayClusterSpec:
                headGroupSpec:
                  template:
                    spec:
                      containers:
                        - {resources: {limits: {cpu: 8, memory: 8Gi}}, %s}
            """;
    private static final String PROGRAM = """
            import os, ray
            @ray.remote(num_cpus=int(os.getenv("CPUS", "1")))
            class A: pass
            kept = A.remote()
            """;
    private static final String SETS_THREE = "FROM rayproject/ray\nENV CPUS=3\n";

    private static String needs(String container, String dockerfile) {
        return ProgramFiles.needs(
                ProgramFiles.read("job.yaml", JOB.formatted(container), "fit.py", PROGRAM, "Dockerfile", dockerfile));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                SETS_THREE,
                "from rayproject/ray\r\nenv CPUS 3\r\n",
                "FROM rayproject/ray\nENV NOTE=\"a CPUS=9\" \\\n    CPUS='3'\n# ENV CPUS=4\n",
                "FROM rayproject/ray\nENV A=1 \\ \n  # why\n\n  CPUS=3\n",
                "FROM rayproject/ray\nENV CPUS \\\n  3\n",
                "FROM rayproject/ray AS base\nENV CPUS=3\nFROM base\n"
            })
    void theImagesVariableComesBeforeTheProgramsDefault(String dockerfile) {
        assertThat(needs("image: team/fit", dockerfile)).isEqualTo("A 1x{CPU=3}");
    }

    @Test
    void theContainersVariableComesBeforeTheImages() {
        assertThat(needs("image: team/fit, env: [{name: CPUS, value: '2'}]", SETS_THREE))
                .isEqualTo("A 1x{CPU=2}");
    }

    @Test
    void aVariableThatABuildOrASecretMayChangeIsUnknown() {
        assertThat(needs("image: team/fit", "FROM rayproject/ray\nARG N=3\nENV CPUS=$N\n"))
                .endsWith("?[num_cpus]");
        assertThat(needs("image: team/fit", "FROM rayproject/ray AS prod\nENV CPUS=3\nFROM prod AS test\nENV CPUS=1\n"))
                .endsWith("?[num_cpus]");
        assertThat(needs("image: team/fit, envFrom: [{secretRef: {name: s}}]", SETS_THREE))
                .endsWith("?[num_cpus]");
    }

    @Test
    void aDockerfileOrStageOfAnotherImageSetsNothing() {
        assertThat(needs("image: rayproject/ray", SETS_THREE)).isEqualTo("A 1x{CPU=1}");
        assertThat(needs("image: team/fit", "FROM nginx\nENV CPUS=3\n")).isEqualTo("A 1x{CPU=1}");
        assertThat(needs("image: team/fit", SETS_THREE + "FROM python\n")).isEqualTo("A 1x{CPU=1}");
    }
}
