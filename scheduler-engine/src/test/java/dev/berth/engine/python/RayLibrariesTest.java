package dev.berth.engine.python;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.dryrun.DryRunInputs;
import dev.berth.engine.explain.PlanAnalysis;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.format.document.FileResolver;
import dev.berth.engine.input.InputException;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.text.SourceText;
import dev.berth.engine.workload.ServeDeployment;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What Berth reads of Ray Data, Train, Tune, Serve and {@code ray.util}, and what it calls unknown. */
class RayLibrariesTest {
    private static final String DATA = """
            class M:
                def __call__(self, batch): return batch
            ds = ray.data.read_parquet('in')
            """;
    private static final String POOL = ".map_batches(M, num_gpus=1, concurrency=2, batch_size=8).show()";
    private static final String TRAIN = """
            from ray import tune
            from ray.train import ScalingConfig
            from ray.train.torch import TorchTrainer
            def trainer(**scaling): return TorchTrainer(lambda: None, scaling_config=ScalingConfig(**scaling))
            """;
    private static final String V1 = "os.environ['RAY_TRAIN_V2_ENABLED'] = '0'\n";
    private static final String TUNE = "from ray import tune\ndef t(config): pass\n";
    private static final String SERVE = "from ray import serve\nclass A: pass\n";
    private static final String ACTOR =
            "@ray.remote(num_cpus=1)\nclass A:\n    def go(self, x): ray.remote(lambda: 1).options(num_gpus=1).remote()\n";
    private static final String GROWING = """
            cluster:
              node_types: {cpu: {resources: {CPU: 4}, max_workers: 20}}
              nodes: [{id: head, head: true, resources: {CPU: 1}}]
            """;

    private static DryRun on(String cluster, String code) {
        return DryRun.read(new DryRunInputs(
                List.of(
                        new SourceText("app.py", "import ray\n" + code + "\n"),
                        new SourceText("cluster.yaml", cluster)),
                FileResolver.NONE));
    }

    private static List<RuleId> rules(PlanAnalysis analysis) {
        return Lists.map(analysis.findings(), Finding::rule);
    }

