package dev.berth.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.app.live.http.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Opens what earlier releases stored, and compares it with what that release itself read from it. Commit 9452829 wrote
 * the files under {@code stored/1}, and commit e93149d the others. {@code .ci/packages} runs this on the installed
 * package too.
 */
class StoredFilesTest {
    private static final Path STORED = Path.of("src/test/resources/stored").toAbsolutePath();

    private Cli cli;

    @BeforeEach
    void makeFolder(@TempDir Path folder) {
        cli = new Cli(folder);
    }

    @Test
    void aScenarioOpensWhole() {
        assertHolds(cli.run("show", "--json", STORED.resolve("1/scenario.yaml").toString()), "1/scenario.json");
    }

    @Test
    void aProjectOpensWhole() {
        assertHolds(cli.run("show", "--json", STORED.resolve("project").toString()), "project.json");
    }

    @Test
    void aRecordingOpensWhole() throws IOException {
        Path store = Files.copy(STORED.resolve("history-1.db"), cli.folder.resolve("night.db"));
        assertHolds(cli.run("history", "--json", "--store", store.toString()), "history-1.json");
    }

    private static void assertHolds(Cli.Run run, String earlierAnswer) {
        assertThat(run.status()).as(run.err()).isZero();
        List<String> lost = new ArrayList<>();
        collectLost(Json.parse(Cli.resource("stored/" + earlierAnswer)).orElseThrow(), run.json(), "", lost);
        assertThat(lost).isEmpty();
    }

    /** A later release may add fields. */
    private static void collectLost(JsonNode before, JsonNode now, String path, List<String> lost) {
        if (before.isObject()) {
            before.forEachEntry((key, value) -> collectLost(value, now.path(key), path + "/" + key, lost));
        } else if (before.isArray() && before.size() == now.size()) {
            for (int index = 0; index < before.size(); index++) {
                collectLost(before.get(index), now.path(index), path + "/" + index, lost);
            }
        } else if (!Json.same(before, now)) {
            lost.add(path + " was " + before + " and is " + now);
        }
    }
}
