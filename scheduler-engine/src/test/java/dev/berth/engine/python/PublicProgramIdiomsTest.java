package dev.berth.engine.python;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.dryrun.DryRunInputs;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.format.document.FileResolver;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.text.SourceText;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Ways of writing that public programs use, each reduced to a few lines. */
class PublicProgramIdiomsTest {
    private static final String ACTOR = "@ray.remote(num_gpus=1)\nclass A:\n    def go(self): pass\n";
    private static final String ONE_ACTOR = "A 1x{CPU=1, GPU=1}";

    private static String needs(String code) {
        return ProgramFiles.needs(ProgramFiles.program(code));
    }

    private static List<String> messages(DryRun run) {
        return run.analyse(WhatIf.NONE).findings().stream()
                .map(Finding::message)
                .toList();
    }

    @Test
    void aKeywordOrAttributeOfTheSameNameDoesNotKeepHandlesAlive() {
        assertThat(needs(ACTOR + """
            def phase(n):
                workers = [A.remote() for _ in range(n)]
                ray.get([each.go.remote() for each in workers])
                print(dict(workers=n), os.workers)
            phase(2)
            phase(3)
            """)).isEqualTo("A 3x{CPU=1, GPU=1}");
    }

    @Test
    void aShutdownMattersOnlyIfWorkFollowsIt() {
        String two = ACTOR + "kept = [A.remote(), A.options(num_gpus=2).remote()]\nray.shutdown()\n";
        assertThat(needs(two)).doesNotContain("?");
        assertThat(needs(two + "A.options(num_gpus=3).remote()")).startsWith(ONE_ACTOR + " ?[until]");
    }

    @Test
    void aCredentialMayBeSetOutsideTheInputs() {
        assertThat(needs(ACTOR + "if not os.getenv('HF_TOKEN'): raise ValueError()\nA.remote()"))
                .startsWith(ONE_ACTOR);
        assertThat(needs(ACTOR + "if 'HF_TOKEN' not in os.environ: raise ValueError()\nA.remote()"))
                .startsWith(ONE_ACTOR);
        assertThat(needs(ACTOR + "A.options(num_gpus=int(os.getenv('MAX_TOKENS', 1))).remote()"))
                .isEqualTo(ONE_ACTOR);
    }

    @Test
    void aProgramThatStopsNamesTheVariablesThatItMissed() {
        assertThat(messages(
                        ProgramFiles.program(ACTOR + "if 'BUCKET' not in os.environ: raise ValueError()\nA.remote()")))
                .singleElement()
                .asString()
                .contains("found no value for `BUCKET`");
    }

    @Test
    void theOptionsOfARequiredGroupAreUnknownUntilOneIsGiven() {
        String code = "import argparse, ray\n" + ACTOR + """
            parser = argparse.ArgumentParser()
            group = parser.add_mutually_exclusive_group(required=True)
            group.add_argument('--few', type=int)
            group.add_argument('--many', type=int)
            args = parser.parse_args()
            kept = [A.remote() for _ in range(args.few or args.many)]
            """;
        assertThat(ProgramFiles.needs(ProgramFiles.read("app.py", code))).isEqualTo(ONE_ACTOR + " ?[count, reached]");
        assertThat(ProgramFiles.needs(
                        ProgramFiles.read("job.yaml", ProgramFiles.job("python app.py --many 3"), "app.py", code)))
                .isEqualTo("A 3x{CPU=1, GPU=1}");
    }

    @Test
    void aListWithShellTrueHasItsCommandFirst() {
        assertThat(ProgramFiles.needs(ProgramFiles.read(
                        "app.py",
                        "import subprocess\nsubprocess.run(['python work.py'], shell=True)",
                        "work.py",
                        "import ray\n" + ACTOR + "A.remote()")))
                .isEqualTo(ONE_ACTOR);
    }

    @Test
    void aMissingModuleIsOptionalInsideATry() {
        assertThat(ProgramFiles.needs(ProgramFiles.read(
                        "app.py",
                        "import ray, tools\n" + ACTOR + "A.remote()",
                        "tools/__init__.py",
                        "try:\n    from .absent import extra\nexcept ImportError:\n    extra = None\n")))
                .isEqualTo(ONE_ACTOR);
    }

    @Test
    void aClientOfNamedActorsStartsNothing() {
        assertThat(needs("ray.get(ray.get_actor('a').go.remote())")).isEmpty();
        assertThat(needs(ACTOR + "ray.get(ray.get_actor('a').go.remote())")).isEqualTo("app.py ?[code]");
    }