    static Stream<Arguments> exact() {
        return Stream.of(
                Arguments.of(
                        DATA + "ds.groupby('k').count()" + POOL,
                        "M 2x{CPU=1, GPU=1}; read_parquet 1x{CPU=1}; count 1x{CPU=1}"),
                Arguments.of(
                        DATA
                                + "from ray.data.preprocessors import Normalizer\nNormalizer(['x']).fit_transform(ds, transform_num_cpus=3)"
                                + POOL,
                        "M 2x{CPU=1, GPU=1}; read_parquet 1x{CPU=1}; Normalizer 1x{CPU=3}"),
                Arguments.of(
                        DATA + "ds.select_columns(['a'], num_cpus=5).count()",
                        "read_parquet 1x{CPU=1}; select_columns 1x{CPU=5}"),
                Arguments.of(
                        "ray.data.read_csv('x', num_cpus=2, ray_remote_args={'num_cpus': 9, 'num_gpus': 1}).count()",
                        "read_csv 1x{CPU=2, GPU=1}"),
                Arguments.of(
                        "ray.data.from_items([]).write_json('x', ray_remote_args={'num_cpus': 3}, concurrency=2)",
                        "write_json 2x{CPU=3}"),
                Arguments.of(
                        "@ray.remote\ndef f(x): return x\nfor _ in range(2): ray.get(f.remote(f.remote(f.remote(0))))",
                        "f 3x{CPU=1}"),
                Arguments.of(
                        "ray.data.from_numpy(None).zip(ray.data.from_items([])).count()",
                        "from_numpy 1x{CPU=1}; zip 1x{CPU=1}"),
                Arguments.of("ray.data.from_huggingface(None).count()", "from_huggingface 1x{CPU=1} ?[reached]"),
                Arguments.of(
                        "from ray import serve\nclass C: pass\nserve.run(serve.deployment(_func_or_class=C, num_replicas=2).bind())",
                        "C 2x{CPU=1}"),
                Arguments.of("class M: pass\na, b = ray.data.from_items([]).split(2)\nb" + POOL, "M 2x{CPU=1, GPU=1}"),
                Arguments.of(
                        "@ray.remote(num_gpus=1)\ndef g(): pass\ndef f(row, task): return task.remote()\nray.data.from_items([]).map(f, fn_args=(g,)).count()",
                        "f 1x{CPU=1}; g 1x{CPU=1, GPU=1} ?[count]"),
                Arguments.of(
                        "ray.data.DataContext.get_current().execution_options.preserve_order = True\nray.data.range(9).count()",
                        "range 1x{CPU=1}"),
                Arguments.of(TRAIN + "trainer(num_workers=2, use_gpu=True).fit()", "TorchTrainer 2x{GPU=1}"),
                Arguments.of(
                        V1 + TRAIN + "trainer(num_workers=2, use_gpu=True).fit()", "TorchTrainer 2x{CPU=1, GPU=1}"),
                Arguments.of(
                        V1 + TRAIN + "trainer(num_workers=2, trainer_resources={'CPU': 4}).fit()",
                        "TorchTrainer 2x{CPU=5}"),
                Arguments.of(
                        V1 + TRAIN + "tune.Tuner(trainer(num_workers=3, trainer_resources={'CPU': 0})).fit()",
                        "TorchTrainer 3x{CPU=1}"),
                Arguments.of(
                        TUNE
                                + "from ray.tune.search import ConcurrencyLimiter\nfrom ray.tune.search.optuna import OptunaSearch\ntune.run(t, num_samples=50, search_alg=ConcurrencyLimiter(OptunaSearch(), 3))",
                        "t 3x{CPU=1}"),
                Arguments.of(
                        TUNE
                                + "tune.run(t, config={'layers': [tune.grid_search([1, 2]), tune.grid_search([1, 2, 3])]})",
                        "t 6x{CPU=1}"),
                Arguments.of(
                        "from ray import tune\ndef t(config): config['x']\ntune.run(t, search_alg=tune.search.optuna.OptunaSearch(space=dict))",
                        "t 1x{CPU=1}"),
                Arguments.of(TUNE + "tune.with_resources(t, {'cpu': 2})\ntune.Tuner(t).fit()", "t 1x{CPU=2}"),
                Arguments.of(
                        SERVE
                                + "serve.start()\nd = serve.deployment(A)\nserve.run_many([serve.RunTarget(d.bind(), 'x'), serve.RunTarget(d.options(name='B', num_replicas=2).bind(), name='y')])",
                        "A 1x{CPU=1}; B 2x{CPU=1}"),
                Arguments.of(
                        "from ray.util.queue import Queue\nQueue(actor_options={'num_cpus': 3}).put(1)",
                        "Queue 1x{CPU=3}"),
                Arguments.of(
                        ACTOR
                                + "list(ray.util.ActorPool([A.remote(), A.remote()]).map(lambda a, v: a.go.remote(v), [1]))",
                        "A 2x{CPU=1}; lambda 1x{CPU=1, GPU=1} ?[count, reached]"),
                Arguments.of(
                        ACTOR + "[A.remote() for _ in range(int(ray.cluster_resources()['CPU']))]", "A 16x{CPU=1}"),
                Arguments.of(
                        ACTOR + "[A.remote() for _ in range(int(ray.cluster_resources().get('TPU', 3)))]",
                        "A 3x{CPU=1}"),
                Arguments.of(
                        ACTOR + "[A.remote() for _ in range(int(ray.cluster_resources()['memory']))]",
                        "A 1x{CPU=1} ?[count]"));
    }

    @ParameterizedTest
    @MethodSource("exact")
    void readsWhatALibraryAsksFor(String code, String expected) {
        assertThat(ProgramFiles.needs(ProgramFiles.program(code + "\n"))).isEqualTo(expected);
    }

