package dev.berth.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.app.Cli;
import dev.berth.app.Repository;
import dev.berth.engine.api.Berth;
import dev.berth.engine.api.Input;
import dev.berth.engine.api.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What was not judged does not pass, and what cannot change a verdict is no doubt. */
class UnknownWorkTest {
    private static final String HEAD = """
import os, ray, requests
n = requests.get("http://settings.example").json()
@ray.remote(num_cpus=1)
class A: pass
@ray.remote
def f(): pass
""";

    private Repository repo;

    @BeforeEach
    void start(@TempDir Path folder) {
        repo = new Repository(folder)
                .write("cluster.yaml", "cluster: {nodes: [{id: a, resources: {CPU: 4, GPU: 1}, labels: {zone: east}}]}")
                .write("job.yaml", "workloads: [{name: j, kind: job, entrypoint: bash run.sh}]")
                .write("fits.yaml", "workloads: [{name: w, kind: actor, num_cpus: 1}]")
                .write("fails.yaml", "workloads: [{name: big, kind: actor, num_cpus: 9}]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
a = A.options(num_gpus=n).remote()                                    | unknown         | 4
a = A.options(label_selector={'zone': n}).remote()                    | unknown         | 4
a = [A.remote() for _ in range(n)]                                    | unknown         | 4
a = A.options(num_gpus=2 if n else 1).remote()                        | unknown         | 4
a = A.options(num_gpus=n, label_selector={'zone': 'west'}).remote()   | infeasible      | 1
a = A.options(num_gpus=2, label_selector={'zone': n}).remote()        | infeasible      | 1
a = A.options(label_selector={'zone': 'west'}, fallback_strategy=n).remote() | unknown  | 4
a = A.options(fallback_strategy=n).remote()                           | placed          | 0
ray.get([f.remote() for _ in range(n)])                               | placed          | 0
if n: a = A.remote()                                                  | placed          | 0
if n: a = A.options(num_gpus=2).remote()                              | unknown         | 4
if n: a = A.options(num_cpus=4).remote()/b = A.options(num_cpus=3).remote() | placed unknown | 4
""")
    void aVerdictStandsOnlyIfNoGapCouldChangeIt(String code, String statuses, int exit) {
        Cli.Run plan = repo.write("app.py", HEAD + code.replace('/', '\n')).berth("plan cluster.yaml app.py --json");
        assertThat(String.join(" ", plan.json().path("workloads").findValuesAsText("status")))
                .isEqualTo(statuses);
        assertThat(plan.status()).isEqualTo(exit);
        assertThat(plan.json().findValuesAsText("severity").contains("error")).isEqualTo(exit == 1);
        assertThat(plan.json().findValuesAsText("missing"))
                .hasSize(exit == 4 ? 1 : 0)
                .allMatch(line -> line.contains("# berth: VALUE"));
        assertThat(repo.write(
                                "shown.yaml",
                                repo.berth("show cluster.yaml app.py").out())
                        .berth("plan shown.yaml")
                        .status())
                .as("read back")
                .isEqualTo(exit);
    }

    @ParameterizedTest
    @ValueSource(strings = {"plan", "check", "autoscale", "fix", "drill --by zone"})
    void everyCommandWithAVerdictSaysSo(String command) {
        repo.write(
                "cluster.yaml",
                "cluster: {nodes: [{id: a, resources: {CPU: 4}, labels: {zone: east}}, {id: h, head: true, resources: {CPU: 1}}]}");
        assertThat(repo.berth(command + " cluster.yaml job.yaml").status()).isEqualTo(4);
        assertThat(repo.berth(command + " cluster.yaml job.yaml --allow-unknown")
                        .status())
                .isZero();
    }

    @Test
    void aFailureCountsBeforeUnknownWorkAndAnEnvironmentMayAllowIt() {
        String environments =
                "environments:\n  a: {files: [cluster.yaml, job.yaml]}\n  b: {files: [cluster.yaml, fits.yaml]}\n";
        assertThat(repo.write("berth.yaml", environments)
                        .berth("plan . --all-envs")
                        .status())
                .isEqualTo(4);
        assertThat(repo.write("berth.yaml", environments.replace("fits", "fails"))
                        .berth("plan . --all-envs")
                        .status())
                .isEqualTo(1);
        assertThat(repo.write("berth.yaml", environments.replace("job.yaml]", "job.yaml], allow_unknown: true"))
                        .berth("plan . --all-envs")
                        .status())
                .isZero();
    }

    @Test
    void diffFailsOnlyOnWorkThatIsNewlyUnknown() {
        Cli.Run added = repo.berth("diff --before cluster.yaml cluster.yaml job.yaml --format markdown");
        assertThat(added.out()).contains("❔ Not judged: 1 workload newly unknown", "`run.sh` was not found");
        assertThat(added.status()).isEqualTo(4);
        Cli.Run kept = repo.berth("diff --before cluster.yaml --before job.yaml cluster.yaml job.yaml");
        assertThat(kept.out()).contains("1 workload not judged");
        assertThat(kept.status()).isZero();
    }

    @Test
    void sarifAndTheLibraryReportIt() {
        assertThat(repo.berth("plan cluster.yaml job.yaml --format sarif")
                        .json()
                        .findValuesAsText("ruleId"))
                .contains("unknown");
        Report report = Berth.read(new Input("c", repo.text("cluster.yaml")), new Input("j", repo.text("job.yaml")))
                .plan();
        assertThat(report.passes()).isFalse();
        assertThat(report.workloads().get(0).isUnknown()).isTrue();
        assertThat(report.workloads().get(0).missing()).contains("`--code`");
    }

    @Test
    void aJobWhoseWorkIsListedIsJudged() {
        assertThat(repo.replace("job.yaml", "run.sh", "run.sh, work_listed: true")
                        .berth("plan cluster.yaml job.yaml fits.yaml")
                        .status())
                .isZero();
        String rayJob =
                "apiVersion: ray.io/v1\nkind: RayJob\nmetadata: {name: j%s}\nspec: {entrypoint: bash run.sh, clusterSelector: {ray.io/cluster: c}}";
        assertThat(repo.write("job.yaml", rayJob.formatted(""))
                        .berth("plan cluster.yaml job.yaml")
                        .status())
                .isEqualTo(4);
        assertThat(repo.write("job.yaml", rayJob.formatted(", annotations: {berth/work-listed: 'true'}"))
                        .berth("plan cluster.yaml job.yaml")
                        .status())
                .isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
import ray/ray.init()/print(ray.cluster_resources()) | 0
import ray, launcher_lib/launcher_lib.go()           | 4
import os/os.system('python other.py')               | 4
            import os/os.system('nvidia-smi')                    | 0
            import ray/@ray.remote/def f(): pass                 | 4
""")
    void aProgramWithoutWorkIsUnknownOnlyIfItCouldStartSome(String code, int exit) {
        repo.write("app.py", code.replace('/', '\n')).replace("job.yaml", "bash run.sh", "python app.py");
        assertThat(repo.berth("plan cluster.yaml job.yaml").status()).isEqualTo(exit);
    }

    @Test
    void aPackageThatIsNotKnownMayStartWorkUntilTheProgramVouchesForIt() {
        repo.write("app.py", HEAD + "import launcher\na = A.remote()\nlauncher.go()");
        assertThat(repo.berth("plan cluster.yaml app.py").out())
                .contains("it calls `launcher`", "# berth: starts no work");
        assertThat(repo.replace("app.py", "import launcher", "import launcher  # berth: starts no work")
                        .berth("plan cluster.yaml app.py")
                        .status())
                .isZero();
    }

    @Test
    void aPlanWithoutWorkSaysThatOnlyTheClusterWasChecked() {
        assertThat(repo.berth("plan cluster.yaml").out()).contains("only the cluster was checked");
        assertThat(repo.berth("plan cluster.yaml --json").json().path("notes").toString())
                .contains("only the cluster was checked");
    }

    @Test
    void aFileThatCannotBeReadIsNeverPassedOver() throws IOException {
        Files.write(repo.root.resolve("helper.py"), new byte[] {'#', (byte) 0xe9, '\n'});
        repo.write("app.py", HEAD + "import helper\na = A.remote()")
                .write("serve.yaml", "applications: [{name: s, import_path: 'helper:app'}]");
        for (String input : List.of("app.py", "serve.yaml")) {
            Cli.Run plan = repo.berth("plan cluster.yaml " + input);
            assertThat(plan.out()).contains("helper.py` cannot be read", "UTF-8");
            assertThat(plan.status()).isEqualTo(4);
        }
        repo.write("k8s/a.yaml", repo.text("cluster.yaml"));
        Files.createSymbolicLink(repo.root.resolve("k8s/work.yaml"), Path.of("gone.yaml"));
        assertThat(repo.berth("plan k8s").err()).contains("work.yaml: This is a link that leads to no file");
    }
}
