package dev.berth.app.cli;

import static dev.berth.app.cli.InitTest.FIT;
import static dev.berth.app.cli.InitTest.cluster;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.app.Cli;
import dev.berth.app.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code berth init} takes from Dockerfiles, Skaffold, Helmfile, Ansible and notes, and which commands it takes for local. */
class InitOtherToolsTest {
    private static final String OWN_IMAGE = """
            apiVersion: ray.io/v1
            kind: RayCluster
            spec:
              rayVersion: "2.9.0"
              headGroupSpec:
                template: {spec: {containers: [{name: head, image: team/own}]}}
            """;

    @TempDir
    Path folder;

    private Repository repository;

    @BeforeEach
    void start() throws IOException {
        repository = new Repository(folder).write("fit.py", FIT);
        Files.createDirectory(folder.resolve(".git"));
    }

    private String init() {
        Cli.Run run = repository.berth("init .");
        assertThat(run.status()).as(run.all()).isZero();
        return run.out();
    }

    @Test
    void aPodWithAHeadsAddressRunsTheCommandOfItsImage() {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("other.py", FIT)
                .write("Dockerfile.web", "CMD [\"nginx\"]\n")
                .write("Dockerfile.trainer", "FROM python\nENTRYPOINT [\"python\"]\nCMD [\"fit.py\", \"--fast\"]\n")
                .write("job.yaml", """
                        kind: Job
                        spec:
                          template:
                            spec:
                              containers:
                                - image: team/trainer:1
                                  env:
                                    - {name: RAY_ADDRESS, value: "ray://lab-head-svc:10001"}
                                    - {name: SHARDS, value: "100"}
                                    - {name: API_TOKEN, value: very-secret-text}
                        """);
        assertThat(init())
                .contains(
                        "SHARDS=100 API_TOKEN=hidden python fit.py --fast",
                        "# Dockerfile.trainer:3 runs it",
                        "other.py: Berth found no command that submits it");
    }

    @Test
    void aSkaffoldReleaseIsAnInstall() {
        repository.write("skaffold.yaml", """
                deploy:
                  helm:
                    releases:
                      - name: lab
                        repo: https://charts.example
                        remoteChart: ray-cluster
                        version: 1.3.0
                        setValues: {worker.replicas: 2, head: {labels: {a.b/c: "x,y"}}}
                """);
        assertThat(init())
                .contains(
                        "as skaffold.yaml:4 installs it", "worker.replicas=2", "head.labels.a\\\\.b/c=x\\\\,y", "1.3.0")
                .doesNotContain("Left out");
    }

    @Test
    void anAnsibleTaskTakesItsRolesDefaults() {
        repository.write("role/defaults/main.yml", "chart: '1.3.0'\n").write("role/tasks/main.yml", """
                - kubernetes.core.helm: {name: lab, chart_ref: kuberay/ray-cluster, chart_version: "{{ chart }}"}
                - kubernetes.core.helm:
                    name: big
                    chart_ref: kuberay/ray-cluster
                    values: {worker: {replicas: "{{ workers }}"}}
                """);
        assertThat(init()).contains("1.3.0", "main.yml:2: its `helm` command has `--set worker.replicas");
    }

    @Test
    void aHelmfileReleaseTakesItsValuesFiles() {
        repository
                .write("lab.yaml", "worker: {replicas: 3}\n")
                .write("helmfile.yaml", "releases:\n  - {name: lab, chart: kuberay/ray-cluster, values: [lab.yaml]}\n");
        assertThat(init()).contains("as helmfile.yaml:2 installs it", "values: [lab.yaml]");
    }

    @Test
    void notesInATextFileAreADocument() {
        repository.write("cluster.yaml", cluster("lab", 1)).write("MyNotes.txt", "ray job submit -- python fit.py\n");
        assertThat(init()).contains("MyNotes.txt:1 submits it");
    }

    @Test
    void aCommandUnderALocalHeadingIsNotTheClustersWork() {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("score.py", FIT)
                .write(
                        "README.md",
                        "## Run locally\n```\n# first\npython fit.py\n```\n## On a local kind cluster\n```\npython score.py\n```\n");
        assertThat(init())
                .contains("README.md:4: it names no cluster", "python score.py")
                .doesNotContain("python fit.py");
    }