    @Test
    void localModeThatIsOffChangesNothing() {
        assertThat(needs(ACTOR + "ray.init(local_mode=False)\nA.remote()")).isEqualTo(ONE_ACTOR);
        assertThat(needs(ACTOR + "ray.init(local_mode=True)\nA.remote()")).startsWith("app.py ?[code]");
    }

    @Test
    void aRemovedModuleIsReportedOnce() {
        assertThat(messages(ProgramFiles.program(
                        "from ray.rllib.agents import ppo, dqn\nppo.PPOTrainer()\ndqn.DQNTrainer()")))
                .singleElement()
                .asString()
                .contains("`ray.rllib.agents`, which recent releases of Ray have removed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"range(9).iter_batches(prefetch_blocks=1)", "range(9).take(rows=1)"})
    void aKeywordThatRayDataLacksIsNotPassedOver(String call) {
        assertThat(messages(ProgramFiles.read("app.py", "import ray\nray.data." + call)))
                .anyMatch(message -> message.contains("what the argument"));
    }

    @Test
    void importingARemovedNameIsEnoughToFail() {
        String code = "import ray\nfrom ray.train import Trainer\n" + ACTOR + "A.remote()";
        assertThat(messages(ProgramFiles.read("app.py", code)))
                .anyMatch(message -> message.contains("`ray.train.Trainer`"));
        assertThat(ProgramFiles.needs(ProgramFiles.read("app.py", code)).toString())
                .contains("?[reached]");
    }

    @Test
    void aRemovedFunctionThatTakesNothingIsHarmlessOnAReleaseThatHasIt() {
        String code = "import ray\n" + ACTOR + "ray.serve.list_deployments()\nA.remote()";
        assertThat(messages(ProgramFiles.read("app.py", code))).anyMatch(message -> message.contains("--ray-version"));
        assertThat(ProgramFiles.needs(ProgramFiles.read(
                        "job.yaml",
                        "cluster: {ray_version: '2.6'}\n" + ProgramFiles.job("python app.py"),
                        "app.py",
                        code)))
                .isEqualTo(ONE_ACTOR);
    }

    @Test
    void serveRunFollowsAConfigFileIntoItsApplications() {
        assertThat(ProgramFiles.needs(ProgramFiles.read(
                        "job.yaml",
                        ProgramFiles.job("serve run serve.yaml"),
                        "serve.yaml",
                        "applications: [{import_path: 'app:app', deployments: [{name: M, num_replicas: 3}]}]",
                        "app.py",
                        "from ray import serve\n@serve.deployment\nclass M: pass\napp = M.bind()")))
                .isEqualTo("M 3x{CPU=1}");
    }

    @Test
    void aQueueOfUnknownLengthShowsNoTotal() {
        DryRun run = ProgramFiles.program("@ray.remote\ndef f(): pass\nray.get([f.remote() for _ in open('x')])");
        assertThat(run.analyse(WhatIf.NONE).plan().outcome("f").orElseThrow().tally())
                .isEqualTo("1/?");
    }

    @Test
    void anEvalOfAKnownExpressionIsFollowed() {
        assertThat(needs(ACTOR + "n = 2\nkept = [A.remote() for _ in range(eval('max(n, 3)'))]"))
                .isEqualTo("A 3x{CPU=1, GPU=1}");
        assertThat(needs(ACTOR + "kept = eval('A.remote()')")).isEqualTo(ONE_ACTOR);
        assertThat(needs(ACTOR + "eval(open('x').read())")).isEqualTo("app.py ?[code]");
    }

    @Test
    void executionOptionsAreHarmlessUnlessTheyLimitResources() {
        String code = ACTOR
                + "ray.data.DataContext.get_current().execution_options = ray.data.ExecutionOptions(%s)\nA.remote()";
        assertThat(needs(code.formatted("preserve_order=True"))).isEqualTo(ONE_ACTOR);
        assertThat(needs(code.formatted("resource_limits=1"))).startsWith("app.py ?[code]");
    }

    @Test
    void aContainersPythonPathFindsOnlyAModuleWithItsWholePath() {
        assertThat(ProgramFiles.needs(ProgramFiles.read(
                        new ProgramOptions(List.of(), List.of(), Map.of("PYTHONPATH", "/home/ray/repo")),
                        "job.yaml",
                        ProgramFiles.job("python app.py"),
                        "app.py",
                        "import pkg.work",
                        "__init__.py",
                        "",
                        "pkg/__init__.py",
                        "",
                        "pkg/work.py",
                        "import ray\n" + ACTOR + "kept = A.remote()")))
                .isEqualTo(ONE_ACTOR);
    }

    @Test
    void workIsNotCertainAfterARequiredArgumentIsMissed() {
        assertThat(
                        needs(
                                "import argparse\n" + ACTOR
                                        + "p = argparse.ArgumentParser()\np.add_argument('--data', required=True)\np.parse_args()\nA.remote()"))
                .isEqualTo(ONE_ACTOR + " ?[reached]");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "run_config=ray.train.RunConfig(name='a') | run_config=ray.tune.RunConfig(name='a') | Import it from `ray.tune`",
                "tune_config=TuneConfig(mode='min', scheduler=ASHAScheduler(mode='min')) | tune_config=TuneConfig(scheduler=ASHAScheduler(mode='min')) | are given a `mode`"
            })
    void aTunerThatFailsBeforeItsFirstTrialIsReported(String failing, String working, String message) {
        String code =
                "from ray.tune import Tuner, TuneConfig\nfrom ray.tune.schedulers import ASHAScheduler\ndef trial(config): pass\nTuner(trial, %s).fit()";
        assertThat(messages(ProgramFiles.program(code.formatted(failing)))).anyMatch(each -> each.contains(message));
        assertThat(ProgramFiles.needs(ProgramFiles.program(code.formatted(working))))
                .isEqualTo("trial 1x{CPU=1}");
    }

    @Test
    void onlyTheFirstUnlistedCallsOfALibraryAreReported() {
        assertThat(messages(ProgramFiles.program("import vllm\nvllm.a()\nvllm.b()\nvllm.c()\nvllm.d()\nvllm.e()")))
                .hasSize(3);
    }

    @Test
    void anIngressMayPassItsAppToTheBaseClassThatServeAdds() {
        assertThat(needs("""
   from ray import serve
   @serve.deployment
   @serve.ingress(None)
   class Api:
       def __init__(self): super().__init__(None)
   serve.run(Api.bind())
   """)).isEqualTo("Api 1x{CPU=1}");
    }

    @Test
    void tasksThatAreAwaitedOneByOneInATryDoNotAddUp() {
        String task = "@ray.remote\ndef f(): pass\n";
        assertThat(needs(task + "for _ in range(3):\n  try: ray.get(f.remote())\n  except Exception: pass"))
                .isEqualTo("f 1x{CPU=1}");
        assertThat(needs(task + "first = f.remote()\nif open('x'): ray.get(first)\nf.remote()"))
                .endsWith("?[count]");
    }

    @Test
    void theTrialsOfATrainableThatWasNotReadHaveUnknownBundles() {
        assertThat(needs("import pickle\nray.tune.Tuner(pickle.loads(b'')).fit()"))
                .contains("?[bundles]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"RunConfig(stop={})", "CheckpointConfig(checkpoint_frequency=0)", "FailureConfig(fail_fast=True)"
            })
    void trainV2RefusesTunesSettings(String config) {
        assertThatThrownBy(() -> needs("ray.train." + config)).hasMessageContaining("Train v2 refuses");
        assertThatCode(() -> needs("ray.tune." + config)).doesNotThrowAnyException();
    }

    @Test
    void tuneNoLongerTakesALocalDir() {
        assertThat(messages(ProgramFiles.program("ray.tune.run(lambda config: 0, local_dir='runs')")))
                .anyMatch(each -> each.contains("refuse `local_dir`"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ray.data.read_text('x', nonsense=1).count()",
                "ray.data.from_pandas(None, nonsense=1)",
                "ray.data.range(9).write_sql('x', None, nonsense=1)",
                "ray.get([], nonsense=1)\nA.remote()",
                "from ray.air.config import RunConfig\nRunConfig(nonsense=1)\nA.remote()"
            })
    void aKeywordThatRayDoesNotTakeLeavesNoLaterWorkCertain(String code) {
        assertThat(needs(ACTOR + code).split("; ", -1)).allMatch(work -> work.contains("?"));
        assertThat(messages(ProgramFiles.program(ACTOR + code)))
                .anyMatch(message -> message.contains("Ray 2.54 refuses the argument `nonsense`"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ray.air.RunConfig(local_dir='logs')",
                "from ray.tune.logger import NoSuchLogger",
                "import ray.rllib.no_such_module",
                "from ray.tune.integration.xgboost import TuneReportCallback",
                "ray.data.read_nonsense('x')",
                "ray.train.torch.TorchTrainer.can_restore('x')",
                "ray.tune.Tuner(print, run_config=ray.train.RunConfig()).fit()",
                "ray.data.DataContext.get_current().execution_options.resource_limits.cpu = 1",
                "def broken(:\n    pass",
                "ray.init(num_cpus=2)"
            })
    void workIsNotCertainInAProgramThatMayStopFirst(String code) {
        assertThat(needs(ACTOR + code + "\nA.remote()")).contains(ONE_ACTOR + " ?[reached]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"_memory=10**9", "_system_config={}", "local_mode=False", "num_cpus=None"})
    void argumentsThatRayIgnoresWhenItConnectsLeaveWorkCertain(String argument) {
        assertThat(needs(ACTOR + "ray.init('auto', " + argument + ")\nA.remote()"))
                .isEqualTo(ONE_ACTOR);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "while len(ray.nodes()) < %d:\n    time.sleep(1)",
                "while True:\n    joined = len(ray.nodes())\n    if joined >= %d:\n        break\n    time.sleep(1)"
            })
    void aWaitForNodesEndsOnlyIfThatManyRun(String wait) {
        String program = ACTOR + "import time\n" + wait + "\nA.remote()";
        assertThat(needs(program.formatted(2))).isEqualTo(ONE_ACTOR);
        assertThat(needs(program.formatted(3))).contains(ONE_ACTOR + " ?[reached]");
        assertThat(messages(ProgramFiles.program(program.formatted(3))))
                .anyMatch(message -> message.contains("wait for more than the cluster's 2 running nodes"));
    }

    @ParameterizedTest
    @CsvSource({
        "fit 3, project, tool/cli.py",
        "uv run --active fit 3, project, src/tool/cli.py",
        "poetry run fit 3, tool.poetry, tool/cli.py"
    })
    void aCommandOfTheProjectIsFollowedIntoItsFunction(String command, String table, String module) {
        DryRun run = ProgramFiles.read(
                "job.yaml",
                ProgramFiles.job(command),
                "pyproject.toml",
                "[" + table + ".scripts]\nfit = 'tool.cli:main'\n",
                module,
                "import ray, sys\n" + ACTOR
                        + "def main():\n    return [A.remote() for _ in range(int(sys.argv[1]))]\n");
        assertThat(ProgramFiles.needs(run)).isEqualTo("A 3x{CPU=1, GPU=1}");
    }

    @Test
    void uvRunsAModuleAsPythonDoes() {
        DryRun run = ProgramFiles.read(
                "job.yaml",
                ProgramFiles.job("uv run --active -m tool.fit"),
                "tool/fit.py",
                "import ray\n" + ACTOR + "A.remote()");
        assertThat(ProgramFiles.needs(run)).isEqualTo(ONE_ACTOR);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "uv run --extra fit python eval.py",
                "conda activate fit; python eval.py",
                "conda run -n fit python eval.py"
            })
    void aWordThatOnlyLooksLikeTheProjectsCommandIsNotRun(String command) {
        DryRun run = ProgramFiles.read(
                "job.yaml",
                ProgramFiles.job(command),
                "pyproject.toml",
                "[project.scripts]\nfit = 'fit:main'\n",
                "fit.py",
                "import ray\n" + ACTOR + "def main(): A.options(num_gpus=2).remote()\n",
                "eval.py",
                "import ray\n" + ACTOR + "A.remote()");
        assertThat(ProgramFiles.needs(run)).isEqualTo(ONE_ACTOR);
    }

    @Test
    void aGuardedImportOfANameThatRayLacksMayFail() {
        assertThat(
                        needs(
                                ACTOR
                                        + "try:\n  from ray.data import read_lerobot\n  n = 1\nexcept ImportError:\n  n = 8\nA.options(num_gpus=n).remote()"))
                .contains("?[num_gpus]");
    }

    private static final String WEB_APPLICATION =
            "import ray, fastapi\n" + ACTOR + "app = fastapi.FastAPI()\nA.remote()\n";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "uvicorn api.main:app --port 80",
                "python -m uvicorn api.main:app --workers 1",
                "uv run --extra web gunicorn -b localhost:http api.main:app",
                "python start.py"
            })
    void aWebServerImportsItsApplication(String command) {
        DryRun run = ProgramFiles.read(
                "job.yaml",
                ProgramFiles.job(command),
                "api/main.py",
                WEB_APPLICATION,
                "start.py",
                "import uvicorn\nuvicorn.run('api.main:app')");
        assertThat(ProgramFiles.needs(run)).isEqualTo(ONE_ACTOR);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "uvicorn main:app --workers 4",
                "gunicorn -w4 main:app",
                "WEB_CONCURRENCY=4 uvicorn main:app",
                "UVICORN_WORKERS=4 uvicorn main:app",
                "uvicorn main:app $(cat flags)",
                "uvicorn absent:app",
                "gunicorn main:app",
                "find . -exec python {} +"
            })
    void aCommandThatMayRunAProgramSeveralTimesIsNotReadAsOneRun(String command) {
        DryRun run = ProgramFiles.read(
                "job.yaml", ProgramFiles.job(command), "main.py", WEB_APPLICATION, "gunicorn.conf.py", "workers = 4");
        assertThat(run.analyse(WhatIf.NONE).findings())
                .anyMatch(finding -> finding.message().contains("cannot follow"));
    }

