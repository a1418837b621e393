package dev.berth.app.push;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.app.Cli;
import dev.berth.app.FakeRay;
import dev.berth.app.live.Json;
import dev.berth.app.store.FolderStore;
import dev.berth.app.store.VersionedFile;
import dev.berth.engine.source.YamlText;
import dev.berth.views.port.Connection;
import dev.berth.views.port.Settings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import mockwebserver3.MockResponse;
import mockwebserver3.SocketEffect;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PushTest {
    private static final String GROUP =
            "{name: hold, kind: placement_group, bundles: [{CPU: 1}], bundle_label_selector: [{zone: b}]}";
    private static final String SERVE =
            "{name: Model, kind: serve_deployment, application: llm, ray_actor_options: {label_selector: {zone: b}}}";

    private final FakeRay ray = new FakeRay().start();
    private Cli cli;

    @BeforeEach
    void start(@TempDir Path folder) {
        cli = new Cli(folder);
        cli.environment.put("RAY_API_SERVER_ADDRESS", ray.address());
    }

    @AfterEach
    void stop() {
        ray.close();
    }

    private Cli.Run push(String workloads, String... flags) {
        return cli.run(Stream.concat(
                        Stream.of("push", "--wait", "0", cli.file("w.yaml", "workloads: [" + workloads + "]")),
                        Stream.of(flags))
                .toArray(String[]::new));
    }

    private Cli.Run undo() {
        return cli.run("undo", "--yes", "--wait", "0");
    }

    private List<Change.State> journal() {
        return new Journal(cli.folder.resolve("home"))
                .entries().stream()
                        .flatMap(entry -> entry.changes().stream())
                        .map(Change::state)
                        .toList();
    }

    /** Answers "y" at the prompt, after doing something to the cluster while the user thinks. */
    private void meanwhile(Runnable change) {
        cli.interactive = true;
        cli.input = new ByteArrayInputStream("y\n".getBytes(UTF_8)) {
            @Override
            public synchronized int read(byte[] into, int offset, int length) {
                change.run();
                return super.read(into, offset, length);
            }
        };
    }

    @Test
    void aServePushChangesOneSelectorAndUndoRestoresIt() throws IOException {
        JsonNode before = ServeApplier.deployedConfig(ray.serve());
        Cli.Run run = push(SERVE, "--yes");
        assertThat(run.out())
                .contains(
                        "- ray_actor_options.label_selector: {zone: nowhere}",
                        "+ ray_actor_options.label_selector: {zone: b}",
                        "Its only replica restarts",
                        "as planned");
        assertThat(run.status()).isZero();
        ObjectNode expected = before.deepCopy();
        expected.withObject("/applications/0/deployments/0/ray_actor_options")
                .<ObjectNode>set("label_selector", Json.object().put("zone", "b"))
                .remove("fallback_strategy");
        assertThat(Json.parse(ray.writes().get(0).getBody().utf8())).contains(expected);
        assertThat(Files.readString(VersionedFile.in(cli.folder.resolve("home/pushes"))
                        .get(0)
                        .path()))
                .contains("\"version\" : 1")
                .doesNotContain(FakeRay.SECRET);
        assertThat(undo().status()).isZero();
        assertThat(ServeApplier.deployedConfig(ray.serve())).isEqualTo(before);
        assertThat(journal()).containsExactly(Change.State.UNDONE);
    }

    @Test
    void optionsThatWereInCodeAreKeptAndUndoLeavesNoTrace() {
        JsonNode before = ServeApplier.deployedConfig(ray.serve());
        ((ObjectNode) ray.serve())
                .withObject("/applications/other/deployments/Model/deployment_config/ray_actor_options")
                .put("num_cpus", 0.25);
        assertThat(push(SERVE.replace("llm", "other"), "--yes").out()).contains("only the selectors are pushed");
        assertThat(ray.serve()
                        .at("/applications/other/deployed_app_config/deployments/0/ray_actor_options")
                        .toString())
                .isEqualTo("{\"num_cpus\":0.25,\"label_selector\":{\"zone\":\"b\"}}");
        undo();
        assertThat(ray.serve()
                        .at(
                                "/applications/other/deployments/Model/deployment_config/ray_actor_options/label_selector/zone")
                        .asText())
                .isEqualTo("nowhere");
        assertThat(ServeApplier.deployedConfig(ray.serve())).isEqualTo(before);
    }

    @Test
    void undoRefusesIfSomeoneHasChangedTheFieldSince() {
        push(SERVE, "--yes");
        ((ObjectNode) ray.serve())
                .withObject("/applications/llm/deployed_app_config/deployments/0/ray_actor_options/label_selector")
                .put("zone", "c");
        assertThat(undo().all()).contains("Someone has changed", "{zone: c}", "nothing was applied");
        assertThat(ray.writes()).hasSize(1);
        assertThat(journal()).containsExactly(Change.State.APPLIED);
    }

    @Test
    void usersTextTravelsAsData() {
        String name = "a\"; $HOME `id` ${X}'";
        assertThat(push(GROUP.replace("hold", YamlText.quoted(name)), "--yes").status())
                .isZero();
        assertThat(ray.writes().get(0).getBody().utf8()).doesNotContain("$");
        assertThat(ray.changes.get(0).at("/args/name").asText()).isEqualTo(name);
        assertThat(undo().out()).contains("removed");
    }

    @Test
    void aRequestIsSavedWithItsSelectorsAndPutBack() {
        JsonNode old = Json.parse(
                        "[{\"resources\": {\"GPU\": 1}, \"label_selector\": {\"zone\": \"in(a,b)\"}, \"count\": 1}]")
                .orElseThrow();
        ray.request = old;
        assertThat(push(
                                "{name: floor, kind: request_resources, bundles: [{CPU: 1}, {CPU: 1}], bundle_label_selectors: [{zone: a}, {zone: a}]}",
                                "--yes")
                        .out())
                .contains("replaces the present one", "the request is set");
        assertThat(ray.request.toString())
                .isEqualTo("[{\"resources\":{\"CPU\":1},\"label_selector\":{\"zone\":\"a\"},\"count\":2}]");
        assertThat(undo().status()).isZero();
        assertThat(ray.request).isEqualTo(old);
    }

    @Test
    void aRequestIsNotCalledSetUntilRaysStatusShowsIt() {
        ray.statusLags = true;
        assertThat(push("{name: floor, kind: request_resources, bundles: [{CPU: 1}]}", "--yes")
                        .out())
                .contains("does not show it yet")
                .doesNotContain("the request is set");
    }

    @Test
    void aJobIsSubmittedAndItsCommandStaysOutOfTheJournal() throws IOException {
        assertThat(push(
                                "{name: etl, kind: job, entrypoint: 'python etl.py --key=hunter2', entrypoint_label_selector: {zone: b}}",
                                "--yes")
                        .status())
                .isZero();
        assertThat(ray.writes().get(0).getBody().utf8())
                .contains("hunter2", "\"entrypoint_label_selector\":{\"zone\":\"b\"}");
        assertThat(Files.readString(VersionedFile.in(cli.folder.resolve("home/pushes"))
                        .get(0)
                        .path()))
                .doesNotContain("hunter2");
        assertThat(undo().out()).contains("stopped");
    }

    @Test
    void landingElsewhereIsUnlikeThePlan() {
        ray.landsOn = FakeRay.SPOT;
        Cli.Run run = push(GROUP, "--yes");
        assertThat(run.status() + run.out()).startsWith("1").contains("unlike the plan");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    {name: hold, kind: placement_group, bundles: [{CPU: 1}]}                                     | --json      | 2 | Add --yes
    {name: hold, kind: placement_group, bundles: [{CPU: 1}]}                                     | --diff-only | 0 | + bundles: [{CPU: 1}]
    {name: hold, kind: placement_group, bundles: [{CPU: 99}]}                                    | --yes       | 1 | too-big
    {name: mem, kind: placement_group, bundles: [{CPU: 1}]}                                      | --yes       | 1 | cannot be changed in place
    {name: Imp, kind: serve_deployment, ray_actor_options: {label_selector: {zone: a}}}          | --yes       | 1 | started from code
    {name: t, kind: train}                                                                       | --yes       | 0 | --as python
    """)
    void appliesNothing(String workload, String flag, int status, String message) {
        Cli.Run run = push(workload, flag);
        assertThat(run.status() + run.all()).startsWith(String.valueOf(status)).contains(message);
        assertThat(ray.writes()).isEmpty();
        assertThat(journal()).isEmpty();
    }

    @Test
    void forceOverrulesAnErrorButNotAReadOnlyConnection() throws IOException {
        push(GROUP.replace("CPU: 1", "CPU: 99"), "--yes", "--force");
        assertThat(ray.writes()).hasSize(1);
        new FolderStore(cli.folder.resolve("home"))
                .save(new Settings(
                        true,
                        Map.of(),
                        List.of(),
                        List.of(),
                        List.of(),
                        List.of(new Connection(
                                "prod", ray.address() + "/", "red", true, false, null, null, null, null))));
        assertThat(push(SERVE, "--yes", "--force").all()).contains("`prod` is read-only");
        assertThat(undo().all()).contains("`prod` is read-only");
        assertThat(ray.writes()).hasSize(1);
    }

    @Test
    void aGroupsFallbackIsSentAsTheOneChoiceThatThePlanMade() {
        assertThat(push(
                                "{name: hold, kind: placement_group, bundles: [{GPU: 8}], fallback_strategy: [{bundles: [{CPU: 1}], bundle_label_selector: [{zone: b}]}]}",
                                "--yes")
                        .status())
                .isZero();
        assertThat(ray.changes.get(0).path("args").toString())
                .isEqualTo(
                        "{\"name\":\"hold\",\"bundles\":[{\"CPU\":1}],\"bundle_label_selector\":[{\"zone\":\"b\"}],\"strategy\":\"PACK\"}");
    }

    @Test
    void aCutOffListIsTheClustersFaultAndForceOverrulesIt() {
        ((ObjectNode) ray.routes.get("/api/v0/actors").at("/data/result")).put("num_filtered", 20_000);
        Cli.Run run = push(GROUP, "--yes");
        assertThat(run.status() + run.all()).startsWith("3").contains("cut short", "nothing was applied");
        assertThat(push(GROUP, "--diff-only").status()).isEqualTo(3);
        assertThat(ray.writes()).isEmpty();
        assertThat(push(GROUP, "--yes", "--force").status()).isZero();
    }

    @Test
    void aStalePlanIsNotApplied() {
        meanwhile(() -> ((ObjectNode) ray.routes.get("/nodes").at("/data/nodeLogicalResources"))
                .put(FakeRay.GPU, "4.0/4.0 CPU"));
        Cli.Run run = push(GROUP);
        assertThat(run.status() + run.err()).startsWith("3").contains("has changed since the plan was shown");
        assertThat(ray.writes()).isEmpty();
    }

    @Test
    void aRivalGroupMakesThePlanStaleBeforeTheUsageTextShowsIt() {
        meanwhile(() -> ray.groups()
                .addObject()
                .put("name", "rival")
                .put("state", "CREATED")
                .putArray("bundles")
                .addObject()
                .put("node_id", FakeRay.GPU)
                .putObject("unit_resources")
                .put("CPU", 4));
        Cli.Run run = push(GROUP);
        assertThat(run.status() + run.err()).startsWith("3").contains("has changed since the plan was shown");
        assertThat(ray.writes()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"v1, 0, as planned", "v2, 1, not listed here"})
    void usageThatOutlivesItsWorkIsReadAgainWhereRayReportsLate(String autoscaler, int status, String message) {
        ray.routes.put("/api/cluster_status", FakeRay.captured(autoscaler + "-cluster-status"));
        JsonNode late = ray.routes.get("/nodes").deepCopy();
        late.withObject("/data/nodeLogicalResources").put(FakeRay.GPU, "4.0/4.0 CPU");
        ray.faults.put("GET /nodes", asked -> {
            ray.faults.clear();
            return FakeRay.json(late);
        });
        Cli.Run run = push(GROUP, "--yes");
        assertThat(run.status() + run.all()).startsWith(String.valueOf(status)).contains(message);
    }

    @Test
    void anotherClusterAtTheSameAddressIsNotPushedTo() {
        meanwhile(() -> ((ObjectNode) ray.routes.get("/api/version")).put("session_name", "other"));
        assertThat(push(GROUP).err()).contains("no longer the cluster");
        assertThat(ray.writes()).isEmpty();
    }

    @Test
    void aClusterThatDiesMidwayLeavesTheJournalTrueAndUndoTakesBackWhatWasApplied() {
        JsonNode before = ServeApplier.deployedConfig(ray.serve());
        ray.faults.put(
                "POST",
                asked -> new MockResponse.Builder()
                        .onResponseStart(new SocketEffect.CloseSocket())
                        .build());
        Cli.Run run = push(GROUP + ", " + SERVE + ", {name: j, kind: job, entrypoint: ls}", "--yes");
        assertThat(run.status()).isEqualTo(3);
        assertThat(run.out())
                .containsPattern("llm/Model +applied")
                .containsPattern("hold +sent, outcome unknown")
                .containsPattern("Job j +not applied");
        assertThat(journal()).containsExactly(Change.State.APPLIED, Change.State.SENT, Change.State.PENDING);
        ray.faults.clear();
        assertThat(undo().status()).isZero();
        assertThat(ServeApplier.deployedConfig(ray.serve())).isEqualTo(before);
        assertThat(journal()).containsExactly(Change.State.UNDONE, Change.State.UNDONE, Change.State.PENDING);
    }

    @Test
    void aRefusalIsRecordedAsOne() {
        ray.faults.put("PUT", asked -> FakeRay.answer(400, "text/plain", "bad config"));
        assertThat(push(SERVE, "--yes").status()).isEqualTo(3);
        assertThat(journal()).containsExactly(Change.State.REFUSED);
    }

    /** A released format: every later Berth must be able to undo this. */
    @Test
    void undoesAJournalEntryOfVersionOne() {
        cli.file("home/pushes/old.json", """
    {"version": 1, "id": "old", "time": "2026-01-01T00:00:00Z", "session": "session_2026-12-25_16-27-49_009369_3",
     "connection": {"name": "lab", "address": "%s", "colour": "green", "readOnly": false, "usesRayToken": true},
     "changes": [{"kind": "SERVE", "title": "Serve deployment llm/Model", "target": {"application": "llm", "name": "Model", "new_entry": false},
                  "before": {"/ray_actor_options/label_selector": null}, "after": {"/ray_actor_options/label_selector": {"zone": "nowhere"}}, "state": "APPLIED"}]}
    """.formatted(ray.address()));
        assertThat(undo().status()).isZero();
        assertThat(ray.serve()
                        .at("/applications/llm/deployed_app_config/deployments/0/ray_actor_options")
                        .has("label_selector"))
                .isFalse();
        assertThat(cli.run("undo", "--list").out()).containsPattern("old .* undone");
    }
}
