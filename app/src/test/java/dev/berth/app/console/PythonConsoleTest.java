package dev.berth.app.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import javafx.scene.input.KeyCode;
import org.fxmisc.richtext.CodeArea;
import org.junit.jupiter.api.Test;

class PythonConsoleTest extends ConsoleRobot {
    private static final String JOB = """
            cluster:
              node_types:
                gpu: {resources: {CPU: 8, GPU: 4}, labels: {ray.io/accelerator-type: H100, zone: east}, max_workers: 2}
            workloads: [{name: nightly, kind: job, entrypoint: python score.py}]
            """;
    private static final String SCRIPT = """
            import ray
            GPU = 'h100'
            @ray.remote(num_gpus=1, label_selector={'ray.io/accelerator-type': GPU})
            class Scorer: pass
            pool = [Scorer.remote() for _ in range(4)]
            """.replace("\n", "\r\n");

    @Test
    void aJobLeadsToItsScriptWhichIsFixedAndCompleted() {
        Path script = Path.of(cli.file("score.py", SCRIPT));
        start(cli.file("job.yaml", JOB));
        sees("#inspector", "no-match", "score.py:2");
        clickOn("Select ray.io/accelerator-type: H100");
        sees(".call-result", "4 × H100, launches 1 host");
        keys(KeyCode.SHORTCUT, KeyCode.S);
        assertThat(script).content().isEqualTo(SCRIPT.replace("h100", "H100"));

        keys(KeyCode.SHORTCUT, KeyCode.END);
        CodeArea area = editor();
        interact(() -> area.appendText("Scorer.options(label_selector={'"));
        write("zo");
        sees(".completions", "zone");
        type(KeyCode.ENTER);
        sees(".completions", "east");
        type(KeyCode.ENTER);
        interact(() -> area.appendText("'}).remote()"));
        assertThat(onFx(() -> area.getText())).endsWith("{'zone': 'east'}).remote()");
        sees(".call-result", "1 × H100, launches 1 host");
    }

    @Test
    void aValueIsFixedInTheConfigurationFileThatTheProgramReads() {
        cli.file("score.py", "import yaml\n" + SCRIPT.replace("'h100'", "yaml.safe_load(open('pool.yaml'))['gpu']"));
        Path settings = Path.of(cli.file("pool.yaml", "gpu: h100\n"));
        start(cli.file("job.yaml", JOB));
        sees("#inspector", "no-match", "pool.yaml:1");
        clickOn("Select ray.io/accelerator-type: H100");
        sees("#inspector", "Everything runs");
        keys(KeyCode.SHORTCUT, KeyCode.S);
        assertThat(settings).hasContent("gpu: H100");
    }
}