    static Stream<Arguments> gaps() {
        return Stream.of(
                Arguments.of("ray.experimental.shuffle.run()", "`ray.experimental.shuffle.run` starts"),
                Arguments.of("ray.init(num_gpus=8)", "`num_gpus`, which is for starting a Ray of its own"),
                Arguments.of("ray.init('local', num_gpus=8)", "does not use this cluster"),
                Arguments.of("ray.init(local_mode=True)", "runs all work inside the driver"),
                Arguments.of(ACTOR + "A.options(num_tpus=4).remote()", "argument `num_tpus`"),
                Arguments.of(
                        ACTOR + "import pickle\npickle.loads(pickle.dumps(A)).remote()",
                        "the function or class of this `.remote` call"),
                Arguments.of(DATA + "import pickle\npickle.loads(pickle.dumps(ds))" + POOL, "`map_batches` on a value"),
                Arguments.of(
                        DATA + "ds.to_random_access_dataset('k', num_workers=64)", "to_random_access_dataset` starts"),
                Arguments.of(
                        DATA + "ds.join(ds, 'inner', 4, aggregator_ray_remote_args={'num_cpus': 64}).count()",
                        "aggregator_ray_remote_args"),
                Arguments.of(DATA + "ds.map(M, ray_remote_args_fn=dict).count()", "`ray_remote_args_fn` chooses"),
                Arguments.of(
                        DATA + "ds.context.execution_options.resource_limits = 1\nds.count()",
                        "resource_limits` changes"),
                Arguments.of(TRAIN + V1 + "trainer().fit()", "set after Train is imported"),
                Arguments.of(
                        TUNE + "tune.run(t, scheduler=tune.schedulers.ResourceChangingScheduler())",
                        "ResourceChangingScheduler` starts"),
                Arguments.of(
                        SERVE + "serve.run(serve.deployment(A, deployment_actors=[A]).bind())",
                        "argument `deployment_actors`"));
    }

    @ParameterizedTest
    @MethodSource("gaps")
    void whatIsNeitherModelledNorHarmlessIsUnknown(String code, String reason) {
        DryRun run = ProgramFiles.program(code + "\n");
        assertThat(ProgramFiles.needs(run)).startsWith("app.py ?[code]");
        assertThat(run.check()).anyMatch(finding -> finding.message().contains(reason));
    }

    static Stream<Arguments> refusals() {
        return Stream.of(
                Arguments.of(TRAIN + "trainer(trainer_resources={'CPU': 8})", "v2 refuses `trainer_resources`"),
                Arguments.of(TRAIN + "tune.Tuner(trainer()).fit()", "v2 refuses a trainer"),
                Arguments.of(
                        TRAIN + "TorchTrainer(print, scaling_config=ray.air.ScalingConfig())",
                        "v2 refuses `ray.air.ScalingConfig`"),
                Arguments.of(V1 + TRAIN + "trainer(label_selector={'zone': 'east'})", "refuses `label_selector`"),
                Arguments.of(DATA + "ds.map(lambda row: row, concurrency=(1, 4))", "refuses a pool of actors"));
    }

    @ParameterizedTest
    @MethodSource("refusals")
    void refusesWhatTheLibraryRefuses(String code, String reason) {
        assertThatThrownBy(() -> ProgramFiles.program(code + "\n"))
                .isInstanceOfSatisfying(
                        InputException.class,
                        refused -> assertThat(refused.describe())
                                .startsWith("app.py:")
                                .contains(reason));
    }

    @Test
    void trainV1IsTheDefaultOfOlderReleases() {
        assertThat(ProgramFiles.needs(
                        on("cluster: {ray_version: 2.50.0}", TRAIN + "trainer(trainer_resources={'CPU': 8}).fit()")))
                .isEqualTo("TorchTrainer 1x{CPU=9}");
    }

    @ParameterizedTest
    @CsvSource({"2.9.0, XGBoostTrainer 2x{CPU=1}", "2.10.0, XGBoostTrainer 2x{CPU=2}"})
    void aBoostingTrainerTakesACpuOfItsOwnFromRay210(String release, String needs) {
        String program = "from ray.train import ScalingConfig\nfrom ray.train.xgboost import XGBoostTrainer\n"
                + "XGBoostTrainer(scaling_config=ScalingConfig(num_workers=2), label_column='y', params={}).fit()";
        assertThat(ProgramFiles.needs(on("cluster: {ray_version: " + release + "}", program)))
                .isEqualTo(needs);
    }