    @Test
    void aLoggerFromUnreadCodeLeavesWhatItPrintsKnown() {
        assertThat(
                        needs(
                                ACTOR
                                        + "import structlog, rich\nlogger = [structlog, rich][int(input())].make()\nsizes = [1]\nlogger.info(sizes)\nA.options(num_gpus=sizes[0]).remote()"))
                .isEqualTo(ONE_ACTOR);
    }

    @Test
    void aRouteIsEvaluatedAlthoughTheScriptEndsWithAnExit() {
        String server = ACTOR
                + "import fastapi, sys, uvicorn\napp = fastapi.FastAPI()\n@app.get('/')\ndef start(): A.remote()\n";
        assertThat(needs(server + "sys.exit(uvicorn.run(app) and 0)")).startsWith("A ");
        assertThat(needs(server + "uvicorn.run(app)\nsys.exit(0)")).startsWith("A ");
    }

    @Test
    void aPackageWhoseSourceNeverReachesRayStartsNoWork() {
        assertThat(needs(ACTOR + "import aiohttp_retry\naiohttp_retry.RetryClient()\nA.remote()"))
                .isEqualTo(ONE_ACTOR);
    }

    @ParameterizedTest
    @ValueSource(strings = {"python - <<'END'", "python3 -u <<END", "cd . && python - 3 <<\"END\""})
    void pythonReadsItsProgramFromAHereDocument(String command) {
        DryRun run = ProgramFiles.read(
                "job.yaml",
                ProgramFiles.job("bash run.sh"),
                "run.sh",
                command + "\nimport ray\n" + ACTOR + "A.remote()\nEND\n");
        assertThat(ProgramFiles.needs(run)).isEqualTo(ONE_ACTOR);
    }

