package dev.berth.app.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.app.Cli;
import dev.berth.app.live.http.Json;
import dev.berth.service.live.ConnectionSettings;
import dev.berth.service.settings.ConsoleSettings;
import dev.berth.service.settings.ConsoleStateStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The stored texts here are formats that were released: every later Berth must open them. */
class FileConsoleStateStoreTest {
    private static final String SETTINGS_1 = """
    {"version": 1, "dark": false, "layout": {"left": 200.0}, "hidden": ["bottom"], "openFiles": ["/a.yaml"], "recentFiles": ["/b.yaml"],
     "connections": [{"name": "prod", "address": "https://ray.example/x", "colour": "red", "readOnly": true, "usesRayToken": false,
                      "caFile": null, "rayCluster": "demo", "namespace": "ml", "context": null}]}
    """;

    @TempDir
    Path home;

    @Test
    void opensVersionOneAndWritesItBack() throws IOException {
        Files.writeString(home.resolve("settings.json"), SETTINGS_1);
        ConsoleSettings settings = new FileConsoleStateStore(home).settings();
        assertThat(settings)
                .isEqualTo(new ConsoleSettings(
                        false,
                        Map.of("left", 200.0),
                        List.of("bottom"),
                        List.of("/a.yaml"),
                        List.of("/b.yaml"),
                        List.of(new ConnectionSettings(
                                "prod", "https://ray.example/x", "red", true, false, null, "demo", "ml", null)),
                        "",
                        Map.of(),
                        ConsoleSettings.Habits.DEFAULT));
        new FileConsoleStateStore(home).save(settings);
        assertThat(Json.parse(Files.readString(home.resolve("settings.json")))
                        .orElseThrow()
                        .properties())
                .containsAll(Json.parse(SETTINGS_1).orElseThrow().properties());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "{\"version\": 1, \"dark",
                "[]",
                "null",
                "{\"version\": 1, \"layout\": 3}",
                "{\"version\": 1, \"connections\": [null]}",
                "{\"version\": 1, \"connections\": [{}]}",
                "{\"version\": 99}"
            })
    void damagedSettingsGiveTheDefaultsAndAreSetAside(String text) throws IOException {
        Files.writeString(home.resolve("settings.json"), text);
        assertThat(new FileConsoleStateStore(home).settings()).isEqualTo(ConsoleSettings.DEFAULT);
        new FileConsoleStateStore(home).save(ConsoleSettings.DEFAULT);
        assertThat(home.resolve("settings.unreadable.json")).hasContent(text);
    }

    @Test
    void recoversWhatAnEndedConsoleLeftButNotWhatARunningOneHolds() throws IOException {
        new FileConsoleStateStore(home).keep(List.of(new ConsoleStateStore.Unsaved("running.yaml", null, "x", "")));
        Files.writeString(
                home.resolve("unsaved/old.json"),
                "{\"version\": 1, \"process\": 1, \"started\": -1, \"texts\": [{\"name\": \"a.yaml\", \"path\": \"/a.yaml\", \"text\": \"new\", \"base\": \"old\"}]}");
        FileConsoleStateStore store = new FileConsoleStateStore(home);
        assertThat(store.recover()).containsExactly(new ConsoleStateStore.Unsaved("a.yaml", "/a.yaml", "new", "old"));
        assertThat(home.resolve("unsaved/old.json")).exists();
        store.keep(List.of());
        assertThat(home.resolve("unsaved/old.json")).doesNotExist();
    }

    @Test
    void opensTheSettingsThatBerth010Wrote() throws IOException {
        Files.writeString(home.resolve("settings.json"), Cli.resource("stored/1/settings.json"));
        assertThat(new FileConsoleStateStore(home).settings())
                .isEqualTo(new ConsoleSettings(
                        false,
                        Map.of("left", 200.0),
                        List.of("bottom"),
                        List.of("/a.yaml"),
                        List.of("/b.yaml"),
                        List.of(new ConnectionSettings(
                                "prod", "https://ray.example/x", "red", true, false, "/ca.pem", "demo", "ml", "gke")),
                        "",
                        Map.of(),
                        ConsoleSettings.Habits.DEFAULT));
    }
}