    @Test
    void aReadThatMayFuseIntoItsPoolStarvesOnlyOnThatCondition() {
        String program = "import ray\nclass M:\n    def __call__(self, row): return row\n"
                + "ray.data.read_text('s3://texts').map(M, num_cpus=1, concurrency=2).show()";
        assertThat(on("cluster: {nodes: [{id: head, head: true, resources: {CPU: 2}}]}", program)
                        .analyse(WhatIf.NONE)
                        .findings())
                .filteredOn(finding -> finding.rule() == RuleId.STARVED)
                .singleElement()
                .satisfies(
                        finding -> assertThat(finding.message()).contains("This holds unless it reads so many files"));
    }

    @Test
    void aPoolThatFitsInPartRunsUnlessItWaitsForAllItsActors() {
        String pipeline = DATA + "ds.map_batches(M, num_gpus=3, concurrency=2, batch_size=8).show()\n";
        PlanAnalysis smaller = ProgramFiles.program(pipeline).analyse(WhatIf.NONE);
        assertThat(smaller.passes()).isTrue();
        assertThat(rules(smaller)).containsExactly(RuleId.POOL_RUNS_SMALLER);
        assertThat(ProgramFiles.program("ray.data.DataContext.get_current().wait_for_min_actors_s = 600\n" + pipeline)
                        .analyse(WhatIf.NONE)
                        .passes())
                .isFalse();
    }

    /** On Ray 2.54, both pipelines end with four rows. With 1.6 GB from the pool and a store of 200 MB, the first hangs. */
    @ParameterizedTest
    @ValueSource(strings = {"after, num_gpus=1", "After, num_gpus=1, concurrency=1"})
    void aStepWithNoRoomBesideThePoolThatFeedsItDependsOnTheData(String step) {
        PlanAnalysis analysis = ProgramFiles.program(DATA + "def after(batch): return batch\nclass After: pass\n"
                        + "ds.map_batches(M, num_gpus=1, concurrency=int(ray.cluster_resources()['GPU']))"
                        + ".map_batches(" + step + ").show()\n")
                .analyse(WhatIf.NONE);
        assertThat(analysis.plan().unknown()).containsExactly(step.substring(0, step.indexOf(',')));
        assertThat(analysis.findings())
                .noneMatch(Finding::isError)
                .anyMatch(finding -> finding.message().contains("outgrows the object store"));
    }

    @Test
    void aStepAfterAPoolThatFitsNoNodeStillNeverRuns() {
        assertThat(ProgramFiles.program(DATA
                                + "ds.map_batches(M, concurrency=1).map_batches(lambda b: b, num_gpus=99).show()\n")
                        .analyse(WhatIf.NONE)
                        .findings())
                .anyMatch(finding -> finding.isError() && finding.rule() == RuleId.TOO_BIG);
    }

    @Test
    void aStepThatMayNotRunAndFitsNoNodeIsNotBlamedOnItsPool() {
        String pipeline = "ds.map_batches(M, concurrency=1).map_batches(lambda b: b, num_gpus=99).show()\n";
        assertThat(ProgramFiles.program(DATA + "if os.path.exists('/data'):\n    " + pipeline)
                        .analyse(WhatIf.NONE)
                        .findings())
                .anyMatch(finding -> finding.rule() == RuleId.TOO_BIG && !finding.isError())
                .noneMatch(finding -> finding.message().contains("object store"));
    }

