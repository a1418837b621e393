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
        assertThat(init()).contains("try.ipynb: its saved output shows a local Ray");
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

    @Test
    void aClusterForTestsOrForOneScriptTakesNoNearbyWork() {
        repository
                .write("tests/cluster.yaml", cluster("fixture", 1))
                .write(
                        "check.sh",
                        "trap 'kubectl delete raycluster brief' EXIT\nkubectl apply -f - <<EOF\n" + cluster("brief", 1)
                                + "EOF\n")
                .write("fit.py", FIT);
        assertThat(init())
                .contains("files: [check.sh]", "fit.py: Berth found no command that submits it")
                .doesNotContain("python fit.py");
    }

    @Test
    void aCommandInADocumentsProseIsEvidence() {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("fit.py", FIT)
                .write("score.py", FIT)
                .write("other.py", FIT)
                .write(
                        "README.md",
                        "1. ray job submit -- python fit.py \\\n  --fast\n\nThen run `ray job submit -- python score.py` or see `ray job submit --help`.\n");
        assertThat(init())
                .contains(
                        "python fit.py --fast",
                        "README.md:4 submits it",
                        "other.py: Berth found no command that submits it");
    }

    @Test
    void aClientBetweenSeveralClustersWithWorkOfTheirOwnIsLeftOut() {
        for (String name : List.of("one", "two")) {
            repository.write(name + "/cluster.yaml", cluster(name, 1)).write(name + "/fit.py", FIT);
        }
        repository.write(
                "tools/send.py",
                "import ray.job_submission\nray.job_submission.JobSubmissionClient().submit_job(entrypoint='ls')\n");
        assertThat(init()).contains("tools/send.py: it connects to a cluster, but nothing shows to which");
    }

    @Test
    void aServeRunWithNoAddressIsLocalBesideACommandThatDeploys() {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("app.py", "from ray import serve\n@serve.deployment\nclass A: pass\napp = A.bind()\n")
                .write("serve.yaml", "applications:\n  - {name: a, import_path: 'app:app'}\n")
                .write("README.md", "```\nserve run app:app\nserve deploy serve.yaml\n```\n");
        assertThat(init()).contains("README.md:2: its `serve run` names no cluster", "README.md:3 submits it");
    }

    @Test
    void aToolOfALargePackageIsNotPlannedForARemoteImportOfRay() {
        StringBuilder imports = new StringBuilder("import kit.deep\n");
        for (int part = 0; part < 60; part++) {
            repository.write("kit/part" + part + ".py", "");
            imports.append("import kit.part").append(part).append('\n');
        }
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("kit/__init__.py", imports.toString())
                .write("kit/deep.py", "import kit.remote\n")
                .write("kit/remote.py", "import ray\ndef start():\n    ray.remote(len).remote([])\n")
                .write("convert.py", "import kit\n")
                .write("README.md", "```\npython convert.py\n```\n");
        assertThat(init()).doesNotContain("python convert.py").contains("kit/remote.py: it has work for Ray");
    }

    @Test
    void aClusterWithNoWorkNamesWhatMayUseIt() {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("store.yaml", "engine:\n  cluster_name: lab\n")
                .write("service.py", "import ray\n")
                .write("spawn.py", "SPEC = {'headGroupSpec': {}}\n");
        assertThat(init())
                .contains(
                        "store.yaml: it names the cluster `lab`",
                        "service.py: it imports Ray",
                        "spawn.py: its code makes a Ray cluster");
    }

    @Test
    void aScriptThatTheHeadRunsIsNotGuessedAgain() {
        repository.write("fit.py", FIT).write("cluster.yaml", """
                apiVersion: ray.io/v1
                kind: RayCluster
                spec:
                  headGroupSpec:
                    template: {spec: {containers: [{name: head, command: [sh, -c, "ray start --head; python /app/fit.py"]}]}}
                """);
        assertThat(init()).doesNotContain("a guess");
    }

    @Test
    void releasesAreAlsoTakenFromSetupPyAndFromADocumentsCommand() {
        repository
                .write("cluster.yaml", """
                apiVersion: ray.io/v1
                kind: RayCluster
                spec:
                  headGroupSpec:
                    # image: rayproject/ray:2.40.0
                    template: {spec: {containers: [{name: head, image: own}]}}
                """)
                .write("setup.py", "needs = [\n    \"ray[serve]==2.8.0\",\n]\n")
                .write(
                        "README.md",
                        "kubectl create -k 'github.com/ray-project/kuberay/ray-operator/config/default?ref=v1.1.0'\n");
        assertThat(init()).contains("ray_version: \"2.8\"", "kuberay_version: \"1.1.0\"");
    }

    @Test
    void aLauncherFileWithMisplacedMachinesIsNotPlannedOnRaysDefaults() {
        repository
                .write("fit.py", FIT)
                .write(
                        "up.yaml",
                        "cluster_name: lab\nprovider:\n  type: gcp\nworker_node_types: [{machineType: a2-highgpu-8g}]\n");
        assertThat(init()).contains("a `ray up` cluster");
        assertThat(repository.berth("plan .").out())
                .contains("launcher-refuses")
                .doesNotContain("too-big");
    }

    @Test
    void aServeRunInAPlainPodWithNoAddressIsNotTheClustersWork() {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("app.py", "from ray import serve\n@serve.deployment\nclass A: pass\napp = A.bind()\n")
                .write(
                        "pod.yaml",
                        "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n    - command: [serve, run, 'app:app']\n");
        assertThat(init()).contains("pod.yaml:5: it names no cluster").doesNotContain("app:app");
    }

    @Test
    void aScriptOfAnotherPlatformsJobIsLeftOut() {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("src/fit.py", FIT)
                .write(
                        "job.yml",
                        "$schema: https://azuremlschemas.azureedge.net/latest/commandJob.schema.json\ncode: ./src\ncommand: python fit.py\n");
        assertThat(init()).contains("src/fit.py: `job.yml` runs it on another platform");
    }

    @Test
    void aModuleIsNoScriptForItsDocstringOrWithRelativeImportsAndNoMainBlock() {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("kit/__init__.py", "")
                .write("kit/base.py", "")
                .write("kit/told.py", "\"\"\"Calls\nactor.go.remote()\n\"\"\"\nimport ray\n")
                .write("kit/part.py", "from . import base\nimport ray\nray.remote(len).remote([])\n")
                .write(
                        "kit/run.py",
                        "from . import base\nimport ray\nif __name__ == '__main__':\n    ray.remote(len).remote([])\n");
        assertThat(init()).contains("python -m kit.run").doesNotContain("python kit/");
        assertThat(repository.berth("plan .").status()).isZero();
    }

    @Test
    void aScriptIsKnownByItsFirstLine() {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("fit.py", FIT)
                .write("deploy", "#!/usr/bin/env bash\nray job submit -- python fit.py\n")
                .write("notes", "ray job submit -- python other.py\n");
        assertThat(init()).contains("from: deploy").doesNotContain("other.py");
        assertThat(repository.berth("plan .").status()).isNotEqualTo(2);
    }

    @Test
    void aChartsDefaultsAreNotPlannedWhereAnUnreadInstallGivesValues() {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("chart/Chart.yaml", "apiVersion: v2\nname: own\nversion: 1.0.0\n")
                .write("chart/templates/ray.yaml", cluster("own", 1))
                .write(
                        "main.tf",
                        "resource \"argocd_application\" \"ray\" {\n  source {\n    path = \"chart\"\n    helm {\n      values = local.all\n    }\n  }\n}\n");
        assertThat(init()).contains("main.tf: it installs the chart `chart`").doesNotContain("with its own values");
    }
}
