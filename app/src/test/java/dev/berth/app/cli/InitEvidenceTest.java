package dev.berth.app.cli;

import static dev.berth.app.cli.InitTest.FIT;
import static dev.berth.app.cli.InitTest.cluster;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.app.Cli;
import dev.berth.app.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Evidence in a repository that confirms a pairing of {@code berth init}, or rules one out. */
class InitEvidenceTest {
    @TempDir
    Path folder;

    private Repository repository;

    @BeforeEach
    void start() throws IOException {
        repository = new Repository(folder);
        Files.createDirectory(folder.resolve(".git"));
    }

    private String init() {
        Cli.Run run = repository.berth("init .");
        assertThat(run.status()).as(run.all()).isZero();
        return run.out();
    }

    @Test
    void aDocumentMeansTheFilesUnderItsOwnFolder() {
        for (String lesson : List.of("one", "two")) {
            repository
                    .write(lesson + "/ray/lab.yaml", "worker:\n  groupName: gpu\n")
                    .write(lesson + "/ray/fit.py", FIT)
                    .write(
                            lesson + "/README.md",
                            "```sh\nhelm install lab kuberay/ray-cluster --version 1.3.0 -f lab.yaml\nray job submit -- python fit.py --workers 3\n```\n");
        }
        assertThat(init())
                .contains("as two/README.md:2 installs it", "cd two/ray && python fit.py --workers 3")
                .doesNotContain("Left out");
    }

    @Test
    void aClientOfAHeadsServiceIsNotPlannedOutsideKubernetes() {
        repository
                .write("compute.yaml", "head_node: {instance_type: g5.xlarge}\n")
                .write("fit.py", "import ray\nray.init('ray://lab-head-svc.ml:10001')\n" + FIT);
        assertThat(init()).contains("fit.py: it connects to `lab-head-svc`").doesNotContain("python fit.py");
    }

    @Test
    void aNotebookWhoseSavedOutputShowsALocalRayIsLeftOut() {
        repository.write("cluster.yaml", cluster("lab", 1)).write("try.ipynb", """
                {"cells": [{"cell_type": "code",
                  "outputs": [{"text": ["INFO worker.py -- Started a local Ray instance."]}],
                  "source": [
                    "import ray\\n",
                    "ray.init()\\n",
                    "ray.remote(len).remote([])"]}]}
                """);
        assertThat(init()).contains("try.ipynb: it starts its own local Ray");
    }

    @Test
    void aDjangoCommandCountsOnlyIfItsOwnModuleUsesRay() throws IOException {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("shop/work.py", "import ray\ndef start():\n    ray.remote(len).remote([])\n")
                .write("shop/management/commands/launch.py", "from shop import work\n")
                .write("manage.py", """
                        import sys
                        from shop import work
                        from django.core.management import execute_from_command_line
                        if __name__ == "__main__":
                            execute_from_command_line(sys.argv)
                        """)
                .write("start.sh", "python manage.py migrate\npython manage.py launch\n");
        assertThat(init()).contains("manage.py launch").doesNotContain("migrate");
        Cli.Run plan = repository.berth("plan .");
        assertThat(plan.status()).as(plan.all()).isEqualTo(4);
        assertThat(plan.out()).contains("Django's management commands");

        repository.write("start.sh", "python manage.py migrate\n");
        Files.delete(folder.resolve("berth.yaml"));
        assertThat(init()).doesNotContain("python manage.py");
    }

    @Test
    void aRayClusterWithNoHeadIsNamed() {
        repository.write("fit.py", FIT).write("lab.yaml", cluster("lab", 1).replace("headGroupSpec", "head"));
        assertThat(init()).contains("lab.yaml: its RayCluster has no `headGroupSpec`");
    }

    @Test
    void aPartOfALauncherFileIsNoCluster() {
        String types = "available_node_types:\n  head: {resources: {CPU: 2}, node_config: {}}\n";
        repository
                .write("whole.yaml", "provider: {type: aws}\nhead_node_type: head\n" + types)
                .write("part.yaml", types);
        assertThat(init())
                .contains("files: [whole.yaml]", "part.yaml: it names no `provider.type`")
                .doesNotContain("[part.yaml]");
    }

    @Test
    void aComposeClusterIsNamedBesideOthers() {
        repository
                .write("lab.yaml", cluster("lab", 1))
                .write("compose.yaml", "services:\n  head:\n    command: ray start --head --block\n");
        assertThat(init()).contains("compose.yaml: it runs `ray start --head` directly");
    }

    @Test
    void anOverrideOfAMisnamedDeploymentGivesNoErrorAboutTheCodesOwnCount() {
        repository
                .write("app.py", """
                from ray import serve
                @serve.deployment(name="ranker", num_replicas=6, ray_actor_options={"num_gpus": 1})
                class Ranker: pass
                app = Ranker.bind()
                """)
                .write("lab.yaml", cluster("lab", 2))
                .write(
                        "serve.yaml",
                        "applications: [{import_path: 'app:app', deployments: [{name: Ranker, num_replicas: 2}]}]\n");
        assertThat(repository.berth("plan lab.yaml serve.yaml").out())
                .contains("error misspelt-key", "proven fix: Rename it to ranker", "1 error");
    }

    @Test
    void aPackageOrAHostInTheHeadsCommandIsNoScript() {
        String command = "{args: ['pip install discord.py; wget https://get.example.sh/tool.tgz'], resources:";
        repository.write("lab.yaml", cluster("lab", 1).replace("{resources:", command));
        assertThat(repository.berth("plan lab.yaml").status()).isZero();
    }

    @Test
    void quotasThatDefineOneFlavorTwiceAreRivals() {
        String kueue = "apiVersion: kueue.x-k8s.io/v1beta1\nkind: ";
        for (String stage : List.of("dev", "prod")) {
            repository.write(
                    stage + ".yaml",
                    kueue + "ClusterQueue\nmetadata: {name: " + stage + "}\n---\n" + kueue
                            + "ResourceFlavor\nmetadata: {name: any}\n");
        }
        repository
                .write("queue.yaml", kueue + "LocalQueue\nmetadata: {name: main}\nspec: {clusterQueue: prod}\n")
                .write("lab.yaml", cluster("lab, labels: {kueue.x-k8s.io/queue-name: main}", 1));
        assertThat(init()).contains("files: [lab.yaml]");
    }

    @Test
    void eachNamespaceHasItsOwnQueueOfAName() {
        String kueue = "apiVersion: kueue.x-k8s.io/v1beta1\nkind: ";
        for (String team : List.of("a", "b")) {
            repository
                    .write(
                            team + "-queue.yaml",
                            kueue + "LocalQueue\nmetadata: {name: main, namespace: " + team + "}\nspec: {clusterQueue: "
                                    + team + "}\n")
                    .write(
                            team + "-quota.yaml",
                            kueue + "ClusterQueue\nmetadata: {name: " + team + "}\nspec: {cohort: all}\n");
        }
        repository.write("lab.yaml", cluster("lab, namespace: b, labels: {kueue.x-k8s.io/queue-name: main}", 1));
        assertThat(init())
                .contains("b-queue.yaml", "a-quota.yaml", "b-quota.yaml")
                .doesNotContain("a-queue.yaml");
    }
}
