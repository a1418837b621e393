package dev.berth.app.live.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.app.Cli;
import dev.berth.app.FakeKube;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DraftedManifestTest {
    @Test
    void replacesTheLiveOneWithNoDashboardAndNoMachines(@TempDir Path folder) {
        Cli cli = new Cli(folder);
        try (FakeKube kube = new FakeKube().startFor(cli)) {
            ObjectNode draft = kube.cluster.deepCopy();
            draft.withObject("/spec/workerGroupSpecs/0").put("maxReplicas", 7);
            Cli.Run run = cli.run("show", "--raycluster", "demo", cli.file("draft.json", draft.toString()));
            assertThat(run.out()).as(run.err()).contains("max_workers: 7");
        }
    }
}