    @Test
    void aPoolOnEveryCpuStarvesAReadOfFilesButNotAStepThatIsFusedIntoIt() {
        String pool = ".map_batches(M, concurrency=int(ray.cluster_resources()['CPU'])).materialize()\n";
        assertThat(ProgramFiles.program(DATA + "ds" + pool).analyse(WhatIf.NONE).findings())
                .anyMatch(finding -> finding.isError() && finding.rule() == RuleId.STARVED);
        assertThat(ProgramFiles.program(DATA + "ray.data.from_items([1]).map(lambda row: row)" + pool)
                        .analyse(WhatIf.NONE)
                        .findings())
                .noneMatch(Finding::isError);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                GROWING,
                "cluster: {nodes: [{id: a, resources: {CPU: 4}}], unknown: [nodes]}",
                "cluster: {nodes: [{id: a, resources: {CPU: 4}}], unknown: [node_types]}",
                "cluster: {nodes: [{id: a, resources: {CPU: 4}, unknown: [resources]}]}"
            })
    void theResourcesOfAClusterThatMayDifferAreUnknown(String cluster) {
        assertThat(ProgramFiles.needs(
                        on(cluster, ACTOR + "[A.remote() for _ in range(int(ray.cluster_resources()['CPU']))]")))
                .endsWith("?[count]");
    }

    @Test
    void aJobKnowsAFixedClusterThatStandsAfterIt() {
        String files = ProgramFiles.job("python app.py") + """
                ---
                apiVersion: ray.io/v1
                kind: RayCluster
                spec:
                  enableInTreeAutoscaling: true
                  headGroupSpec: {rayStartParams: {num-cpus: "1"}, template: {spec: {containers: [{}]}}}
                  workerGroupSpecs:
                    - {groupName: w, replicas: 2, minReplicas: 2, maxReplicas: 2, rayStartParams: {num-cpus: "3"}, template: {spec: {containers: [{}]}}}
                """;
        String code = "import ray\n" + ACTOR + "[A.remote() for _ in range(int(ray.cluster_resources()['CPU']))]\n";
        assertThat(ProgramFiles.needs(ProgramFiles.read("job.yaml", files, "app.py", code)))
                .isEqualTo("A 7x{CPU=1}");
    }

    @Test
    void dataReplacesAResourceRequest() {
        PlanAnalysis analysis = on(
                        GROWING, "ray.autoscaler.sdk.request_resources(num_cpus=64)\nray.data.range(9).materialize()")
                .analyse(WhatIf.NONE);
        assertThat(analysis.plan().launch()).isEmpty();
        assertThat(analysis.plan().unknown()).containsExactly("request_resources");
        assertThat(rules(analysis)).contains(RuleId.REQUEST_REPLACED);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            autoscaling_config={'min_replicas': 8, 'max_replicas': 16} | num_replicas='auto'                     | 1 | 100
            num_replicas='auto'                                        | num_replicas=8                          | 1 | 100
            num_replicas='auto'                                        | autoscaling_config={'min_replicas': 0}  | 0 | 1
            num_replicas='auto'                                        | num_replicas=8, autoscaling_config=None | 8 |
            """)
    void autoIsAnAutoscalingConfig(String first, String later, int replicas, @Nullable Integer most) {
        ServeDeployment deployment = (ServeDeployment) ProgramFiles.program(
                        SERVE + "serve.run(serve.deployment(A, " + first + ").options(" + later + ").bind())\n")
                .scenario()
                .workloads()
                .get(0)
                .spec();
        assertThat(deployment.replicas()).isEqualTo(replicas);
        assertThat(deployment.autoscaling()).isEqualTo(most == null ? null : new ServeDeployment.Range(replicas, most));
    }

    @Test
    void aNumberInAServeConfigDoesNotReplaceAuto() {
        assertThat(ProgramFiles.needs(ProgramFiles.read(
                        "serve.yaml",
                        "applications: [{import_path: 'app:app', deployments: [{name: A, num_replicas: 8}]}]",
                        "app.py",
                        SERVE + "app = serve.deployment(A, num_replicas='auto').bind()\n")))
                .isEqualTo("A 1x{CPU=1}");
    }

    @Test
    void choosingTheDefaultTrainAfterItsImportChangesNothing() {
        String late = TRAIN + V1.replace("'0'", "'1'") + "trainer().fit()\n";
        assertThat(ProgramFiles.needs(ProgramFiles.program(late)))
                .isEqualTo(ProgramFiles.needs(ProgramFiles.program(TRAIN + "trainer().fit()\n")));
    }
}