    @Test
    void aHereDocumentThatTheShellFillsIsUnknown() {
        DryRun run = ProgramFiles.read(
                "job.yaml",
                ProgramFiles.job("bash run.sh"),
                "run.sh",
                "python - <<END\nimport ray\n" + ACTOR + "A.options(name='$X').remote()\nEND\n");
        assertThat(ProgramFiles.needs(run)).isEqualTo("job ?[code]");
    }

    @Test
    void anUnreadDecoratorMayGiveAClassMoreMembers() {
        assertThat(
                        needs(
                                ACTOR
                                        + "import marshmallow\n@marshmallow.extend\nclass Settings: pass\nSettings.from_dict({})\nA.remote()"))
                .isEqualTo(ONE_ACTOR);
    }

    @Test
    void callingARemoteFunctionDirectlyIsNamedAsTheFault() {
        DryRun run = ProgramFiles.program("@ray.remote\ndef step(): pass\nstep()\n");
        assertThat(run.analyse(WhatIf.NONE).findings())
                .anyMatch(finding -> finding.message().contains("it calls `step` directly"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"'main:app', workers=4", "'main:app', factory=True", "'absent:app'"})
    void uvicornRunIsUnknownUnlessItLoadsAKnownApplicationOnce(String arguments) {
        DryRun run = ProgramFiles.read(
                "job.yaml",
                ProgramFiles.job("python start.py"),
                "main.py",
                WEB_APPLICATION,
                "start.py",
                "import uvicorn\nuvicorn.run(" + arguments + ")");
        assertThat(ProgramFiles.needs(run)).contains("job ?[code]");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            value = {
                "python - <<END && python big.py # A 1x",
                "cat <<END && python big.py # A 1x",
                "cat <<END | bash # job ?[code]",
                "python 3<<END < big.py # job ?[code]"
            })
    void theRestOfAHereDocumentsLineIsNotDropped(String line, String expected) {
        DryRun run = ProgramFiles.read(
                "job.yaml",
                ProgramFiles.job("bash run.sh"),
                "run.sh",
                line + "\npass\nEND\n",
                "big.py",
                "import ray\n" + ACTOR + "A.remote()");
        assertThat(ProgramFiles.needs(run)).contains(expected);
    }

    @Test
    void anAcceleratorConstantOfRayHasItsValue() {
        assertThat(
                        needs(
                                ACTOR
                                        + "from ray.util.accelerators import NVIDIA_TESLA_A10G\nA.options(accelerator_type=NVIDIA_TESLA_A10G).remote()"))
                .isEqualTo(needs(ACTOR + "A.options(accelerator_type='A10G').remote()"));
    }

    @Test
    void aModuleThatItsParentOnlyExportsIsNotCalledMissing() {
        DryRun run = ProgramFiles.program(ACTOR + "ray.util.accelerators.tpu.get_current_pod_name()\nA.remote()\n");
        assertThat(ProgramFiles.needs(run)).isEqualTo(ONE_ACTOR);
    }

    @Test
    void aCallbackThatRegistersItselfAgainIsFollowedOnce() {
        DryRun run = ProgramFiles.program(ACTOR + """
        import scrapy
        class Spider(scrapy.Spider):
            def parse(self, response):
                yield scrapy.Request(response.url, callback=self.parse)
        A.remote()
        scrapy.crawler.CrawlerRunner().crawl(Spider)
        """);
        assertThat(ProgramFiles.needs(run)).isEqualTo(ONE_ACTOR);
    }

    @Test
    void serveRefusesADeploymentsOwnSettingAmongItsActorOptions() {
        assertThatThrownBy(
                        () -> needs(
                                "from ray import serve\n@serve.deployment(ray_actor_options={'num_replicas': 2})\nclass D: pass\nserve.run(D.bind())"))
                .hasMessageContaining("Serve refuses `num_replicas` in `ray_actor_options`");
    }

    @Test
    void aRecursionOfTasksIsAQueueOfThem() {
        assertThat(needs("""
            @ray.remote
            def sort(items):
                if len(items) < 2: return items
                return ray.get(sort.remote(items[1:]))
            ray.get(sort.remote(os.listdir('.')))
            """)).startsWith("sort ").doesNotContain("code");
    }

    @Test
    void theDeeperLevelsOfARecursionMayAskForMore() {
        assertThat(needs("""
            @ray.remote
            def step(): pass
            def descend(depth):
                step.options(num_gpus=depth).remote()
                if os.listdir('.'): descend(depth + 1)
            descend(0)
            """)).contains("num_gpus");
    }

    @Test
    void aFunctionInAThreadIsAwaitedWithItsArguments() {
        assertThat(needs(ACTOR + """
            import asyncio
            def start(gpus, *, cpus): return A.options(num_gpus=gpus, num_cpus=cpus).remote()
            kept = asyncio.run(asyncio.to_thread(start, 2, cpus=3))
            """)).isEqualTo("A 1x{CPU=3, GPU=2}");
    }

    @Test
    void aPackageMayImportItsMembersOnDemand() {
        assertThat(ProgramFiles.needs(ProgramFiles.read(
                        "app.py", "from kit import A\nkept = A.remote()",
                        "kit/__init__.py",
                                "import importlib\ndef __getattr__(name):\n    return getattr(importlib.import_module('.actors', __package__), name)",
                        "kit/actors.py", "import ray\n" + ACTOR)))
                .isEqualTo(ONE_ACTOR);
    }

    @Test
    void onlyAHarmlessCommandIsUnderstoodBehindSudo() {
        assertThat(needs(ACTOR + "os.system('sudo apt update')\nkept = A.remote()"))
                .isEqualTo(ONE_ACTOR);
        assertThat(needs(ACTOR + "os.system('sudo python other.py')\nkept = A.remote()"))
                .contains("?[code]");
    }

    @Test
    void aProgramThatStopsNamesTheException() {
        assertThat(messages(ProgramFiles.program("{}['size']")))
                .singleElement()
                .asString()
                .contains("stops here with an error (`KeyError`)");
    }

    @Test
    void theTrialsOfATrainerTakeTurns() {
        DryRun run = ProgramFiles.program("""
            os.environ['RAY_TRAIN_V2_ENABLED'] = '0'
            from ray import tune
            from ray.train import ScalingConfig
            from ray.train.torch import TorchTrainer
            trainer = TorchTrainer(lambda config: config['lr'], scaling_config=ScalingConfig(num_workers=3, use_gpu=True))
            tune.Tuner(trainer, param_space={'train_loop_config': {'lr': tune.uniform(0, 1)}}, tune_config=tune.TuneConfig(num_samples=4)).fit()
            """);
        assertThat(ProgramFiles.needs(run)).startsWith("TorchTrainer ").doesNotContain("?");
        assertThat(run.analyse(WhatIf.NONE).passes()).isTrue();
    }

    @Test
    void aModelsEvalAndAnArrayAreNoSignOfRay() {
        assertThat(ProgramFiles.needs(ProgramFiles.read(
                        "app.py", "from numpy import array\nimport torch\ntorch.nn.Linear(1, 1).eval().fit()")))
                .isEmpty();
    }

    @Test
    void aHarmlessLibraryThatIsToldToUseRayIsUnknown() {
        String search = "from transformers import Trainer\nTrainer().hyperparameter_search(backend='%s')";
        assertThat(needs(search.formatted("ray"))).contains("?[code]");
        assertThat(needs(search.formatted("optuna"))).isEmpty();
        assertThat(needs("import sklearn\nsklearn.search(engine='ray')")).contains("?[code]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"n == 0", "n == 0 or os.path.exists('stop')"})
    void aTaskThatHoldsAGpuWhileItStartsItselfMayHang(String ends) {
        assertThat(needs("@ray.remote(num_gpus=1)\ndef down(n):\n    if " + ends
                        + ": return 0\n    return ray.get(down.remote(n - 1))\nray.get(down.remote(10))"))
                .contains("?[code]");
    }

    @Test
    void aNameThatAPackageDoesNotMakeOnDemandMayFailToImport() {
        assertThat(ProgramFiles.needs(ProgramFiles.read(
                        "app.py",
                        "import ray\n" + ACTOR
                                + "try: from kit import GPUS\nexcept ImportError: GPUS = 64\nkept = A.options(num_gpus=GPUS).remote()",
                        "kit/__init__.py",
                        "def __getattr__(name): raise AttributeError(name)")))
                .startsWith("A ")
                .endsWith("?[num_gpus]");
    }

    @Test
    void aMethodThatIsReachedOnlyThroughALibrarysObjectIsUnknownWork() {
        String program = ACTOR + """
                import injector
                class Carrier:
                    def move(self): A.remote()
                kept = A.remote()
                injector.Injector().get('carrier').%s()
                """;
        assertThat(needs(program.formatted("move"))).contains("?[code]");
        assertThat(needs(program.formatted("move") + "raise SystemExit(0)")).contains("?[code]");
        assertThat(needs(program.formatted("close"))).isEqualTo(ONE_ACTOR);
    }

    @Test
    void aTypedDictMayListItsBasesInAnyOrder() {
        assertThat(needs(ACTOR + """
            from typing import TypedDict
            class Base(TypedDict): pass
            class More(Base): pass
            class Both(Base, More): pass
            A.remote()
            """)).isEqualTo(ONE_ACTOR);
    }

    @Test
    void aProgramThatAScriptWritesFromAHereDocumentIsFollowed() {
        String program = "import ray\n" + ACTOR + "print('a\\n')\nA.remote()\n";
        for (String start : List.of("cat <<END > fit.py", "mkdir out && cat > ./fit.py <<'END'")) {
            DryRun run = ProgramFiles.read(
                    "job.yaml",
                    ProgramFiles.job("bash run.sh"),
                    "run.sh",
                    start + "\n" + program + "END\npython fit.py\n");
            assertThat(ProgramFiles.needs(run)).isEqualTo(ONE_ACTOR);
            assertThat(run.scenario().workloads().get(1).origin().location().line())
                    .isEqualTo(7);
        }
    }

    @Test
    void aFileThatAScriptWritesWithVariablesHidesTheRepositorysCopy() {
        DryRun run = ProgramFiles.read(
                "job.yaml",
                ProgramFiles.job("bash run.sh"),
                "run.sh",
                "cat <<END > fit.py\n$CODE\nEND\npython fit.py\n",
                "fit.py",
                "");
        assertThat(messages(run)).anyMatch(message -> message.contains("depends on what the script writes"));
    }

    @Test
    void aDeploymentOfServe1IsPlannedAndNamedAsRemoved() {
        DryRun run = ProgramFiles.program(
                "from ray import serve\n@serve.deployment(num_replicas=2)\nclass A: pass\nA.deploy()\n");
        assertThat(ProgramFiles.needs(run)).contains("A 2x{CPU=1} ?[reached]");
        assertThat(messages(run)).anyMatch(message -> message.contains("refuse `Deployment.deploy`"));
    }

    @Test
    void aWebApplicationsLifespanRunsOnce() {
        assertThat(needs(ACTOR + """
            import contextlib, fastapi
            @contextlib.asynccontextmanager
            async def lifespan(app):
                app.state.worker = A.remote()
                yield
            app = fastapi.FastAPI(lifespan=lifespan)
            """)).isEqualTo(ONE_ACTOR + " ?[reached]");
    }

    @Test
    void rllibTakesTheApiStackAndMethodsOfTheRelease() {
        String program = """
            from ray import tune
            from ray.rllib.algorithms.ppo import PPOConfig
            tune.run("PPO", config=PPOConfig().resources(num_gpus=1).%s(num_rollout_workers=3).to_dict())
            """;
        BiFunction<String, String, String> needsOn =
                (release, method) -> ProgramFiles.needs(DryRun.read(new DryRunInputs(
                        List.of(
                                new SourceText("app.py", program.formatted(method)),
                                new SourceText(
                                        "cluster.yaml", ProgramFiles.CLUSTER + "  ray_version: '" + release + "'\n")),
                        FileResolver.NONE)));
        assertThat(needsOn.apply("2.9.3", "rollouts")).isEqualTo("PPO 4x{CPU=1, GPU=1}");
        assertThat(needsOn.apply("2.40.0", "rollouts")).isEqualTo("PPO 4x{CPU=1}");
        assertThat(needsOn.apply("2.39.0", "rollouts")).contains("?[code]");
        assertThat(needsOn.apply("2.54.0", "rollouts")).contains("?[code]");
    }

    @Test
    void theTasksOfTasksThatRunTogetherCountTogether() {
        String tasks = """
            @ray.remote
            def leaf(): pass
            @ray.remote
            def branch():
                for _ in range(2): ray.get([leaf.remote() for _ in range(10)])
            """;
        assertThat(needs(tasks + "ray.get([branch.remote() for _ in range(3)])"))
                .contains("leaf 30x");
        assertThat(needs(tasks + "for _ in range(3): ray.get(branch.remote())")).contains("leaf 10x");
    }

    @Test
    void aWrittenFileThatIsChangedAgainIsUnknown() {
        for (String change : List.of("sed -i s/1/9/ fit.py", "cp big.py fit.py", "echo more >> fit.py")) {
            DryRun run = ProgramFiles.read(
                    "job.yaml",
                    ProgramFiles.job("bash run.sh"),
                    "run.sh",
                    "cat > fit.py <<'END'\npass\nEND\n" + change + "\npython fit.py\n");
            assertThat(ProgramFiles.needs(run)).as(change).contains("?[code]");
        }
    }

    @Test
    void aPinnedVllmWithoutWorkerUseRayStartsNoGroup() {
        String program = """
            import ray, vllm
            @ray.remote(num_gpus=1)
            class Engine:
                def __init__(self):
                    given = vllm.AsyncEngineArgs("m")
                    given.worker_use_ray = True
                    vllm.AsyncLLMEngine.from_engine_args(given)
            kept = Engine.remote()
            """;
        String job = """
            apiVersion: ray.io/v1
            kind: RayJob
            metadata: {name: job}
            spec:
              clusterSelector: {ray.io/cluster: lab}
              entrypoint: python app.py
              runtimeEnvYAML: "pip: [vllm==%s]"
            """;
        assertThat(ProgramFiles.needs(ProgramFiles.read("job.yaml", job.formatted("0.6.1"), "app.py", program)))
                .contains("vllm 1x");
        assertThat(ProgramFiles.needs(ProgramFiles.read("job.yaml", job.formatted("0.7.0"), "app.py", program)))
                .isEqualTo("Engine 1x{CPU=1, GPU=1}");
    }
}
