package dev.berth.engine.python;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.explain.PlanAnalysis;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.fix.Fixer;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.text.SourceText;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesFromFilesTest {
    private static final String USE = """

 import ray
 @ray.remote(num_cpus=1, label_selector={"zone": zone})
 class A: pass
 pool = [A.remote() for _ in range(count)]
 """;
    private static final String HYDRA = """
 import hydra
 @hydra.main(config_path="conf", config_name="train", version_base=None)
 def main(config):
     global zone, count
     zone, count = config.pool.zone, config.pool.count
 main()
 """;

    /** A command, the program's way to its values, and the file that holds them. */
    static Stream<Arguments> files() {
        return Stream.of(
                arguments(
                        "python app.py",
                        "import yaml\nwith open('pool.yaml') as f:\n    c = yaml.safe_load(f)\nzone, count = c['zone'], c['count']",
                        "pool.yaml",
                        "zone: eastt  # near\ncount: 3\n"),
                arguments(
                        "python app.py",
                        "import yaml\nc = yaml.safe_load(open('pool.yaml'))\nzone, count = c['zone'], c['count']",
                        "pool.yaml",
                        "zone: \"eastt\"\r\ncount: 3\r\n"),
                arguments(
                        "python app.py",
                        "import json, pathlib\nc = json.loads((pathlib.Path(__file__).parent / 'conf' / 'pool.json').read_text())\nzone, count = c['zone'], c['count']",
                        "conf/pool.json",
                        "{\"zone\": \"eastt\", \"count\": 3}"),
                arguments(
                        "python app.py",
                        "import tomllib\nc = tomllib.load(open('pool.toml', 'rb'))['pool']\nzone, count = c['zone'], c['count']",
                        "pool.toml",
                        "[pool]\nzone = \"eastt\" # near\ncount = 3\n"),
                arguments(
                        "python app.py",
                        "import os, dotenv\ndotenv.load_dotenv()\nzone, count = os.environ['ZONE'], int(os.getenv('COUNT', 1))",
                        ".env",
                        "# sizes\nexport ZONE=\"eastt\"\nCOUNT=3\n"),
                arguments(
                        "python app.py count=3",
                        "from omegaconf import OmegaConf\nc = OmegaConf.merge(OmegaConf.load('pool.yaml'), OmegaConf.from_cli())\nzone, count = c.zone, c.total",
                        "pool.yaml",
                        "zone: eastt\ncount: 1\ntotal: ${count}\n"),
                arguments("python app.py pool.count=3", HYDRA, "conf/train.yaml", "pool:\n  zone: eastt\n  count: 1\n"),
                arguments(
                        "bash run.sh 3",
                        "import os, sys\nzone, count = os.environ['ZONE'], int(sys.argv[1])",
                        "run.sh",
                        "#!/bin/bash\nset -e\nexport ZONE=${ZONE:-eastt}\npython app.py \"$1\"\n"),
                arguments(
                        "bash -c 'source vars.sh && python app.py'",
                        "import os\nzone, count = os.environ['ZONE'], int(os.environ['COUNT'])",
                        "vars.sh",
                        "export ZONE=eastt COUNT=$((1 + 2))\n"),
                arguments(
                        "bash run.sh",
                        HYDRA.replace("config.pool.count", "3"),
                        "run.sh",
                        "python app.py \\\n  pool.zone=eastt\n"));
    }

    @ParameterizedTest
    @MethodSource("files")
    void readsAValueAndFixesItWhereItIsWritten(String command, String loading, String file, String text) {
        DryRun run = ProgramFiles.read(
                "job.yaml",
                ProgramFiles.job(command),
                "app.py",
                loading + USE,
                "conf/train.yaml",
                "pool: {zone: west}",
                file,
                text);
        assertThat(ProgramFiles.needs(run)).isEqualTo("A 3x{CPU=1}");
        PlanAnalysis analysis = run.analyse(WhatIf.NONE);
        assertThat(analysis.findings())
                .filteredOn(Finding::isError)
                .extracting(finding -> finding.location().file())
                .containsOnly(file);
        assertThat(new Fixer(run, analysis, Fixer.THOROUGH).repair().sources())
                .filteredOn(source -> source.name().equals(file))
                .extracting(SourceText::text)
                .containsExactly(text.replace("eastt", "east"));
    }

    @Test
    void composesHydraGroupsInTheOrderOfTheirDefaults() {
        String[] files = {
            "job.yaml",
            "",
            "app.py",
            HYDRA + USE,
            "conf/train.yaml",
            "defaults:\n  - pool: small\n  - _self_\npool:\n  zone: east\n",
            "conf/pool/small.yaml",
            "zone: west\ncount: 1\n",
            "conf/pool/large.yaml",
            "count: 6\n"
        };
        files[1] = ProgramFiles.job("python app.py");
        assertThat(ProgramFiles.needs(ProgramFiles.read(files))).isEqualTo("A 1x{CPU=1}");
        files[1] = ProgramFiles.job("python app.py pool=large");
        assertThat(ProgramFiles.needs(ProgramFiles.read(files))).isEqualTo("A 6x{CPU=1}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "open('absent.yaml')",
                "open('broken.yaml')",
                "open('tagged.yaml')",
                "(open('pool.yaml', 'w'), open('pool.yaml'))[1]"
            })
    void callsUnknownWhatItCannotRead(String opening) {
        DryRun run = ProgramFiles.read(
                "app.py",
                "import yaml\nzone, count = 'east', yaml.safe_load(" + opening + ")['count']" + USE,
                "broken.yaml",
                "count: [3",
                "tagged.yaml",
                "count: !!python/object/apply:f []",
                "pool.yaml",
                "count: 3");
        assertThat(ProgramFiles.needs(run)).contains("?[count]");
    }

    @Test
    void followsAProgramThatAnotherStarts() {
        DryRun run = ProgramFiles.read(
                "launch.py",
                "import subprocess, sys\nsubprocess.run([sys.executable, 'app.py', str(2 * 2)], check=True)",
                "app.py",
                "import sys\nzone, count = 'east', int(sys.argv[1])" + USE);
        assertThat(ProgramFiles.needs(run)).isEqualTo("A 4x{CPU=1}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"./my-launcher --hosts 4", "eval \"$COMMAND\"", "source absent.sh", "bash run.sh", "if ("})
    void callsAJobUnknownWhoseScriptItCannotFollow(String script) {
        assertThat(ProgramFiles.needs(ProgramFiles.read("job.yaml", ProgramFiles.job("bash run.sh"), "run.sh", script)))
                .isEqualTo("job ?[code]");
    }

    @Test
    void countsAnActorUnderFortyNestedBranchesOnce() {
        StringBuilder code = new StringBuilder(
                "import time\n@ray.remote(num_cpus=1)\nclass A: pass\ndef level0(): return A.remote()\n");
        for (int level = 1; level <= 40; level++) {
            code.append(
                    "def level%d():\n    if time.time() > %d:\n        return level%d()\n    else:\n        return level%d()\n"
                            .formatted(level, level, level - 1, level - 1));
        }
        assertThat(ProgramFiles.needs(ProgramFiles.program(code + "a = level40()\n")))
                .contains("A 1x{CPU=1}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "open(c['zone'])",
                "import boto3\nboto3.client(**c)",
                "def save(zone, count): open(zone)\nsave(**dict(c))"
            })
    void leavesAValueThatTheProgramAlsoUsesForSomethingElse(String otherUse) {
        DryRun run = ProgramFiles.read(
                "app.py",
                "import yaml\nc = yaml.safe_load(open('pool.yaml'))\nzone, count = c['zone'], c['count']" + USE
                        + otherUse,
                "pool.yaml",
                "zone: eastt\ncount: 1\n");
        assertThat(new Fixer(run, run.analyse(WhatIf.NONE), Fixer.THOROUGH)
                        .repair()
                        .remaining())
                .anyMatch(Finding::isError);
    }
}
