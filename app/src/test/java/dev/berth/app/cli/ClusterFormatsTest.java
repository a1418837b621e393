package dev.berth.app.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.app.Cli;
import dev.berth.app.Repository;
import dev.berth.engine.format.document.YamlWriter;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Plans clusters that name their machines, or that a program creates. */
class ClusterFormatsTest {
    private static final String WORKERS =
            "head_node: {instance_type: m5.2xlarge}\nworker_nodes:\n- instance_type: g5.xlarge\n  max_nodes: 2\n";
    private static final String CODEFLARE =
            "from codeflare_sdk import Cluster, ClusterConfiguration, ManagedClusterConfig, RayJob, TokenAuthentication\nimport os\n";
    private static final String GPU_WORKERS = "worker_extended_resource_requests={'nvidia.com/gpu': 1}";

    private Repository repository;

    @BeforeEach
    void writeWork(@TempDir Path folder) {
        repository = new Repository(folder).write("src/pool.py", """
                import os, ray
                @ray.remote(num_gpus=1)
                class Pool:
                    pass
                actors = [Pool.remote() for _ in range(int(os.environ.get("SIZE", 3)))]
                """);
    }

    private String status(String command, String workload) {
        Cli.Run run = repository.berth(command + " --json");
        for (JsonNode planned : run.json().path("workloads")) {
            if (planned.path("name").asText().equals(workload)) {
                return planned.path("status").asText();
            }
        }
        throw new AssertionError(run.all());
    }

    private JsonNode types(String file) {
        return repository
                .berth("show " + file + " --json")
                .json()
                .path("cluster")
                .path("node_types");
    }

    @Test
    void anAnyscaleJobRunsItsEntrypointInItsFolderWithItsVariablesAndCanBeFixed() {
        repository.write(
                "job.yaml",
                "name: nightly\nentrypoint: python pool.py\nworking_dir: src\nenv_vars: {SIZE: '4'}\ncompute_config:\n"
                        + WORKERS.indent(2));

        assertThat(repository.berth("plan job.yaml").out())
                .contains("job.yaml:9", "`max_nodes` of `g5.xlarge` is 2, where 4 would do");
        repository.berth("fix job.yaml --write");
        assertThat(status("plan job.yaml", "Pool")).isEqualTo("scale_up");
    }

    @Test
    void anAnyscaleServiceKeepsWorkOffItsHead() {
        repository
                .write(
                        "src/app.py",
                        "import os\nfrom ray import serve\n@serve.deployment(num_replicas=int(os.environ['N']))\nclass Api:\n    pass\napp = Api.bind()\n")
                .write(
                        "service.yaml",
                        "working_dir: src\nenv_vars: {N: '9'}\napplications: [{import_path: 'app:app'}]\ncompute_config:\n"
                                + WORKERS.indent(2));

        assertThat(status("plan service.yaml", "Api")).isEqualTo("infeasible");
        repository.replace("service.yaml", "m5.2xlarge}", "m5.2xlarge, resources: {CPU: 1}}");
        assertThat(status("plan service.yaml", "Api")).isEqualTo("scale_up");
    }

