package dev.berth.app.cli;

import static org.assertj.core.api.Assertions.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.app.Cli;
import dev.berth.app.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code berth init} pairs, and what the project that it writes then answers. */
class InitTest {
    static final String FIT = """
            import argparse, ray
            parser = argparse.ArgumentParser()
            parser.add_argument("--workers", type=int, default=1)
            @ray.remote(num_gpus=1)
            class Worker: pass
            workers = [Worker.remote() for _ in range(parser.parse_args().workers)]
            """;
    private static final String SERVED = """
            from ray import serve
            @serve.deployment(num_replicas=3, ray_actor_options={"num_gpus": 1})
            class Ranker: pass
            app = Ranker.bind()
            """;

    private Repository repository;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        repository = new Repository(folder);
        Files.createDirectory(folder.resolve(".git"));
    }

    private static String clusterSpec(int gpus) {
        return "{headGroupSpec: {template: {spec: {containers: [{resources: {limits: {cpu: 8, memory: 8Gi, nvidia.com/gpu: "
                + gpus + "}}}]}}}}";
    }

    static String cluster(String name, int gpus) {
        return "apiVersion: ray.io/v1\nkind: RayCluster\nmetadata: {name: " + name + "}\nspec: " + clusterSpec(gpus)
                + "\n";
    }

    private static String clusterMountingAScript(String name) {
        return cluster(name, 1)
                        .replace(
                                "spec: {containers",
                                "spec: {volumes: [{name: code, configMap: {name: code}}], containers")
                + "---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: code\ndata:\n  mounted.py: |\n"
                + FIT.indent(4);
    }

    private static String service(String name, String application) {
        return "apiVersion: ray.io/v1\nkind: RayService\nmetadata: {name: " + name + "}\nspec:\n  rayClusterConfig: "
                + clusterSpec(2) + "\n  serveConfigV2: |\n    applications:\n    - " + application + "\n";
    }

    private String init() {
        Cli.Run run = repository.berth("init .");
        assertThat(run.status()).as(run.all()).isZero();
        return run.out();
    }

    @Test
    void alternativesArePlannedOneAtATime() {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("a.py", FIT)
                .write("b.py", FIT)
                .write("model.py", "import ray\n@ray.remote\ndef f(): pass\n");
        assertThat(init())
                .contains("alternatives:", "python a.py", "python b.py")
                .doesNotContain("model.py");
        Cli.Run plan = repository.berth("plan .");
        assertThat(plan.status()).as(plan.all()).isZero();
        assertThat(plan.out()).contains("== cluster/a", "== cluster/b");
        assertThat(repository.berth("plan . --env cluster/b --json").json().path("workloads"))
                .hasSize(1);
    }

    @Test
    void aCommandIsReadFromItsMakefileForEachPlanAndRevision() {
        repository.write("cluster.yaml", cluster("lab", 2)).write("fit.py", FIT).write("tools/probe.py", FIT);
        repository.write(
                "Makefile", "N = 2\ntrain:\n\tray job submit --working-dir . -- python fit.py --workers $(N)\n");
        assertThat(init())
                .contains("{from: Makefile, name: train}", "tools/probe.py: Berth found no command that submits it");
        assertThat(repository.commit().berth("plan .").status()).isZero();

        repository.replace("Makefile", "N = 2", "N = 3");
        assertThat(repository
                        .berth("diff HEAD . --json")
                        .json()
                        .at("/workloads/0/after")
                        .asText())
                .isEqualTo("infeasible");

        repository.replace("Makefile", "train:", "fit:");
        assertThat(repository.berth("plan .").err())
                .contains("berth.yaml:", "`Makefile` has no command `train`. Its commands are `fit`.");
    }

    @Test
    void aScriptThatCreatesClustersGivesEachTheWorkThatFollowsIt() {
        repository
                .write("k8s/small.yaml", cluster("small", 1))
                .write("k8s/large.yaml", cluster("large", 8))
                .write("fit.py", FIT);
        repository.write("run.sh", """
                kubectl apply -f k8s/large.yaml
                ray job submit -- python fit.py --workers 8
                kubectl apply -f k8s/small.yaml
                ray job submit -- python fit.py
                """);
        assertThat(init()).containsSubsequence("large:", "--workers 8", "small:", "name: fit-2");
        assertThat(repository.berth("plan . --all-envs").status()).isZero();
    }

    @Test
    void workGoesToTheClusterThatIsNamedLikeIt() {
        repository
                .write("k8s/cpu.yaml", cluster("a", 0))
                .write("k8s/gpu.yaml", cluster("b", 1))
                .write("train_gpu.py", FIT);
        init();
        assertThat(repository.berth("plan . --all-envs").status()).isZero();
        assertThat(repository.berth("plan . --env gpu").out()).contains("Worker");
    }

    @Test
    void eachClusterOfAFileIsAnEnvironmentAndAPlanMentionsTheOthers() {
        String job =
                "apiVersion: ray.io/v1\nkind: RayJob\nmetadata: {name: fit}\nspec: {clusterSelector: {ray.io/cluster: two}, entrypoint: python fit.py}\n";
        repository
                .write("all.yaml", String.join("---\n", cluster("one", 1), cluster("two", 0), job))
                .write("fit.py", FIT);
        assertThat(repository.berth("plan all.yaml").err()).contains("The clusters are `one` and `two`", "--cluster");
        assertThat(repository.berth("plan all.yaml --cluster one").status()).isZero();
        assertThat(repository.berth("plan all.yaml --cluster three").err()).contains("No cluster is named `three`");

        assertThat(init()).contains("cluster: one", "cluster: two");
        Cli.Run first = repository.berth("plan .");
        assertThat(first.status()).isOne();
        assertThat(first.err()).contains("This result covers `two` alone", "`one`");
    }

    @Test
    void clustersOfOneNameArePickedByKindOrPosition() {
        repository.write(
                "all.yaml", String.join("---\n", cluster("a", 1), cluster("a", 2), service("a", "import_path: x:app")));
        assertThat(repository.berth("plan all.yaml").err()).contains("`#1`, `#2` and `RayService/a`");
        assertThat(repository.berth("show all.yaml --cluster #2").out()).contains("GPU: 2");
    }

    @Test
    void codeThatAnImageMovesIsFoundAndACopyOfTheServeConfigIsLeftOut() {
        repository
                .write("k8s/service.yaml", service("ranker", "import_path: ranker:app"))
                .write("images/serve/ranker.py", SERVED);
        repository.write("local.yaml", "applications:\n- import_path: ranker:app\n");
        assertThat(init()).contains("code: [images/serve]", "local.yaml: a service deploys the same applications");
        assertThat(repository
                        .berth("plan . --json")
                        .json()
                        .at("/workloads/0/status")
                        .asText())
                .isEqualTo("infeasible");
    }

    @Test
    void aRemoteWorkingDirIsNamedAsTheReasonWithoutItsToken() {
        repository.write(
                "service.yaml",
                service(
                        "ranker",
                        "{import_path: 'ranker:app', runtime_env: {working_dir: 'https://me:hush@example.com/a.zip?key=hush'}}"));
        repository.write(
                "job.yaml",
                "apiVersion: ray.io/v1\nkind: RayJob\nmetadata: {name: fit}\nspec:\n  entrypoint: python fit.py\n  runtimeEnvYAML: 'working_dir: s3://code/b.zip'\n  rayClusterSpec: "
                        + clusterSpec(1));
        init();
        Cli.Run plan = repository.berth("plan . --all-envs");
        assertThat(plan.status()).isEqualTo(4);
        assertThat(plan.out().replaceAll("\\s+", " "))
                .contains("`working_dir` is `https://example.com/a.zip`", "`working_dir` is `s3://code/b.zip`")
                .doesNotContain("hush");
    }

    @Test
    void theReleaseThatTheRepositoryPinsIsTakenWhereTheClusterNamesNone() {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("requirements.txt", "# ray==2.9.0\nxgboost-ray==0.1.19\nray[default,serve]==2.50.1\n");
        assertThat(init()).contains("ray_version: \"2.50\"");
        assertThat(repository.berth("show .").out()).contains("2.50.0");
        assertThat(repository.berth("show . --ray-version 2.55").out()).contains("2.55.0");
    }

    @Test
    void anOptionThatRayHasRemovedIsADoubtOnlyOnALaterRelease() {
        repository.write("service.yaml", service("ranker", "import_path: ranker:app"));
        repository.write("ranker.py", SERVED.replace("num_replicas=3", "route_prefix='/rank'"));
        assertThat(repository.berth("plan service.yaml --ray-version 2.9").status())
                .isZero();
        assertThat(repository.berth("plan service.yaml").out())
                .contains("recent releases of Ray refuse `route_prefix`")
                .contains("Whether `Ranker` is started depends on");
    }

    @Test
    void aLocalClusterThatIsOnlyAFallbackIsNoDoubt() {
        repository.write("cluster.yaml", cluster("lab", 1));
        repository.write(
                "fit.py",
                "import ray\ntry:\n    ray.init(address='auto')\nexcept ConnectionError:\n    import socket\n    if socket.gethostname():\n        ray.init(num_cpus=2)\n"
                        + FIT);
        assertThat(repository.berth("plan cluster.yaml fit.py").status()).isZero();
    }

    @Test
    void workBesideUnreadCodeIsNotCertain() {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("fit.py", "import secret_sauce\nsecret_sauce.go()\n" + FIT);
        assertThat(repository.berth("plan cluster.yaml fit.py").out())
                .contains("placed ?", "what else the program of fit.py does first is unknown");
    }

    @Test
    void anUnpackedArchiveIsSearchedUpToItsReadme(@TempDir Path withoutGit) {
        repository = new Repository(withoutGit);
        repository
                .write("jobs/cluster.yaml", cluster("lab", 1))
                .write("sizes.py", FIT)
                .write("jobs/fit.py", "import sizes\nsizes.go\n");
        assertThat(repository.berth("plan jobs/cluster.yaml jobs/fit.py").out()).doesNotContain(" placed ");
        repository.write("README.md", "").write("LICENSE", "");
        assertThat(repository.berth("plan jobs/cluster.yaml jobs/fit.py").out()).contains(" placed ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{components: [{template: %s}]}", "{resources: {GenericItems: [{generictemplate: %s}]}}"})
    void aClusterInsideAnAppWrapperIsPlanned(String spec) {
        String wrapped =
                "{apiVersion: ray.io/v1, kind: RayCluster, metadata: {name: lab}, spec: " + clusterSpec(1) + "}";
        repository
                .write(
                        "wrapper.yaml",
                        "apiVersion: workload.codeflare.dev/v1beta2\nkind: AppWrapper\nspec: "
                                + spec.formatted(wrapped))
                .write("fit.py", FIT);
        init();
        assertThat(repository.berth("plan .").out()).containsPattern("Worker +actor +placed");
    }

    @Test
    void aPlaceholderForMoreSetupCommandsDoesNotStopThePlan() {
        repository.write("fit.py", FIT).write("cluster.yaml", """
            cluster_name: lab
            provider: {type: aws, region: us-east-1}
            head_node_type: head
            available_node_types: {head: {resources: {CPU: 8, GPU: 8}}}
            setup_commands:
              - echo $HOME
              ${more_commands}
            ${role}_setup_commands: []
            idle_timeout_minutes: 5
            """);
        assertThat(repository.berth("plan cluster.yaml fit.py").out())
                .doesNotContain("launcher-refuses")
                .containsPattern("Worker +actor +placed");
    }

    @ParameterizedTest
    @CsvSource({
        "aws, monitoring: {}, has no key `monitoring`",
        "aws, initial_workers: 1, has no key `initial_workers`",
        "local, max_workers: 1, takes no `available_node_types`"
    })
    void aLauncherFileThatRayRefusesIsNoPass(String provider, String line, String reason) {
        repository.write("fit.py", FIT).write("cluster.yaml", """
            cluster_name: lab
            provider: {type: %s}
            head_node_type: head
            available_node_types: {head: {resources: {CPU: 8, GPU: 8}}}
            %s
            """.formatted(provider, line));
        Cli.Run plan = repository.berth("plan cluster.yaml fit.py");
        assertThat(plan.out()).contains("error launcher-refuses", reason, "placed ?");
        assertThat(plan.status()).isEqualTo(1);
    }

    @Test
    void aTpuCountedAsOneUnitIsNoBrokenSlice() {
        repository
                .write(
                        "fit.py",
                        "import ray\nfrom absl import app\n@ray.remote(resources={'TPU': 1})\ndef f(): pass\napp.run(lambda _: f.remote())\n")
                .write("cluster.yaml", """
            cluster_name: lab
            provider: {type: gcp}
            head_node_type: head
            available_node_types:
              head: {resources: {CPU: 2}}
              tpu: {min_workers: 1, resources: {CPU: 8, TPU: 1}, node_config: {acceleratorType: v2-8}}
            """);
        init();
        assertThat(repository.berth("plan .").out())
                .containsPattern("f +task +placed")
                .doesNotContain("broken", "topology-hosts");
    }

    @Test
    void aDocumentsInstallFindsTheOnlyValuesFileOfItsName() {
        repository
                .write("README.md", "```\nhelm install lab kuberay/ray-cluster -f values-lab.yaml\n```\n")
                .write("deploy/values-lab.yaml", "worker: {replicas: 2}\n");
        init();
        assertThat(repository.text("berth.yaml")).contains("as README.md:2 installs it", "deploy/values-lab.yaml");
    }

    @Test
    void kubeRaysChartIsFoundBeneathASubchart() {
        repository
                .write("app/Chart.yaml", "apiVersion: v2\nname: app\nversion: 1.0.0\n")
                .write(
                        "app/charts/backend/Chart.yaml",
                        "apiVersion: v2\nname: backend\nversion: 1.0.0\ndependencies:\n- name: ray-cluster\n  version: 1.2.2\n");
        // Helm, if it is installed, renders no cluster without a copy of the dependency. Either way the chart is named.
        assertThat(repository.berth("init .").all() + repository.texts().get("berth.yaml"))
                .containsAnyOf("chart: app}", "Left out app/Chart.yaml");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sh, -c, 'python api.py &'",
                "bash, -l, -c, 'python api.py'",
                "/app/api.py",
                "bash, start.sh",
                "python, -c, 'import api'"
            })
    void aProgramThatTheHeadStartsTakesItsResourcesFirst(String command) {
        String hook = "{lifecycle: {postStart: {exec: {command: [" + command + "]}}}, resources:";
        repository
                .write("cluster.yaml", cluster("lab", 1).replace("{resources:", hook))
                .write("api.py", FIT.replace("Worker", "Api"))
                .write("start.sh", "python api.py &\n")
                .write("fit.py", FIT);
        assertThat(repository.berth("plan cluster.yaml fit.py").out())
                .containsPattern("Api +actor +placed")
                .containsPattern("Worker +actor +waiting");
        repository.write(
                "live.yaml",
                "cluster: {taken: 2026-12-01T09:00:00Z, nodes: [{id: a, head: true, type: headgroup, resources: {CPU: 8, GPU: 1}}]}");
        assertThat(repository.berth("plan live.yaml cluster.yaml fit.py").all())
                .containsPattern("Worker +actor +placed")
                .doesNotContain("postStart");
    }

    @Test
    void aConfigOfASingleApplicationIsReadOnlyForAnOldRelease() {
        repository
                .write("cluster.yaml", cluster("lab", 8))
                .write("ranker.py", SERVED)
                .write("serve.yaml", "import_path: ranker:app\nhost: 0.0.0.0\nport: 8000\n");
        assertThat(repository
                        .berth("plan cluster.yaml serve.yaml --ray-version 2.6")
                        .all())
                .containsPattern("Ranker +serve_deployment +placed");
        assertThat(repository.berth("plan cluster.yaml serve.yaml").err()).contains("List it under `applications`");
    }

    @Test
    void aScriptThatConnectsUnderAConditionIsWork() {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("blank.py", "import ray\nif DEBUG:\n    pass\n" + "    \n".repeat(40))
                .write(
                        "fit.py",
                        "import ray\n# ray.init(num_cpus=2)\n@ray.remote\ndef f(): pass\ndef go(): f.remote()\nif True:\n    ray.init()\ngo()\n");
        init();
        assertThat(repository.text("berth.yaml")).contains("python fit.py");
    }

    @ParameterizedTest
    @CsvSource({"https://team.example.com/charts, false", "https://ray-project.github.io/kuberay-helm/, true"})
    void aFluxReleaseOfTheRepositorysOwnChartIsNotTakenForKubeRays(String address, boolean isKubeRays) {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("charts/quota/Chart.yaml", "apiVersion: v2\nname: ray-cluster\nversion: 1.0.6\n")
                .write("flux.yaml", """
                    apiVersion: helm.toolkit.fluxcd.io/v2
                    kind: HelmRelease
                    metadata: {name: quota}
                    spec: {chart: {spec: {chart: ray-cluster, version: "1.0.6", sourceRef: {kind: HelmRepository, name: own}}}}
                    ---
                    apiVersion: source.toolkit.fluxcd.io/v1
                    kind: HelmRepository
                    metadata: {name: own}
                    spec: {url: "%s"}
                    """.formatted(address));
        init();
        assertThat(repository.text("berth.yaml").contains("from: flux.yaml")).isEqualTo(isKubeRays);
    }

    @Test
    void aFileNameStaysTextInTheProject() {
        repository.write("cluster.yaml", cluster("lab", 1)).write("it's $(a) #1.py", FIT);
        init();
        assertThat(repository
                        .berth("plan . --json")
                        .json()
                        .at("/workloads/0/name")
                        .asText())
                .isEqualTo("Worker");
    }

    @Test
    void workInFieldsThatKubeRayHasRemovedIsUnknown() {
        repository.write(
                "service.yaml",
                "apiVersion: ray.io/v1alpha1\nkind: RayService\nspec:\n  serveConfig: {importPath: ranker.app, deployments: [{name: Ranker, numReplicas: 2, rayActorOptions: {numGpus: 1}}]}\n  rayClusterConfig: "
                        + clusterSpec(2));
        repository.write(
                "job.yaml",
                "apiVersion: ray.io/v1alpha1\nkind: RayJob\nspec:\n  entrypoint: python fit.py\n  runtimeEnv: e30=\n  rayClusterSpec: "
                        + clusterSpec(2));
        repository.write("fit.py", FIT);
        Cli.Run service = repository.berth("plan service.yaml");
        assertThat(service.out()).contains("`serveConfig` was removed in KubeRay 1.1");
        assertThat(service.status()).isEqualTo(4);
        repository.write("ranker.py", SERVED);
        assertThat(repository.berth("plan service.yaml").out())
                .containsPattern("Ranker +serve_deployment +placed \\? +2/2");
        Cli.Run job = repository.berth("plan job.yaml");
        assertThat(job.out()).contains("Write it as `runtimeEnvYAML`");
        assertThat(job.out()).containsPattern("Worker +actor +placed \\? +1/1");
    }

    @Test
    void aScriptThatOnlyPrintsItsUsageIsUnknown() {
        repository.write("cluster.yaml", cluster("lab", 1));
        repository.write("fit.py", "import sys\nif len(sys.argv) < 2:\n    sys.exit()\n" + FIT);
        Cli.Run plan = repository.berth("plan cluster.yaml fit.py");
        assertThat(plan.out()).contains("it exits here, and has started no work");
        assertThat(plan.status()).isEqualTo(4);
    }

    @Test
    void blanksAroundTheDotsOfAnImportChangeNothing() {
        repository.write("cluster.yaml", cluster("lab", 1));
        repository.write("jobs/__init__.py", "from. fit import workers\n");
        repository.write("jobs/fit.py", FIT);
        repository.write("main.py", "import jobs . fit\n");
        Cli.Run plan = repository.berth("plan cluster.yaml main.py");
        assertThat(plan.out()).contains("1 placed");
        assertThat(plan.status()).isZero();
    }

    @Test
    void theTrainerHasABundleOfItsOwnBeforeRay210() {
        repository.write(
                "cluster.yaml", "cluster: {nodes: [{id: a, resources: {CPU: 1}}, {id: b, resources: {CPU: 1}}]}");
        repository.write("fit.py", """
                from ray.train import ScalingConfig
                from ray.train.torch import TorchTrainer
                TorchTrainer(lambda: None, scaling_config=ScalingConfig(num_workers=1)).fit()
                """);
        assertThat(repository
                        .berth("plan cluster.yaml fit.py --ray-version 2.9")
                        .out())
                .contains("1 placed");
        assertThat(repository
                        .berth("plan cluster.yaml fit.py --ray-version 2.10")
                        .out())
                .contains("1 never");
    }

    @Test
    void filesThatDifferAfterADotAreNamedInFull() {
        repository.write("ray.small.yaml", cluster("lab", 1));
        repository.write("ray.large.yaml", cluster("lab", 8));
        assertThat(init()).contains("  ray.small:", "  ray.large:");
    }

    @Test
    void deploymentsAndTrainersThatRayOnceShippedAreReadOnTheirReleases() {
        repository.write("service.yaml", service("ranker", "import_path: graph:driver"));
        repository.write("graph.py", """
                from ray import serve
                from ray.serve.deployment_graph import InputNode
                from ray.serve.drivers import DAGDriver
                @serve.deployment(num_replicas=2)
                class Stand:
                    def price(self, fruit): pass
                with InputNode() as request:
                    price = Stand.bind().price.bind(request[0])
                driver = DAGDriver.options(num_replicas=3).bind(price)
                """);
        Cli.Run graph = repository.berth("plan service.yaml --ray-version 2.6");
        assertThat(graph.out())
                .containsPattern("Stand +serve_deployment +placed +2/2")
                .containsPattern("DAGDriver +serve_deployment +placed +3/3");
        assertThat(graph.status()).isZero();
        assertThat(repository.berth("plan service.yaml").out()).contains("refuse `DAGDriver`");

        repository.write("cluster.yaml", cluster("lab", 1));
        repository.write("fit.py", """
                from ray.air import ScalingConfig
                from ray.train.huggingface import TransformersTrainer
                TransformersTrainer(trainer_init_per_worker=print, scaling_config=ScalingConfig(num_workers=2, use_gpu=True)).fit()
                """);
        assertThat(repository
                        .berth("plan cluster.yaml fit.py --ray-version 2.6")
                        .out())
                .contains("1 never");
    }

    @Test
    void aScriptInsideAPackageWithoutInitFilesFindsItsModules() {
        repository.write("cluster.yaml", cluster("lab", 1));
        repository.write("backend/app/jobs/fit.py", FIT);
        repository.write("backend/app/scripts/run.py", "if __name__ == '__main__':\n    import app.jobs.fit\n");
        assertThat(init()).contains("code: [backend]");
        assertThat(repository.berth("plan .").status()).isZero();
    }

    @Test
    void aLauncherFileWithoutAProviderIsNotTakenForAScenario() {
        repository.write(
                "cluster.yaml",
                "cluster_name: lab\nauth: {ssh_user: ubuntu}\nhead_node: {InstanceType: m5.large}\nworker_nodes: {InstanceType: m5.large}\n");
        assertThat(repository.berth("plan cluster.yaml").err())
                .contains("`provider` is missing")
                .doesNotContain("Unknown key");
    }

    @Test
    void workThatOnlyAWebServersRoutesStartIsFound() {
        repository.write("cluster.yaml", cluster("lab", 1));
        repository.write("app.py", """
                import fastapi, ray
                app = fastapi.FastAPI()
                @ray.remote
                def answer(): pass
                @app.get("/")
                def route():
                    return ray.get(answer.remote())
                """);
        Cli.Run plan = repository.berth("plan cluster.yaml app.py");
        assertThat(plan.out()).contains("answer").doesNotContain("found no work");
        assertThat(plan.status()).isZero();
    }

    @Test
    void aPinOfRayBeforeItsFirstMajorReleaseIsPlanned() {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("requirements.txt", "ray==0.8.7\n")
                .write("fit.py", FIT);
        assertThat(init()).contains("ray_version: \"0.8\"");
        assertThat(repository.berth("plan .").status()).isZero();
    }

    @Test
    void aServeBuilderThatAJobRunsIsPaired() {
        repository
                .write("cluster.yaml", cluster("lab", 3))
                .write("ranker.py", SERVED.replace("app = ", "def build(args): return "))
                .write("README.md", "```sh\nray job submit --working-dir . -- serve run ranker:build size=2\n```\n");
        assertThat(init()).contains("serve run ranker:build size=2");
        assertThat(repository.berth("plan .").out()).containsPattern("Ranker +serve_deployment +placed +3/3");
    }

    @Test
    void aCopyOfAModelledLibraryInAnyFolderMakesItsModelAGuess() {
        repository
                .write("cluster.yaml", cluster("lab", 8))
                .write("run.sh", "python -m verl.trainer.main_ppo trainer.n_gpus_per_node=1\n")
                .write("job.yaml", "workloads: [{name: job, kind: job, entrypoint: bash run.sh}]\n");
        assertThat(repository.berth("plan cluster.yaml job.yaml").out()).doesNotContain("its own copy");
        repository.write("third_party/verl/verl/trainer/main_ppo.py", "");
        assertThat(repository.berth("plan cluster.yaml job.yaml").out()).contains("its own copy");
    }

    @Test
    void bracesInAnEntrypointsInlinePythonAreNoPlaceholders() {
        repository.write(
                "job.yaml",
                "apiVersion: ray.io/v1\nkind: RayJob\nspec:\n  entrypoint: |\n    python -c \"\n    import ray\n    @ray.remote\n    def step(i): return f'step {i}'\n    ray.get(step.remote(1))\n    \"\n  rayClusterSpec: "
                        + clusterSpec(0));
        Cli.Run plan = repository.berth("plan job.yaml");
        assertThat(plan.out()).containsPattern("step +task +placed +1/1").doesNotContain("placeholder");
    }

    @Test
    void aClusterThatKueueAdmitsIsNotTakenToStaySuspended() {
        String suspended = cluster("lab", 1).replace("spec: {head", "spec: {suspend: true, head");
        repository.write("fit.py", FIT).write("cluster.yaml", suspended);
        assertThat(repository.berth("plan cluster.yaml fit.py").out()).contains("error suspended");
        repository.write(
                "cluster.yaml",
                suspended.replace("{name: lab}", "{name: lab, labels: {kueue.x-k8s.io/queue-name: team}}"));
        assertThat(repository.berth("plan cluster.yaml fit.py").out())
                .doesNotContain("suspended")
                .contains("must be admitted by Kueue");
    }

    @Test
    void commentedOutLinesDoNotDecideHowAProgramIsRun() {
        repository
                .write("cluster.yaml", cluster("lab", 3))
                .write("ranker.py", SERVED + "# serve.run(app)\n")
                .write("fit.py", FIT + "ray.init(\n    # address='auto',\n    address='local',\n)\n");
        assertThat(init()).contains("serve run ranker:app", "fit.py: it starts its own local Ray");
    }

    private void writeClusterModule(String resourceArguments, String gpus) {
        repository
                .write(
                        "modules/ray/cluster.yaml",
                        cluster("${name}", 1)
                                .replace("gpu: 1", "gpu: \"${gpus}\"")
                                .replace("{name: ${name}}", "{name: \"${name}\"}"))
                .write(
                        "modules/ray/variables.tf",
                        "variable \"gpus\" {}\nvariable \"template\" { default = \"cluster.yaml\" }\n")
                .write(
                        "modules/ray/main.tf",
                        "resource \"kubectl_manifest\" \"ray\" {\n" + resourceArguments
                                + "  yaml_body = templatefile(\"${path.module}/${var.template}\", { name = \"lab-${"
                                + gpus + "}\", gpus = " + gpus + " })\n}\n")
                .write("fit.py", FIT.replace("num_gpus=1", "num_gpus=2"));
    }

    @Test
    void eachCallOfAModuleThatFillsATemplateIsAnEnvironment() {
        writeClusterModule("", "var.gpus");
        repository
                .write("dev/ray.tf", "module \"ray\" {\n  source = \"../modules/ray\"\n  gpus = 1\n}\n")
                .write("prod/ray.tf", "module \"ray\" {\n  source = \"../modules/ray\"\n  gpus = 4\n}\n");
        assertThat(init()).contains("dev/ray.tf", "prod/ray.tf").doesNotContain("cluster.yaml");
        assertThat(repository.berth("plan . --env=dev").out()).containsPattern("Worker +actor +never");
        assertThat(repository.berth("plan . --env=prod").out()).containsPattern("Worker +actor +placed");
    }

    @Test
    void aVariableFileGivesTheClustersOfItsOwnRootModuleOnly() {
        writeClusterModule("  for_each = { for size in var.gpus : size => size }\n", "each.value");
        repository
                .write(
                        "infra/main.tf",
                        "variable \"gpus\" {}\nmodule \"ray\" {\n  source = \"../modules/ray\"\n  gpus = var.gpus\n}\n")
                .write("infra/envs/prod.tfvars", "gpus = [1, 4]\n")
                .write("other/main.tf", "variable \"gpus\" {}\n")
                .write("other/big.tfvars", "gpus = [64]\n");
        assertThat(init()).contains("infra/envs/prod.tfvars").doesNotContain("big.tfvars");
        assertThat(repository.berth("plan . --env lab-1").out()).containsPattern("Worker +actor +never");
        assertThat(repository.berth("plan . --env lab-4").out()).containsPattern("Worker +actor +placed");
    }

    @Test
    void aHelmTemplateOutsideOfAChartIsLeftOut() {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("old/cluster.yaml", cluster("\"{{ .Values.name }}\"", 1));
        assertThat(init()).contains("old/cluster.yaml: it is a Helm template");
        assertThat(repository.berth("plan . --all-envs").status()).isZero();
    }

    @Test
    void thePinOfAFartherFolderDoesNotStandInForAnImageWithoutOne() {
        repository
                .write("serve/cluster.yaml", cluster("lab", 1))
                .write("serve/Dockerfile", "FROM vllm/vllm-openai\n")
                .write("train/Dockerfile", "FROM rayproject/ray:2.49.1\n");
        assertThat(init()).doesNotContain("ray_version");
    }

    @Test
    void aScriptWithoutRayThatRunsInSomeOtherPodIsNoWork() {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("migrate.py", "import alembic\n")
                .write("deploy.sh", "kubectl exec db-0 -- python migrate.py\n");
        assertThat(init()).doesNotContain("migrate");
    }

    @Test
    void aScriptThatConnectsDeepInATopLevelBlockIsFound() {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write(
                        "draw.py",
                        "import ray\ndef tile(): pass\nif True:\n" + "    print()\n".repeat(40)
                                + "    ray.init(num_cpus=args.cpus)\n    ray.remote(tile).remote()\n");
        assertThat(init()).contains("python draw.py");
    }

    @Test
    void aProjectThatIsInstalledIsCodeForTheScriptsThatImportIt() {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("lib/pyproject.toml", "[project]\nname = 'fitting'\n")
                .write("lib/src/fitting.py", FIT)
                .write("jobs/run.py", "import ray\nray.init()\nimport fitting\n");
        assertThat(init()).contains("lib/src");
        assertThat(repository.berth("plan .").out())
                .containsPattern("Worker +actor +placed")
                .doesNotContain("unknown");
    }

    @Test
    void aModelServerIsWorkForAClusterOnlyIfItNamesRay() {
        String server = "python -m vllm.entrypoints.openai.api_server --model m";
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("alone.sh", server + "\n")
                .write("spread.sh", server + " --distributed-executor-backend ray\n");
        assertThat(init()).contains("spread.sh").doesNotContain("alone.sh");
    }

    @Test
    void aModuleWithHyphensThatAServiceImportsIsNotLeftOut() {
        repository
                .write("service.yaml", service("rank", "{name: rank, import_path: 'rank-v2:app'}"))
                .write("rank-v2.py", SERVED);
        assertThat(init()).doesNotContain("Left out");
    }

    @Test
    void aPublishedChartIsRenderedFromItsSourceAndItsReleasesWithoutRayAreLeftOut() {
        Repository.needs("helm");
        repository
                .write(
                        "helm/Chart.yaml",
                        "apiVersion: v2\nname: stack\nversion: 1.0.0\ndependencies: [{name: redis, version: 1.0.0, repository: 'http://127.0.0.1:1'}]\n")
                .write("helm/templates/ray.yaml", "{{- if .Values.ray }}\n" + cluster("lab", 1) + "{{- end }}\n")
                .write("with.yaml", "ray: true\n")
                .write("without.yaml", "ray: false\n")
                .write(
                        "install.sh",
                        "helm install a ours/stack -f with.yaml\nhelm install b ours/stack -f without.yaml\n");
        assertThat(init()).contains("values: [with.yaml]", "without.yaml: it renders no Ray cluster");
        assertThat(repository.berth("plan . --all-envs").status()).isZero();
    }

    @Test
    void aScriptThatSeveralFilesCouldBeIsNotSaidToBeMissing() {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("a/src/fit.py", FIT)
                .write("b/src/fit.py", FIT)
                .write("submit.sh", "ray job submit -- python fit.py\n");
        assertThat(init()).contains("`fit.py`, which could be any of 2 files");
    }

    @Test
    void anOverlayThatOnlyInstallsKubeRaysDefinitionsIsNoCluster() {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write(
                        "operator/crd.yaml",
                        "kind: CustomResourceDefinition\nspec:\n  openAPIV3Schema:\n    headGroupSpec: {}\n")
                .write(
                        "operator/kustomization.yaml",
                        "resources: [crd.yaml, 'https://example.invalid/gateway.yaml']\npatches: []\n");
        assertThat(init()).doesNotContain("operator");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "up.sh | helm install kuberay-operator kuberay/kuberay-operator --version 1.1.1; helm install c kuberay/x --version 9.9.9",
                "addons.tf | kuberay_operator_helm_config = { version = \"1.1.1\" }",
                "values.yaml | {image: {repository: quay.io/kuberay/operator, tag: v1.1.1}}"
            })
    void whatOnlyALaterOperatorRejectsIsNoErrorUnderTheOneThatIsInstalled(String file, String pin) {
        repository.write("cluster.yaml", cluster("lab.v2", 1)).write(file, pin + "\n");
        assertThat(repository.berth("plan cluster.yaml").out()).contains("error operator-rejects");
        assertThat(repository.berth("plan cluster.yaml --kuberay-version 1.3").status())
                .isZero();
        assertThat(init()).contains("kuberay_version: \"1.1.1\"");
        assertThat(repository.berth("plan .").out()).doesNotContain("operator-rejects");
    }

    @Test
    void aClusterThatIsATerraformObjectIsFound() {
        repository.write("main.tf", """
   resource "kubernetes_manifest" "ray" {
     manifest = {
       apiVersion = "ray.io/v1"
       kind       = "RayCluster"
       metadata   = { name = "lab" }
       spec = { headGroupSpec = { template = { spec = { containers = [{ resources = { limits = { cpu = 2, "nvidia.com/gpu" = 1 } } }] } } } }
     }
   }
   """).write("fit.py", FIT);
        init();
        assertThat(repository.berth("plan .").out()).containsPattern("Worker +actor +placed");
    }

    @Test
    void workThatAsksForGpusIsNotGuessedOntoAClusterWithout() {
        repository
                .write("one.yaml", cluster("one", 0))
                .write("two.yaml", cluster("two", 1))
                .write("fit.py", FIT);
        assertThat(init()).containsOnlyOnce("python fit.py");
        assertThat(repository.berth("plan . --all-envs").status()).isZero();
    }

    @Test
    void aCommandOfTheProjectInAOneLineFenceIsWork() {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("pyproject.toml", "[project.scripts]\nfit = 'tool:main'\n")
                .write("tool.py", FIT + "def main(): pass\n")
                .write("README.md", "Run\n```ray job submit --working-dir . -- fit```\nand wait.\n");
        assertThat(init()).contains("README.md:2 submits it");
        assertThat(repository.berth("plan .").out()).containsPattern("Worker +actor +placed");
    }

    @Test
    void sedInALoopOverFilesFillsATemplate() {
        repository
                .write("cluster.yaml", cluster("lab", 1).replace("gpu: 1", "gpu: $GPUS"))
                .write("fit.py", FIT)
                .write(
                        "up.sh",
                        "GPUS=1\nfor file in $(ls *.yaml); do\n  sed -i -e \"s|\\$GPUS|$GPUS|g\" \"$file\"\ndone\n");
        assertThat(init()).contains("variables_from: [up.sh]");
        assertThat(repository.berth("plan .").out()).containsPattern("Worker +actor +placed");
    }

    @Test
    void theQueueThatAClusterIsSubmittedToIsReadWithIt() {
        String kueue = "apiVersion: kueue.x-k8s.io/v1beta1\nkind: ";
        repository
                .write(
                        "cluster.yaml",
                        cluster("lab", 1)
                                .replace("{name: lab}", "{name: lab, labels: {kueue.x-k8s.io/queue-name: team}}"))
                .write("fit.py", FIT)
                .write("kueue/local.yaml", kueue + "LocalQueue\nmetadata: {name: team}\nspec: {clusterQueue: all}\n")
                .write("kueue/quota.yaml", kueue + "ResourceFlavor\nmetadata: {name: any}\n---\n" + kueue + """
   ClusterQueue
   metadata: {name: all}
   spec:
     namespaceSelector: {}
     resourceGroups:
       - coveredResources: [cpu, memory, nvidia.com/gpu]
         flavors:
           - {name: any, resources: [{name: cpu, nominalQuota: 16}, {name: memory, nominalQuota: 16Gi}, {name: nvidia.com/gpu, nominalQuota: 2}]}
   """);
        init();
        assertThat(repository.berth("plan .").out())
                .contains("nvidia.com/gpu: 1 of 2")
                .containsPattern("Worker +actor +placed");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "helm install kuberay-operator kuberay/kuberay-operator\nhelm pull jetstack/cert-manager --version v1.2.0\n",
                "# helm install o kuberay/kuberay-operator --version 1.0.0\nhelm install o kuberay/kuberay-operator --version $(cat v)\n",
                "helm install o kuberay/kuberay-operator --version 1.0.0\nhelm install o kuberay/kuberay-operator --version 1.4.0\n"
            })
    void anOperatorThatIsNotPinnedEverywhereGivesNoVersion(String script) {
        repository.write("cluster.yaml", cluster("lab", 1)).write("up.sh", script);
        assertThat(init()).doesNotContain("kuberay_version");
    }

    @Test
    void aVariableFileThatRepeatsTheDefaultsIsAnEnvironmentToo() {
        writeClusterModule("", "var.gpus");
        repository
                .write("modules/ray/terraform.tfvars", "gpus = 1\n")
                .write("modules/ray/dev.tfvars", "gpus = 1\n")
                .write("modules/ray/prod.tfvars", "gpus = 4\n");
        assertThat(init()).contains("dev.tfvars", "prod.tfvars");
    }

    @Test
    void anOverlayIsKeptThoughItsClusterSharesAFileWithADefinition() {
        repository
                .write(
                        "base/all.yaml",
                        "kind: CustomResourceDefinition\nspec:\n  openAPIV3Schema: {}\n---\n" + cluster("lab", 1))
                .write("base/kustomization.yaml", "resources: [all.yaml]\n")
                .write("prod/kustomization.yaml", "resources: [../base]\npatches: []\n");
        assertThat(init()).contains("kustomize: prod");
    }

    @Test
    void rivalQuotasAreNotMerged() {
        String kueue = "apiVersion: kueue.x-k8s.io/v1beta1\nkind: ";
        repository
                .write(
                        "cluster.yaml",
                        cluster("lab", 1)
                                .replace("{name: lab}", "{name: lab, labels: {kueue.x-k8s.io/queue-name: team}}"))
                .write("kueue/local.yaml", kueue + "LocalQueue\nmetadata: {name: team}\nspec: {clusterQueue: all}\n")
                .write("kueue/dev.yaml", kueue + "ClusterQueue\nmetadata: {name: all}\n")
                .write("kueue/prod.yaml", kueue + "ClusterQueue\nmetadata: {name: all}\n");
        assertThat(init()).doesNotContain("kueue/");
    }

    @Test
    void aScriptThatAnIdleClusterMountsIsItsWork() {
        String mounts = "{volumeMounts: [{name: code, mountPath: /home/ray/samples}], resources:";
        repository.write(
                "cluster.yaml",
                cluster("lab", 1)
                                .replace("{resources:", mounts)
                                .replace(
                                        "{containers:",
                                        "{volumes: [{name: code, configMap: {name: code}}], containers:")
                        + "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: code}\ndata:\n  util.py: |\n    SIZE = 1\n  fit.py: |\n"
                        + FIT.indent(4));
        assertThat(init()).contains("python fit.py").doesNotContain("util.py");
        assertThat(repository.berth("plan .").out()).containsPattern("Worker +actor +placed");
    }

    @Test
    void theValuesOfAnotherKindOfChartAreNoRayCluster() {
        repository
                .write("ray/Chart.yaml", "apiVersion: v2\nname: ray\nversion: 1.0.0\n")
                .write("ray/values.yaml", "head: {}\nworker: {}\nservice: {}\n")
                .write("ray/templates/ray.yaml", cluster("lab", 1))
                .write("envs/prod-values.yaml", "worker: {}\n")
                .write("dynamo/values.yaml", "dynamo:\n  worker: {}\nnetwork: {}\nservice: {}\n");
        assertThat(init()).contains("envs/prod-values.yaml").doesNotContain("dynamo");
    }

    @Test
    void aManifestThatIsMistakenForValuesIsReadAsAManifest() {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("up.sh", "helm install lab kuberay/ray-cluster -f cluster.yaml\n");
        assertThat(init()).contains("files: [cluster.yaml]", "up.sh:1: it gives Helm a KubeRay manifest as values");
    }

    @Test
    void aSourcedFileOfDefaultsFillsATemplate() {
        repository
                .write("cluster.yaml", cluster("lab", 1).replace("gpu: 1", "gpu: $GPUS"))
                .write("fit.py", FIT)
                .write("env.example", "export GPUS=\"${GPUS:-1}\"\n")
                .write("up.sh", "source ./env.example\nenvsubst < cluster.yaml | kubectl apply -f -\n");
        init();
        assertThat(repository.berth("plan .").out()).containsPattern("Worker +actor +placed");
    }

    @Test
    void aScriptBesideARayServiceGoesToTheClusterThatTakesAnyWork() {
        repository
                .write("clusters/lab.yaml", cluster("lab", 1))
                .write("apps/ranker.yaml", service("ranker", "import_path: ranker:app"))
                .write("apps/ranker.py", SERVED)
                .write("apps/fit.py", FIT);
        assertThat(init()).contains("python apps/fit.py").doesNotContain("Left out");
    }

    @Test
    void aScriptThatOnlyCallsNamedActorsIsLeftOut() {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("fit.py", FIT)
                .write("ask.py", "import ray\nray.get(ray.get_actor('worker').step.remote())\n");
        assertThat(init()).contains("python fit.py", "ask.py: it only calls actors that another program starts");
    }

    @Test
    void aScriptFoundInAnotherFolderThanItsCommandSaysIsAGuess() {
        repository
                .write("vms/cluster.yaml", cluster("lab", 1))
                .write("gke/fit.py", FIT)
                .write("vms/README.md", "```\nray job submit --working-dir . -- python fit.py\n```\n");
        assertThat(init()).contains("a guess: vms/README.md:2 submits a file of this name, from another folder");
    }

    @Test
    void aScriptOfTheSameNameBesideAnotherClusterIsNotTakenForTheMissingOne() {
        repository
                .write("vms/cluster.yaml", cluster("lab", 1))
                .write("gke/cluster.yaml", cluster("big", 8))
                .write("gke/fit.py", FIT)
                .write("vms/README.md", "```\nray job submit --working-dir . -- python fit.py\n```\n");
        assertThat(init())
                .contains(
                        "vms/README.md:2: its script is not where it says, and `gke/fit.py` lies with another cluster")
                .doesNotContain("submits a file of this name");
    }

    @Test
    void aScriptThatReadsAFileAboveItsFolderIsRunFromThatFolder() {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("settings/fit.json", "{\"workers\": 3}")
                .write("src/fit.py", """
                        import json, ray
                        @ray.remote(num_cpus=0)
                        class Worker: pass
                        ray.init()
                        workers = [Worker.remote() for _ in range(json.load(open('../settings/fit.json'))['workers'])]
                        """);
        assertThat(init()).contains("cd src && python fit.py");
        assertThat(repository.berth("plan .").out()).contains("3/3");
    }

    @Test
    void aSubmissionToAMissingLauncherFileGoesOnlyToItsTemplate() {
        repository
                .write("lab.example.yaml", cluster("lab", 1))
                .write("fit.py", FIT)
                .write(
                        "README.md",
                        "```\nray submit lab.yaml fit.py\nray submit infra/planned.yaml fit.py --all\n```\n");
        assertThat(init())
                .contains("README.md:2 submits it")
                .contains("README.md:3: it submits to `infra/planned.yaml`, which is not in the repository");
    }

    @Test
    void aListOfFilesInADocumentHoldsNoCommands() {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("tasks.py", "import ray\n@ray.remote\ndef f(): pass\ndef start(): f.remote()\n")
                .write("fit.py", FIT)
                .write("NOTES.md", "```\ntasks.py  # new\n./fit.py --fast\n```\n");
        assertThat(init()).contains("./fit.py --fast").doesNotContain("NOTES.md:2");
    }

    @Test
    void aScratchFileThatIsTheOnlyWorkIsPlanned() {
        repository.write("cluster.yaml", cluster("lab", 1)).write("test2.py", FIT);
        assertThat(init()).contains("python test2.py");
    }

    @Test
    void scratchFilesAreLeftOutBesideOtherWork() {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("test2.py", FIT)
                .write("fit.py", FIT)
                .write("old/fit.py", FIT);
        assertThat(init())
                .contains("python fit.py")
                .contains("test2.py: Berth found no command that submits it, and it is named like a scratch file")
                .contains("old/fit.py: Berth found no command that submits it, and it is named like a scratch file");
    }

    @Test
    void aScriptNamedLikeATestIsWorkIfItConnectsAndHasNoTests() {
        String load =
                "import ray\nray.init('ray://127.0.0.1:10001')\n@ray.remote\ndef f(): pass\nray.get(f.remote())\n";
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("autoscaler_test.py", load)
                .write("fit_test.py", "import pytest\n" + load)
                .write("other_fit_test.py", load + "def test_f(): pass\n");
        assertThat(init()).contains("python autoscaler_test.py").doesNotContain("fit_test");
    }

    @Test
    void aRayClientInAnotherFolderGoesToTheNearestCluster() {
        repository
                .write("ray/cluster.yaml", cluster("lab", 1))
                .write("ray/fit.py", FIT)
                .write("etl/load.py", FIT + "ray.init('ray://127.0.0.1:10001')\n");
        assertThat(init()).contains("python etl/load.py").doesNotContain("Left out");
    }

    @Test
    void anApplicationOfARayServiceAlsoRunsWhereACommandSendsIt() {
        repository
                .write("lab.yaml", cluster("lab", 1))
                .write("ranker.yaml", service("ranker", "import_path: ranker:app"))
                .write("ranker.py", SERVED)
                .write("README.md", "```\nserve run --address ray://127.0.0.1:10001 ranker:app\n```\n");
        assertThat(init()).contains("serve run ranker:app");
    }

    @Test
    void aServeConfigWithAnotherApplicationOfTheModuleIsNoCopyOfTheService() {
        repository
                .write("ranker.yaml", service("ranker", "import_path: ranker:app"))
                .write("ranker.py", SERVED)
                .write("serve.yaml", "applications:\n  - name: large\n    import_path: ranker:large\n");
        assertThat(init()).contains("serve.yaml").doesNotContain("deploys the same applications");
    }

    @Test
    void aSlurmClusterIsNamedBesideAnotherCluster() {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("job.sbatch", "#!/bin/bash\n#SBATCH --nodes=2\nray start --head\n");
        assertThat(init()).contains("job.sbatch: it runs `ray start --head` directly");
    }

    @Test
    void aScratchFileThatServesTheApplicationOfARayServiceGoesToNoOtherCluster() {
        repository
                .write("lab.yaml", cluster("lab", 1))
                .write("ranker.yaml", service("ranker", "import_path: ranker:app"))
                .write("ranker.py", SERVED)
                .write("test.py", "from ray import serve\nfrom ranker import app\nserve.run(app)\n");
        assertThat(init())
                .contains("test.py: Berth found no command that submits it")
                .doesNotContain("python test.py");
    }

    @Test
    void aScriptThatStopsRayBeforeItServesUsesNoCluster() {
        repository
                .write("lab.yaml", cluster("lab", 1))
                .write("ranker.py", SERVED)
                .write("local.sh", "ray stop --force || true\nserve run ranker:app\n");
        assertThat(init())
                .contains("local.sh:2: its script stops Ray")
                .doesNotContain("from: local.sh", "serve run ranker");
    }

    @Test
    void aDeploymentThatConnectsToAHeadIsNamed() {
        repository.write("lab.yaml", cluster("lab", 1)).write("api.yaml", """
                kind: Deployment
                spec:
                  template:
                    spec:
                      containers:
                        - image: api
                          env:
                            - name: RAY_ADDRESS
                              value: "ray://lab-head-svc:10001"
                """);
        assertThat(init()).contains("api.yaml: its pods connect to a Ray head");
    }

    @Test
    void aRefusalOfTrainV2IsCertainOnlyIfTheReleaseIsKnown() {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("fit.py", "import ray.train\nray.train.CheckpointConfig(checkpoint_frequency=1)\n");
        Cli.Run assumed = repository.berth("plan cluster.yaml fit.py");
        assertThat(assumed.status()).as(assumed.all()).isEqualTo(4);
        assertThat(assumed.out()).contains("the cluster's files name no release");
        assertThat(repository
                        .berth("plan cluster.yaml fit.py --ray-version=2.54")
                        .err())
                .contains("Train v2 refuses");
        assertThat(repository
                        .berth("plan cluster.yaml fit.py --ray-version=2.44 --set-env=RAY_TRAIN_V2_ENABLED=1")
                        .out())
                .contains("does not know the Train v2 of Ray 2.44");
    }

    @Test
    void aContainerfilePinsTheRelease() {
        repository.write("cluster.yaml", cluster("lab", 1)).write("Containerfile", "FROM rayproject/ray:2.49.1\n");
        assertThat(init()).contains("ray_version: \"2.49\"");
    }

    @Test
    void aPlainPythonCommandSaysNothingOfTheCluster() {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("fit.py", FIT)
                .write("Makefile", "smoke:\n\tpython fit.py\n");
        assertThat(init()).contains("a guess at the cluster; line 2: python fit.py");
    }

    @Test
    void aClusterOfTheOperatorOfRay1IsNamedAsSuch() {
        repository
                .write("fit.py", FIT)
                .write(
                        "cluster.yaml",
                        "apiVersion: cluster.ray.io/v1\nkind: RayCluster\nspec:\n  headPodType: head\n  headStartRayCommands: [ray start --head]\n");
        assertThat(init()).contains("cluster.yaml: its RayCluster is for the operator of Ray 1");
    }

    @Test
    void aKeyOfAnEarlyLauncherIsRefusedOnlyForALaterRelease() {
        repository.write("cluster.yaml", "initial_workers: 1\nprovider: {type: aws}\nauth:\n  ssh_user: ubuntu\n");
        assertThat(repository.berth("plan cluster.yaml").out())
                .contains("Early releases took it. This plan is for Ray 2.54");
        repository.write("Pipfile", "[packages]\nray = \"==0.8.7\"\n");
        assertThat(init()).contains("ray_version: \"0.8\"");
        assertThat(repository.berth("plan .").all()).doesNotContain("refuses");
    }

    @Test
    void aClusterInTerraformsLocalsIsReadFromTheFileThatAppliesIt() {
        repository
                .write("infra/locals.tf", """
   locals {
     lab = {
       apiVersion = "ray.io/v1"
       kind = "RayCluster"
       metadata = { name = "lab" }
       spec = { headGroupSpec = { template = { spec = { containers = [{ resources = { limits = { cpu = 8, memory = "8Gi" } } }] } } } }
     }
   }
   """)
                .write(
                        "infra/ray.tf",
                        "resource \"kubectl_manifest\" \"lab\" {\n  yaml_body = yamlencode(local.lab)\n}\n");
        assertThat(init()).contains("files: [infra/ray.tf]").doesNotContain("locals.tf");
        assertThat(repository.berth("plan .").out()).contains("1 running node");
    }

    @Test
    void workThatNoProgramStartsIsNamedBesideAClusterWithoutWork() {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("pipeline.py", "def component():\n    from ray import serve\n    serve.run(build())\n");
        assertThat(init()).contains("pipeline.py: it has work for Ray, but Berth found no program that starts it");
    }

    @Test
    void ofModulesWithOneNameTheOneThatDefinesTheApplicationIsTaken() {
        repository
                .write("k8s/rank.yaml", service("rank", "{name: a, import_path: 'main:app'}"))
                .write("rank/main.py", SERVED)
                .write("other/main.py", SERVED.replace("app =", "other =").replace("Ranker", "Other"));
        init();
        assertThat(repository.berth("plan .").out()).contains("Ranker").doesNotContain("was not found");
    }

    @Test
    void anApplicationThatRunsItselfOnImportIsUnknownAndCountedOnce() {
        repository
                .write("rank.yaml", service("rank", "{name: a, import_path: 'main:app'}"))
                .write("main.py", SERVED.replace("=3", "=2") + "serve.run(app)\n");
        Cli.Run plan = repository.berth("plan rank.yaml --json");
        assertThat(plan.status()).as(plan.all()).isEqualTo(4);
        assertThat(plan.json().path("workloads")).hasSize(1);
        assertThat(plan.out()).contains("importing it calls `serve.run`");
    }

    @Test
    void placeholdersComeFromAScriptOfExportsAndLastFromASampleEnvFile() {
        repository
                .write("lab.yaml", cluster("lab", 7).replace("7", "${CARDS}"))
                .write("fit.py", FIT)
                .write(".env.example", "CARDS=1\n");
        assertThat(init()).contains("variables_from: [\".env.example\"]");
        assertThat(repository.berth("plan .").status()).isZero();

        assertThat(repository.root.resolve("berth.yaml").toFile().delete()).isTrue();
        repository
                .write("lab-setup.sh", "#!/bin/sh\nexport CARDS=\"0\"\n")
                .write("big-setup.sh", "export CARDS=8\n")
                .write("lab-more.sh", "export CPUS=2 CARDS=4\nexport CARDS=1\n");
        assertThat(init()).contains("variables_from: [lab-setup.sh]");
        assertThat(repository.berth("plan .").status()).isOne();
    }

    @Test
    void aClusterThatIsStartedByHandIsNamedBesideOneThatIsRead() {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("fit.py", FIT)
                .write(
                        "head.yaml",
                        "apiVersion: apps/v1\nkind: Deployment\nspec: {template: {spec: {containers: [{command: [ray, start, --head]}]}}}\n")
                .write("Makefile", "up:\n\tray start --head\ntrain:\n\tray job submit -- python fit.py\n");
        assertThat(init())
                .contains(
                        "head.yaml: it runs `ray start --head` directly",
                        "no-cluster:",
                        "Makefile: it runs `ray start --head`");
    }

    @Test
    void theLaunchersProviderForKubernetesIsGone() {
        repository.write(
                "up.yaml",
                "cluster_name: a\nprovider: {type: kubernetes}\nhead_node_type: h\navailable_node_types: {h: {node_config: {}, resources: {CPU: 1}}}\n");
        assertThat(repository.berth("plan up.yaml").out()).contains("has no provider `kubernetes`");
    }

    @Test
    void aResourceWithNoDomainIsAnError() {
        repository.write("cluster.yaml", cluster("lab", 1).replace("nvidia.com/gpu", "gpu"));
        Cli.Run plan = repository.berth("plan cluster.yaml");
        assertThat(plan.status()).isOne();
        assertThat(plan.out()).contains("error pod-refused", "asks for `gpu`, which is no standard resource");
    }

    @Test
    void theExamplesOfOneScriptDoNotCrowdOutAnother() {
        String examples = IntStream.range(0, 30)
                .mapToObj(count -> "python a.py --workers " + count + "\n")
                .collect(Collectors.joining());
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("a.py", FIT)
                .write("b.py", FIT)
                .write("README.md", "```sh\n" + examples + "```\n");
        assertThat(init())
                .contains("python b.py", "--workers 4", "a.py: only the first 5")
                .doesNotContain("--workers 5");
    }

    @Test
    void aMountedScriptIsPlannedBesideOneThatIsOnlyNear() {
        repository.write("fit.py", FIT).write("cluster.yaml", clusterMountingAScript("lab"));
        assertThat(init()).contains("python fit.py", "python mounted.py");
    }

    @ParameterizedTest
    @ValueSource(strings = {"python3, -m, vllm.entrypoints.openai.api_server", "bash, -c, /mounted/start.sh"})
    void aServerOrScriptInTheHeadsOwnCommandIsUnknownWork(String command) {
        repository.write(
                "cluster.yaml", cluster("lab", 1).replace("{resources:", "{command: [" + command + "], resources:"));
        Cli.Run plan = repository.berth("plan cluster.yaml");
        assertThat(plan.status()).as(plan.all()).isEqualTo(4);
        assertThat(plan.out()).contains("head-command", "own command may start work");
    }

    @Test
    void vllmWithoutAGpuMayBeACpuBuildOnlyWhereTheClusterHasNone() {
        repository.write(
                "app.py",
                "import ray, vllm\n@ray.remote\nclass Engine:\n    def __init__(self): vllm.LLM('m', distributed_executor_backend='mp')\nkept = Engine.remote()\n");
        assertThat(repository
                        .write("cluster.yaml", cluster("lab", 0))
                        .berth("plan cluster.yaml app.py")
                        .status())
                .isEqualTo(4);
        assertThat(repository
                        .write("cluster.yaml", cluster("lab", 1))
                        .berth("plan cluster.yaml app.py")
                        .status())
                .isOne();
    }

    @Test
    void torchSeesNoGpuOnAClusterWithoutOneUnlessItIsAClient() {
        String program = """
                import ray, torch
                %s
                @ray.remote(num_cpus=1, num_gpus=1 if torch.cuda.is_available() else torch.cuda.device_count())
                class Model: pass
                kept = Model.remote()
                """;
        repository
                .write("cpu.yaml", cluster("lab", 0))
                .write("gpu.yaml", cluster("lab", 1))
                .write("job.py", program.formatted("ray.init()"))
                .write("client.py", program.formatted("ray.init('ray://head:10001')"));
        assertThat(repository.berth("plan cpu.yaml job.py").status()).isZero();
        assertThat(repository.berth("plan gpu.yaml job.py").status()).isEqualTo(4);
        assertThat(repository
                        .berth("plan cpu.yaml job.py --set-env RAY_ADDRESS=ray://head:10001")
                        .status())
                .isEqualTo(4);
        assertThat(repository.berth("plan cpu.yaml client.py").status()).isEqualTo(4);
    }

    @Test
    void aServeConfigUnderAWrongKeyIsAnError() {
        repository.write(
                "service.yaml", service("rank", "import_path: app:app").replace("serveConfigV2", "serveConfigv2"));
        Cli.Run plan = repository.berth("plan service.yaml");
        assertThat(plan.status()).as(plan.all()).isOne();
        assertThat(plan.out()).contains("no field `serveConfigv2`");
    }

    @ParameterizedTest
    @CsvSource({"192.0.2.1, 1", "192.0.2.2, 1", "192.0.2.3, 0"})
    void aMachineThatIsListedTwiceIsRefused(String lastWorker, int status) {
        repository.write("lab.yaml", """
                cluster_name: lab
                provider: {type: local, head_ip: 192.0.2.1, worker_ips: [192.0.2.2, %s]}
                auth: {ssh_user: ray}
                """.formatted(lastWorker));
        Cli.Run plan = repository.berth("plan lab.yaml");
        assertThat(plan.status()).as(plan.all()).isEqualTo(status);
    }

    @Test
    void aScriptGoesToTheClusterInUseAndNotToOneLeftBesideIt() {
        repository
                .write("used.yaml", cluster("used", 1))
                .write("spare.yaml", cluster("spare", 1))
                .write("a.py", FIT)
                .write("b.py", FIT)
                .write("run.sh", "kubectl apply -f used.yaml\nray job submit -- python a.py\n");
        init();
        assertThat(repository.berth("plan . --env used").out()).contains("== used/a", "== used/b");
        assertThat(repository.berth("plan . --env spare").out()).contains("no workloads");
    }

    @Test
    void aScriptThatStartsItsOwnHeadSubmitsToThatOne() {
        repository
                .write("cluster.yaml", cluster("lab", 0))
                .write("fit.py", FIT)
                .write("run.sh", "ray start --head --num-gpus 1\nray job submit -- python fit.py\n");
        assertThat(init()).contains("no-cluster:");
        assertThat(repository.berth("plan . --all-envs").status()).isEqualTo(4);
    }

    @Test
    void theApplicationOfAWebServersCommandIsWork() {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("api/server.py", "import ray\n@ray.remote(num_gpus=2)\nclass Big: pass\napp = Big.remote()\n")
                .write("Makefile", "serve:\n\tcd api && uvicorn server:app --port 80\n");
        assertThat(init()).contains("{from: Makefile, name: serve}");
        assertThat(repository.berth("plan .").out()).contains("`Big` cannot run");
    }

    @Test
    void aCopyOfKubeRayGivesOnlyTheClustersThatItsOwnerUses() {
        repository
                .write("vendor/ray-operator/config/samples/taken.yaml", cluster("taken", 1))
                .write("vendor/ray-operator/config/samples/other.yaml", cluster("other", 1))
                .write("deploy.sh", "kubectl apply -f vendor/ray-operator/config/samples/taken.yaml\n");
        assertThat(init())
                .contains("taken:", "vendor/: it is a copy of KubeRay")
                .doesNotContain("other.yaml");
    }

    @Test
    void aChartInAnAnsibleTaskIsReadAndAProgramInADocumentIsNamed() {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("tasks/main.yml", "- kubernetes.core.helm:\n    chart_ref: kuberay/ray-cluster\n")
                .write("README.md", "```python\nray.init('ray://head:10001')\nwork.remote()\n```\n");
        assertThat(init()).contains("as tasks/main.yml:1 installs it", "README.md: it holds Python");
    }

    @Test
    void aClusterInAHereDocumentIsReadAndAProgramInOneIsNamed() {
        repository.write("cluster.yaml", cluster("lab", 1)).write("smoke.sh", """
                kubectl apply -f - <<YAML
                %sYAML
                kubectl exec head -- python - <<PY
                ray.init(address="auto")
                work.remote()
                PY
                """.formatted(cluster("smoke", 1)));
        assertThat(init()).contains("files: [smoke.sh]", "smoke.sh: it holds Python");
    }

    @Test
    void aCopiedChartsOwnReadmeAndAnUpgradeInPlaceInstallNothing() {
        repository
                .write("ray-cluster/Chart.yaml", "apiVersion: v2\nname: ray-cluster\nversion: 1.0.0\n")
                .write("ray-cluster/templates/cluster.yaml", cluster("lab", 1))
                .write("ray-cluster/README.md", "```sh\nhelm install stock kuberay/ray-cluster\n```\n")
                .write("bump.sh", "helm upgrade lab ./ray-cluster --reuse-values --set tag=2\n");
        assertThat(init())
                .contains("with its own values", "bump.sh:1: its `helm` command only changes a release")
                .doesNotContain("stock");
    }

    @Test
    void aPipelineInParenthesesIsAProgramAndAPackagesInitialiserIsNone() {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("kit/__init__.py", FIT)
                .write(
                        "label.py",
                        "import ray\nrows = (\n    ray.data.read_text('a')\n    .map(str)\n)\nrows.show()\n");
        assertThat(init()).contains("python label.py").doesNotContain("python kit");
    }

    @ParameterizedTest
    @CsvSource({"2.54, 2, Ray Data refuses a pool", "2.7, 4, early ones take it"})
    void aPoolForAnInstanceIsRefusedOnlyByRecentReleases(String release, int status, String reason) {
        repository.write("cluster.yaml", cluster("lab", 1)).write("label.py", """
                import ray
                class Model:
                    def __call__(self, batch): return batch
                ray.data.range(9).map_batches(Model(), compute=ray.data.ActorPoolStrategy(size=1)).show()
                """);
        Cli.Run plan = repository.berth("plan cluster.yaml label.py --ray-version " + release);
        assertThat(plan.status()).as(plan.all()).isEqualTo(status);
        assertThat(plan.all()).contains(reason).doesNotContain("TypeError");
    }

    @ParameterizedTest
    @CsvSource({
        "--port=6379, 1, 1 running node",
        "--port $PORT, 1, 1 running node",
        "\"$MORE\", 0, 2 running nodes",
        "--autoscaling-config=a.yaml, 0, 2 running nodes"
    })
    void aHeadWithoutTheLaunchersFileGetsNoWorkers(String option, int status, String nodes) {
        repository.write("fit.py", FIT).write("lab.yaml", """
                provider: {type: aws}
                head_node_type: head
                available_node_types:
                  head: {node_config: {InstanceType: m5.large}}
                  gpu: {min_workers: 1, node_config: {InstanceType: g4dn.xlarge}}
                head_start_ray_commands: [ray stop, ray start --head %s]
                """.formatted(option));
        Cli.Run plan = repository.berth("plan lab.yaml fit.py");
        assertThat(plan.status()).as(plan.all()).isEqualTo(status);
        assertThat(plan.out()).contains(nodes);
        assertThat(plan.out().contains("warning no-autoscaler")).isEqualTo(status == 1);
    }

    @ParameterizedTest
    @CsvSource({"240, 0", "241, 1"})
    void aTpuVmHasItsHostsCpus(int cpus, int status) {
        repository.write("lab.yaml", """
                provider: {type: gcp}
                head_node_type: head
                available_node_types:
                  head: {resources: {CPU: 2}, node_config: {machineType: n1-standard-2}}
                  tpu: {min_workers: 1, max_workers: 1, resources: {TPU: 4}, node_config: {acceleratorType: v4-8}}
                ---
                workloads: [{name: fit, kind: actor, num_cpus: %d, resources: {TPU: 4}}]
                """.formatted(cpus));
        Cli.Run plan = repository.berth("plan lab.yaml");
        assertThat(plan.status()).as(plan.all()).isEqualTo(status);
    }

    @ParameterizedTest
    @CsvSource({"2.7, true", "2.54, false"})
    void aPoolThatFitsInPartFailsOnEarlyReleases(String release, boolean fails) {
        repository.write("cluster.yaml", cluster("lab", 1)).write("label.py", """
                import ray
                class Model:
                    def __call__(self, batch): return batch
                ray.data.range(9).map_batches(Model, num_gpus=1, compute=ray.data.ActorPoolStrategy(size=4)).show()
                """);
        Cli.Run plan = repository.berth("plan cluster.yaml label.py --ray-version " + release);
        assertThat(plan.status()).as(plan.all()).isEqualTo(fails ? 1 : 0);
    }

    @ParameterizedTest
    @CsvSource({"hunter2, it takes fewer arguments", "--key=hunter2, it takes no `--key`"})
    void aCommandLineThatTheProgramRefusesIsNamedAsTheCauseWithoutItsValues(String argument, String cause) {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("fit.py", "import os\nos.getenv('BUCKET')\n" + FIT)
                .write("job.yaml", "workloads: [{name: job, kind: job, entrypoint: python fit.py " + argument + "}]\n");
        assertThat(repository.berth("plan cluster.yaml job.yaml").out())
                .contains("refuses its command line here: " + cause)
                .doesNotContain("BUCKET", "hunter2");
    }

    @Test
    void anAnyscaleServiceWithAComputeConfigOfItsOwnFileTakesNoOtherWork() {
        repository
                .write("gpus.yaml", "head_node_type: {name: head, instance_type: g5.12xlarge}\nworker_node_types: []\n")
                .write("service.yaml", "compute_config: gpus\napplications:\n  - import_path: app:app\n")
                .write("app.py", SERVED)
                .write("fit.py", FIT);
        init();
        assertThat(repository.berth("plan . --env service").out())
                .contains("Ranker")
                .doesNotContain("Worker");
        assertThat(repository.berth("plan . --env gpus").out()).contains("Worker");
    }

    @Test
    void aScratchNameThatADocumentGivesIsWorkAndASubmitterRunsBesideItsScript() {
        repository
                .write("cluster.yaml", cluster("lab", 1))
                .write("README.md", "Then paste test2.py.\n")
                .write("test2.py", FIT)
                .write("jobs/fit.py", FIT)
                .write("jobs/send.py", """
                        from ray.job_submission import JobSubmissionClient
                        JobSubmissionClient().submit_job(entrypoint="python fit.py", runtime_env={"working_dir": "."})
                        """);
        assertThat(init()).contains("python test2.py", "cd jobs && python send.py");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ray start --head\nray job submit --address http://ray.example:8265",
                "echo try ray start --head\nray job submit",
                "ray start --head\n$KUBECTL apply -f cluster.yaml\nray job submit"
            })
    void aHeadThatIsStartedForAnotherUseLeavesTheJobOnTheCluster(String commands) {
        repository
                .write("cluster.yaml", cluster("lab", 0))
                .write("fit.py", FIT)
                .write("run.sh", commands + " -- python fit.py\n");
        assertThat(init()).doesNotContain("no-cluster:");
        assertThat(repository.berth("plan .").status()).isOne();
    }

    @Test
    void aVariableIsUnknownWhereAnotherDockerfileMayBuildTheImage() {
        repository
                .write("cluster.yaml", cluster("lab", 0).replace("{resources:", "{image: team/fit, resources:"))
                .write("fit.py", "import os\n" + FIT.replace("num_gpus=1", "num_gpus=int(os.getenv('GPUS', 1))"))
                .write("Dockerfile", "FROM rayproject/ray\nENV GPUS=0\n");
        assertThat(repository.berth("plan cluster.yaml fit.py").status()).isZero();
        repository.write("Dockerfile.gpu", "FROM rayproject/ray\nENV GPUS=1\n");
        assertThat(repository.berth("plan cluster.yaml fit.py").status()).isEqualTo(4);
    }

    @Test
    void aCloudsSettingBesideNodeConfigIsRefused() {
        repository.write("lab.yaml", """
                provider: {type: aws}
                head_node_type: head
                available_node_types:
                  head:
                    node_config:
                    InstanceType: m5.large
                """);
        Cli.Run plan = repository.berth("plan lab.yaml");
        assertThat(plan.status()).as(plan.all()).isOne();
        assertThat(plan.out()).contains("no key `InstanceType` in a node type");
    }

    @Test
    void aClusterThatMountsItsOwnScriptYieldsANearOneToItsNeighbour() {
        repository
                .write("fit.py", FIT)
                .write("plain.yaml", cluster("plain", 1))
                .write("own.yaml", clusterMountingAScript("own"));
        assertThat(init()).containsOnlyOnce("python fit.py").doesNotContain("alternatives");
    }

    @Test
    void anAnyscaleServiceFindsItsComputeConfigBehindAPrefixAndItsReleaseInTheClusterEnvironment() {
        repository
                .write("gpu_pool.yaml", "head_node_type: {name: head, instance_type: g5.12xlarge}\n")
                .write("cluster_env.yaml", "base_image: anyscale/ray:2.52.0-py311\n")
                .write("service.yaml", "compute_config: shop-gpu-pool\napplications:\n  - import_path: app:app\n")
                .write("app.py", SERVED);
        assertThat(init()).contains("files: [service.yaml, gpu_pool.yaml]", "ray_version: \"2.52\"");
    }
}
