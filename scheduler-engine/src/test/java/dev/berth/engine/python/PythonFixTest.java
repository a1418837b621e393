package dev.berth.engine.python;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.fix.Fixer;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.text.SourceText;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PythonFixTest {
    private static final String HEAD = "import argparse, os, ray\n";
    private static final String USE = "@ray.remote(label_selector={'zone': zone})\ndef f(): pass\nf.remote()\n";

    private static Map<String, String> repaired(String... files) {
        DryRun run = ProgramFiles.read(files);
        Fixer.Repair repair = new Fixer(run, run.analyse(WhatIf.NONE), Fixer.THOROUGH).repair();
        assertThat(repair.remaining()).noneMatch(Finding::isError);
        return repair.sources().stream().collect(Collectors.toMap(SourceText::name, SourceText::text));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "zone = 'eastt'\n",
                "# Zoné 東 😀\r\nzone = \"eastt\"\r\n",
                "zone = os.environ.get('ZONE', 'eastt')\n",
                "p = argparse.ArgumentParser()\np.add_argument('--zone', default='eastt')\nzone = p.parse_args().zone\n"
            })
    void editsTheValueWhereItIsWritten(String source) {
        String code = HEAD + source + USE;
        assertThat(repaired("job.yaml", ProgramFiles.job("python app.py"), "app.py", code))
                .containsEntry("app.py", code.replace("eastt", "east"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "python app.py --zone eastt",
                "python app.py --zone=eastt",
                "ZONE=eastt python app.py",
                "python app.py\n    runtime_env: {env_vars: {ZONE: eastt}}"
            })
    void editsTheManifestWhereTheValueComesFromIt(String command) {
        String code = HEAD
                + "p = argparse.ArgumentParser()\np.add_argument('--zone', default=os.getenv('ZONE'))\nzone = p.parse_args().zone\n"
                + USE;
        assertThat(repaired("job.yaml", ProgramFiles.job(command), "app.py", code))
                .containsEntry("app.py", code)
                .containsEntry("job.yaml", ProgramFiles.job(command).replace("eastt", "east"));
    }

    @Test
    void editsCodeInAConfigMap() {
        String manifest =
                ProgramFiles.job("python /code/app.py") + "---\napiVersion: v1\nkind: ConfigMap\ndata:\n  app.py: |\n"
                        + (HEAD + "zone = 'eastt'\n" + USE).indent(4);
        assertThat(repaired("job.yaml", manifest)).containsEntry("job.yaml", manifest.replace("eastt", "east"));
    }

    @Test
    void shrinksThePoolThatStarvesItsTasks() {
        String code = HEAD
                + "N = 16\n@ray.remote(num_cpus=1)\nclass A: pass\n@ray.remote\ndef f(): pass\npool = [A.remote() for _ in range(N)]\nf.remote()\n";
        assertThat(repaired("app.py", code)).containsEntry("app.py", code.replace("16", "15"));
    }

    @Test
    void addsAnArgumentInTheMannerOfTheOthers() {
        String code = HEAD + """
                bundles = [{"CPU": 1}]
                group = ray.util.placement_group(
                    bundles,
                )
                @ray.remote(label_selector={"zone": "%s"})
                def f(): pass
                f.options(placement_group=group).remote()
                """;
        String zone = ProgramFiles.read("app.py", code.formatted("east"))
                        .analyse(WhatIf.NONE)
                        .passes()
                ? "west"
                : "east";
        assertThat(repaired("app.py", code.formatted(zone)).get("app.py"))
                .contains("    bundles,\n    bundle_label_selector=[{\"zone\": \"" + zone + "\"}] * len(bundles),\n)");
    }
}