    @Test
    void aNamedComputeConfigIsUnknownUntilItsFileIsGiven() {
        repository
                .write("job.yaml", "entrypoint: python src/pool.py\ncompute_config: gpus:3\n")
                .write("compute.yaml", WORKERS);

        Cli.Run run = repository.berth("plan job.yaml");
        assertThat(run.status()).as(run.all()).isEqualTo(4);
        assertThat(run.out()).contains("`gpus:3` is kept by Anyscale").doesNotContain("no node and no node type");
        assertThat(status("plan job.yaml compute.yaml", "Pool")).isEqualTo("infeasible");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "auto_select_worker_config: true",
                "head_node: {instance_type: m5.large}",
                "worker_nodes: [{instance_type: z99.huge}]",
                "worker_nodes:\n- instance_type: g5.xlarge\n  max_nodes: ${MOST}",
                "{worker_nodes: [{instance_type: g5.xlarge}, {instance_type: g6.xlarge}], max_resources: {GPU: 2}}"
            })
    void whatAComputeConfigLeavesOpenIsUnknownAlsoWhenItIsShownAndReadBack(String config) {
        repository.write("compute.yaml", config);
        assertThat(status("plan compute.yaml src/pool.py", "Pool")).isEqualTo("unknown");

        repository.write("shown.yaml", repository.berth("show compute.yaml").out());
        assertThat(status("plan shown.yaml src/pool.py", "Pool")).isEqualTo("unknown");
    }

    @Test
    void aHeadThatAComputeConfigLeavesOutRunsTheDriverAndNoOtherWork() {
        repository.write("job.yaml", """
                name: fit
                entrypoint: python src/pool.py
                compute_config:
                  worker_nodes: [{instance_type: g5.xlarge, max_nodes: 3}]
                """);
        assertThat(status("plan job.yaml", "fit")).isEqualTo("placed");
        assertThat(status("plan job.yaml", "Pool")).isEqualTo("scale_up");
    }

    @Test
    void aMisspeltKeyOfANodeTypeIsFoundAlsoWhenItDoesNotBearOnThePlan() {
        repository.write("lab.yaml", """
                provider: {type: aws}
                head_node_type: head
                available_node_types:
                  head: {resources: {CPU: 2}, node_config: {}, worker_setup_command: []}
                """);
        assertThat(repository.berth("plan lab.yaml").out()).contains("misspelt-key", "`worker_setup_commands`");
    }

    @Test
    void readsTheOldFormOfAComputeConfig() {
        JsonNode types = types(repository.cli.file("old.yaml", """
                head_node_type: {name: head, instance_type: n2-standard-8, resources: {cpu: 0}}
                worker_node_types:
                - {name: t4, instance_type: n1-standard-16-nvidia-t4-16gb-2, max_workers: 5, use_spot: true, resources: {custom_resources: {fast: 1}}}
                """));

        assertThat(types.at("/head/resources").has("CPU")).isFalse();
        assertThat(types.at("/t4/resources").toString())
                .contains("\"CPU\":16", "\"GPU\":2", "\"fast\":1", "accelerator_type:T4");
        assertThat(types.at("/t4/labels").toString()).contains("spot");
    }

    @Test
    void theLauncherFillsInAnAwsMachineUnderTheStatedResources() {
        JsonNode types = types(repository.cli.file("aws.yaml", """
                provider: {type: aws}
                head_node_type: head
                available_node_types:
                  head: {node_config: {InstanceType: m5.large}}
                  gpu: {node_config: {InstanceType: g4dn.12xlarge}, resources: {CPU: 40}}
                  other: {node_config: {InstanceType: z99.huge}}
                """));

        assertThat(types.at("/gpu/resources").toString()).contains("\"CPU\":40", "\"GPU\":4", "accelerator_type:T4");
        assertThat(types.at("/gpu/resources/memory").asDouble()).isEqualTo(Math.floor(192 * 0.7 * (1L << 30)));
        assertThat(types.at("/other/unknown").toString()).contains("resources");
    }

    @Test
    void anOldLauncherFileGivesItsWorkersAndItsLimitCanBeFixed() {
        repository.write(
                "old.yaml",
                "provider: {type: aws}\nmin_workers: 1\nmax_workers: 2\nworker_nodes: {InstanceType: p3.2xlarge}\n");

        assertThat(status("plan old.yaml src/pool.py", "Pool")).isEqualTo("infeasible");
        repository.berth("fix old.yaml src/pool.py --write");
        assertThat(repository.text("old.yaml")).contains("max_workers: 3");
    }

    @Test
    void aGcpMachineHasItsGpusOnceStartedButTheAutoscalerDoesNotKnowThem() {
        String file = """
                provider: {type: gcp}
                max_workers: 3
                head_node_type: head
                available_node_types:
                  head: {node_config: {machineType: n1-standard-2}}
                  gpu: {min_workers: %d, resources: {CPU: 4}, node_config: {machineType: n1-standard-4, guestAccelerators: [{acceleratorType: a/nvidia-tesla-t4, acceleratorCount: 1}]}}
                """;

        assertThat(status("plan " + repository.cli.file("three.yaml", file.formatted(3)) + " src/pool.py", "Pool"))
                .isEqualTo("placed");
        assertThat(repository
                        .berth("plan " + repository.cli.file("none.yaml", file.formatted(0)) + " src/pool.py")
                        .out())
                .contains("undeclared-label");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "num_workers=%d, " + GPU_WORKERS,
                "num_workers=%d, num_gpus=1, max_cpus=4",
                "min_worker=1, max_worker=%d, gpu=1"
            })
    void codeFlareGivesAClusterOfFixedSizeUnderTheNamesOfAnyRelease(String arguments) {
        String program = CODEFLARE
                + "TokenAuthentication(token='t', server='s').login()\nCluster(ClusterConfiguration(name='lab', "
                + arguments + ")).up()\n";

        repository.write("up.py", program.formatted(3));
        assertThat(repository.berth("plan up.py src/pool.py").status()).isZero();
        repository.write("up.py", program.formatted(2));
        assertThat(status("plan up.py src/pool.py", "Pool")).isEqualTo("infeasible");
    }

    @Test
    void aCodeFlareClusterOfUnknownSizeOrOneOfSeveralIsUnknown() {
        repository.write(
                "up.py",
                CODEFLARE + "Cluster(ClusterConfiguration('lab', num_workers=os.cpu_count(), " + GPU_WORKERS + "))\n");
        assertThat(status("plan up.py src/pool.py", "Pool")).isEqualTo("unknown");

        repository.write(
                "up.py",
                CODEFLARE
                        + "for name, size in [('a', 1), ('b', 3)]:\n    Cluster(ClusterConfiguration(name, num_workers=size, "
                        + GPU_WORKERS + "))\n");
        assertThat(status("plan up.py src/pool.py", "Pool")).isEqualTo("unknown");
        assertThat(status("plan up.py src/pool.py --cluster b", "Pool")).isEqualTo("placed");
    }

    @Test
    void codeFlareIsModelledBesideItsOwnSourceAndItsImageGivesTheRelease() {
        repository
                .write("codeflare_sdk/__init__.py", "")
                .write(
                        "up.py",
                        CODEFLARE + "Cluster(ClusterConfiguration('lab', image='example.invalid/ray:2.49.1-py312'))\n")
                .write(
                        "use.py",
                        "from codeflare_sdk import get_cluster\nget_cluster('lab').job_client.submit_job(entrypoint='python src/pool.py')\n");

        assertThat(repository.berth("show up.py").out()).contains("small-group-lab", "2.49");
        assertThat(status("plan use.py", "Pool")).isEqualTo("unknown");
        assertThat(status("plan use.py up.py", "Pool")).isEqualTo("infeasible");
    }

    @Test
    void aSubmittedJobIsFollowedWithItsRuntimeEnvironment() {
        repository
                .write("managed.py", CODEFLARE + """
                config = ManagedClusterConfig(num_workers=2, worker_accelerators={'nvidia.com/gpu': 1})
                RayJob('fit', 'python pool.py', cluster_config=config, runtime_env={'working_dir': './src/', 'env_vars': {'SIZE': '2'}}).submit()
                """)
                .write(
                        "client.py",
                        "import os\nfrom ray.job_submission import JobSubmissionClient\nJobSubmissionClient().submit_job(entrypoint='python src/pool.py')\n")
                .write("compute.yaml", WORKERS);

        assertThat(status("plan managed.py", "Pool")).isEqualTo("placed");
        assertThat(status("plan compute.yaml client.py", "Pool")).isEqualTo("infeasible");
        repository.replace("client.py", "'python src/pool.py'", "input()");
        assertThat(status("plan compute.yaml client.py", "client.py")).isEqualTo("unknown");
    }

    /** Writes a notebook as Jupyter does, with each line of a cell on a line of the file. */
    private void writeNotebook(String... cells) {
        repository.write(
                "run.ipynb",
                Stream.of(cells)
                        .map(cell -> cell.lines()
                                .map(line -> YamlWriter.quoted(line + "\n"))
                                .collect(joining(",\n", "{\"cell_type\": \"code\", \"source\": [\n", "]}")))
                        .collect(joining(
                                ",\n",
                                "{\"cells\": [{\"cell_type\": \"markdown\", \"source\": \"Not Python!\"},\n",
                                "]}")));
    }

    @Test
    void aNotebookIsAProgramWhoseFindingsPointAtItsOwnLines() {
        writeNotebook(
                "%%html\n<b>x</b>",
                "%pip install ray\n!oc login --token=<token>\n!pip install torch \\\n  numpy\nrest = (7\n% 2)\nprint?",
                CODEFLARE + "Cluster(ClusterConfiguration('lab', num_workers=2, " + GPU_WORKERS + "))",
                "%%time\nimport ray\n@ray.remote(num_gpus=rest + 1)\nclass Big:\n    pass\nbig = Big.remote()");
        int line = repository
                        .text("run.ipynb")
                        .lines()
                        .map(text -> text.contains("num_gpus"))
                        .toList()
                        .indexOf(true)
                + 1;

        assertThat(repository.berth("plan run.ipynb").out())
                .containsPattern("run.ipynb:" + line + ":\\d+: error too-big")
                .doesNotContain("unknown");
    }

    @Test
    void aNotebooksShellCommandsAreFollowedIntoTheFilesThatItWrites() {
        repository.write("compute.yaml", WORKERS);
        writeNotebook(
                "%%writefile made.py\n" + repository.text("src/pool.py"),
                "script = 'made.py'\n%env SIZE=2\n!ray job submit -- python {script}");
        assertThat(status("plan compute.yaml run.ipynb", "Pool")).isEqualTo("scale_up");

        writeNotebook("size = 5\n!SIZE=$size python src/pool.py");
        assertThat(status("plan compute.yaml run.ipynb", "Pool")).isEqualTo("infeasible");

        writeNotebook("script = input()\n!python {script}");
        assertThat(status("plan compute.yaml run.ipynb", "run.ipynb")).isEqualTo("unknown");
    }

    @Test
    void aMinimumOfResourcesThatTheFirstNodesDoNotReachIsNamed() {
        String config =
                "{head_node: {instance_type: m5.large}, worker_nodes: [{instance_type: g5.xlarge, min_nodes: 2}], min_resources: {GPU: %d}}";
        repository.write("compute.yaml", config.formatted(3));
        assertThat(repository.berth("plan compute.yaml").out()).contains("nodes of its own choice to reach 3 GPU");
        repository.write("compute.yaml", config.formatted(2));
        assertThat(repository.berth("plan compute.yaml").out()).doesNotContain("of its own choice");
    }
}