    @Test
    void aRecipeBesideALocalRayIsNotTheClustersWork() {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write(
                        "Makefile",
                        "fit:\n\tpython fit.py\nstop:\n\t@ray stop\ndeploy:\n\tkubectl apply -f cluster.yaml\n");
        assertThat(init()).contains("Makefile:2: it names no cluster").doesNotContain("from: Makefile");
    }

    @Test
    void aScriptThatAWorkflowSendsOverSshIsNotTheClustersWork() {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write(
                        ".github/workflows/up.yml",
                        "jobs:\n  up:\n    steps:\n      - with: {host: box, script: ray job submit -- python fit.py}\n");
        assertThat(init()).doesNotContain("up.yml");
    }

    @Test
    void aGuessIsTakenBackIfTheScriptStartsNothing() {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("kit.py", "import ray\ndef start(far):\n    if far: ray.remote(len).remote([])\n")
                .write("near.py", "import kit\nif __name__ == '__main__': kit.start(False)\n")
                .write("far.py", "import kit\nif __name__ == '__main__': kit.start(True)\n");
        assertThat(init())
                .contains(
                        "python far.py",
                        "near.py: Berth found no command that submits it, and as the repository runs it")
                .doesNotContain("python near.py");
    }

    @Test
    void anOwnImageRunsTheRayThatItsDockerfileInstalls() {
        repository
                .write("cluster.yaml", OWN_IMAGE)
                .write("requirements.txt", "ray==2.39.0\n")
                .write("Dockerfile", "FROM python\nRUN pip install -r requirements.txt\n");
        assertThat(init()).contains("ray_version: \"2.39\"");
    }

    @Test
    void theManifestsReleaseStandsWhereDockerfilesDisagree() {
        repository
                .write("cluster.yaml", OWN_IMAGE)
                .write("Dockerfile", "FROM rayproject/ray:2.39.0\n")
                .write("Dockerfile.gpu", "FROM rayproject/ray:2.9.0\n");
        assertThat(init()).doesNotContain("ray_version");
    }

    @Test
    void anAnyscaleJobNeedsNoComputeConfigAndALauncherOfRay1IsLeftOut() {
        repository
                .write("job.yaml", "name: fit\nentrypoint: python fit.py\nimage_uri: anyscale/ray:2.54.0\n")
                .write(
                        "old.yaml",
                        "provider:\n  type: kubernetes\navailable_node_types:\n  head:\n    image: rayproject/ray:1.9.0\n");
        assertThat(init())
                .contains("an Anyscale cluster in `job.yaml`", "old.yaml: it is for the Kubernetes launcher of Ray 1");
    }

    @Test
    void aHelmfileWithDirectivesIsNamedAsUnread() {
        repository.write(
                "helmfile.yaml",
                "releases:\n{{ range .Values.teams }}\n  - name: lab\n    chart: kuberay/ray-cluster\n{{ end }}\n");
        assertThat(init()).contains("helmfile.yaml: it installs the chart `ray-cluster`");
    }

    @Test
    void onlyTheValuesThatShapeAClusterAreCopied() {
        repository.write("helmfile.yaml", """
                releases:
                  - {name: lab, chart: kuberay/ray-cluster, values: [{worker: {replicas: 3}, extra: {db: hunter2}}]}
                  - {name: own, chart: kuberay/ray-cluster, values: [{head: {args: [mysql -phunter3]}}]}
                """);
        assertThat(init())
                .contains("worker.replicas=3", "helmfile.yaml:3: its `helm` command")
                .doesNotContain("hunter");
    }

    @Test
    void aPlainPodWithNoHeadsAddressRunsItsOwnRay() {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write(
                        "pod.yaml",
                        "kind: Pod\nspec:\n  containers:\n    - command: [vllm, serve, m]\n    - command: [python, -m, vllm.entrypoints.openai.api_server, --distributed-executor-backend, ray]\n")
                .write("fleet.yaml", "kind: RayClusterFleet\nspec:\n  template:\n    headGroupSpec: {}\n")
                .write("README.md", "`".repeat(50_000));
        assertThat(init())
                .contains("pod.yaml:5: it names no cluster", "fleet.yaml: its Ray cluster is embedded")
                .doesNotContain("from: pod.yaml");
    }

    @Test
    void aVendorsCopyOfTheChartIsNamed() {
        repository.write("main.tf", "resource \"vendor_release\" \"ray\" {\n  product = \"vendor/ray-cluster\"\n}\n");
        assertThat(init()).contains("main.tf: it installs the chart `ray-cluster`");
    }
}
