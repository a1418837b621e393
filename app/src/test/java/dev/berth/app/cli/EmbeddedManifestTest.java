package dev.berth.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.app.Cli;
import dev.berth.app.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Clusters that stand in a here-document, a code block or a step of an Argo Workflow. */
class EmbeddedManifestTest {
    private static final String CLUSTER = """
            apiVersion: ray.io/v1
            kind: RayCluster
            metadata:
              name: lab
            spec:
              headGroupSpec:
                rayStartParams: {num-cpus: "0"}
                template: {spec: {containers: [{name: head, image: "rayproject/ray:2.54.0"}]}}

              workerGroupSpecs:
                - groupName: cpu
                  replicas: ${WORKERS}
                  rayStartParams: {num-cpus: "4"}
                  template: {spec: {containers: [{name: worker, image: "rayproject/ray:2.54.0"}]}}
            """;
    private static final String FIT = """
            import ray
            @ray.remote(num_cpus=4)
            class Fit: pass
            kept = [Fit.remote() for _ in range(2)]
            """;

    @TempDir
    Path folder;

    private Repository repository;

    @BeforeEach
    void start() throws IOException {
        repository = new Repository(folder).write("fit.py", FIT);
        Files.createDirectory(folder.resolve(".git"));
    }

    private Cli.Run plan(String name, String text) {
        Cli.Run init = repository.write(name, text).berth("init .");
        assertThat(init.out()).as(init.all()).contains("files: [" + name + "]").doesNotContain("Left out");
        return repository.berth("plan .");
    }

    private static String script(String before) {
        return before + "\ncat <<EOF | kubectl apply -f -\n" + CLUSTER + "EOF\nray job submit -- python fit.py\n";
    }

    @Test
    void aHereDocumentTakesTheScriptsConstants() {
        Cli.Run run = plan("up.sh", script("WORKERS=\"${WORKERS:-2}\""));
        assertThat(run.status()).as(run.all()).isZero();
        assertThat(run.out()).contains("2/2");
    }

    @Test
    void aVariableThatIsSetTwiceIsUnknown() {
        Cli.Run run = plan("up.sh", script("WORKERS=1\n[ -n \"$1\" ] && WORKERS=$1"));
        assertThat(run.status()).as(run.all()).isEqualTo(4);
        assertThat(run.out()).contains("up.sh:15:");
    }

    @Test
    void aFixEditsTheScriptAndKeepsTheRestOfIt() throws IOException {
        String script = script("set -e").replace("${WORKERS}", "1");
        assertThat(plan("up.sh", script).status()).isEqualTo(1);
        Cli.Run fix = repository.berth("fix . --write");
        assertThat(Files.readString(folder.resolve("up.sh")))
                .as(fix.all())
                .isEqualTo(script.replace("replicas: 1", "replicas: 2"));
    }

    @Test
    void aDocumentsClusterCountsIfItIsWholeAndTheOnlyOne() {
        String readme = "# Lab\n```yaml\n" + CLUSTER.replace("${WORKERS}", "2") + "```\nThen submit.\n";
        assertThat(plan("README.md", readme).status()).isZero();
        repository.write("part.md", readme.replace("  workerGroupSpecs:", "  ...\n  workerGroupSpecs:"));
        assertThat(repository.berth("plan " + folder.resolve("part.md")).all()).contains("holds no whole RayCluster");
    }

    @Test
    void aStepOfAnArgoWorkflowIsRead() {
        String workflow =
                "apiVersion: argoproj.io/v1alpha1\nkind: Workflow\nspec:\n  templates:\n    - resource:\n        manifest: |\n"
                        + CLUSTER.replace("${WORKERS}", "1").indent(10) + "        action: create\n";
        assertThat(plan("flow.yaml", workflow).out()).contains("not-enough-nodes");
    }

    @Test
    void aHeadsCommandIsFollowedOnceItHasStartedRay() {
        String command =
                "{name: head, command: [bash, -c, 'ulimit -n 65536; ray start --head --num-cpus=0 && python fit.py'], ";
        Cli.Run run = repository
                .write("lab.yaml", CLUSTER.replace("${WORKERS}", "1").replace("{name: head, ", command))
                .berth("plan " + folder.resolve("lab.yaml"));
        assertThat(run.out()).as(run.all()).contains("not-enough-nodes").doesNotContain("own command");
    }

    @Test
    void anObjectOutsideAHereDocumentIsNoClusterOfItsScript() {
        assertThat(repository
                        .write("pasted.sh", "set -e\n" + CLUSTER)
                        .berth("plan " + folder.resolve("pasted.sh"))
                        .all())
                .contains("holds no whole RayCluster");
    }

    @Test
    void aPodsKeyAtTheWrongDepthIsReported() {
        String cluster = CLUSTER.replace("${WORKERS}", "1")
                .replace(
                        "{name: worker, ",
                        "{name: worker, nodeSelector: {pool: gpu}, affinity: {}, limits: {cpu: 8}, ");
        assertThat(repository
                        .write("lab.yaml", cluster)
                        .berth("plan " + folder.resolve("lab.yaml"))
                        .out())
                .contains("`nodeSelector` is not a valid key here", "Move it under the container's `resources`")
                .doesNotContain("`affinity`");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "WORKERS=2\nsource prod.env",
                "WORKERS=2\nread -p 'how many? ' WORKERS",
                "WORKERS=2\n[ -z \"$1\" ] || ((WORKERS = 1))",
                "if [ -n \"$1\" ]; then\nWORKERS=2\nfi",
            })
    void aVariableThatMayHaveAnotherValueIsUnknown(String before) {
        assertThat(plan("up.sh", script(before)).status()).isEqualTo(4);
    }

    @Test
    void aVariableThatIsSetAfterTheObjectIsUnknown() {
        assertThat(plan("up.sh", script("") + "WORKERS=2\n").status()).isEqualTo(4);
    }

    @Test
    void aHereDocumentThatIsEditedOnItsWayIsNotRead() {
        repository.write("up.sh", script("").replace("| kubectl", "| sed s/4/1/ | kubectl"));
        assertThat(repository.berth("init .").all()).contains("up.sh: its Ray cluster is embedded");
    }
}
