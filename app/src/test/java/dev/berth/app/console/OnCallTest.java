package dev.berth.app.console;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.app.FakeIncident;
import dev.berth.app.FakeRay;
import dev.berth.app.live.http.Json;
import dev.berth.engine.collect.Lists;
import dev.berth.service.live.LiveActionTarget;
import dev.berth.views.services.ConsoleServices;
import dev.berth.views.state.connection.LogFollower;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import javafx.scene.input.ContextMenuEvent;
import javafx.scene.input.KeyCode;
import javafx.stage.Popup;
import javafx.stage.Stage;
import javafx.stage.Window;
import org.junit.jupiter.api.Test;

class OnCallTest extends OnCallJourney {
    private final List<String> opened = new CopyOnWriteArrayList<>();

    @Override
    ConsoleServices decorate(ConsoleServices real) {
        return new ConsoleServices(
                real.disk(),
                real.store(),
                real.clusters(),
                real.projects(),
                real.picker(),
                opened::add,
                real.threads());
    }

    @Test
    void endsAnIncidentWithoutATerminal() {
        try (FakeRay ray = FakeIncident.start()) {
            endTheIncident(ray.address(), "s3cret");
        }
    }

    @Test
    void anAnnouncementGoesWhenItsWaitEnds() {
        try (FakeRay ray = FakeIncident.start()) {
            start();
            connect(ray.address(), "");
            sees("#wait-alert", "Finetune of job finetune has waited");
            assertThat(cli.run("stop", "sweep", "--yes", "--address", ray.address())
                            .status())
                    .isZero();
            await(
                    "the announcement to go",
                    () -> lookup("#wait-alert").tryQuery().isEmpty());
        }
    }

    @Test
    void aLongWaitIsAnnouncedAndItsWorkHasAMenu() {
        try (FakeRay ray = FakeIncident.start()) {
            start();
            connect(ray.address(), "");
            sees("#wait-alert", "Finetune of job finetune has waited");
            interact(() ->
                    Lists.filter(Window.getWindows(), Popup.class::isInstance).forEach(Window::hide));

            interact(() -> workbench.selection.selectWorkload("Finetune"));
            interact(() -> lookup("#waiting-work")
                    .query()
                    .fireEvent(
                            new ContextMenuEvent(ContextMenuEvent.CONTEXT_MENU_REQUESTED, 0, 0, 600, 300, true, null)));
            choose(Hand.MOUSE, "Open in Ray's Dashboard");
            assertThat(opened).containsExactly(ray.address() + "/#/jobs/finetune");

            press(Hand.MOUSE, "#action-draft");
            sees("#inspector", "replaces live");
            assertThat(editor().getText()).contains("name: Finetune").doesNotContain("running_on");
        }
    }

    @Test
    void aDraftOfWorkWithOneFixOpensWithThatFixMade() {
        try (FakeRay ray = FakeIncident.start()) {
            ObjectNode waiting = (ObjectNode) ray.list("actors").path("result").get(2);
            waiting.putObject("required_resources").put("CPU", 1);
            waiting.putObject("label_selector").put("zoen", "b");
            start();
            interact(() -> workbench.waitNotifier.patienceMinutes().set(0));
            connect(ray.address(), "");
            sees("#waiting-work", "never?");
            interact(() -> workbench.selection.selectWorkload("Finetune"));
            press(Hand.MOUSE, "#action-draft");
            sees(".status-bar", "Applied: Change the key to zone");
            assertThat(editor().getText()).contains("zone: b", "stop the job, and submit it again");
        }
    }

    @Test
    void aLongLogTakesBoundedMemory() {
        try (FakeRay ray = FakeIncident.start()) {
            String log = IntStream.range(0, 3 * LogFollower.MOST_LINES)
                    .mapToObj(line -> "line " + line + "\n")
                    .collect(joining());
            ray.faults.put("GET /api/v0/logs/", asked -> FakeRay.answer(200, "text/plain", log));
            start();
            interact(() -> workbench.waitNotifier.patienceMinutes().set(0));
            connect(ray.address(), "");
            interact(() -> workbench.logs.open(new LiveActionTarget.WholeJob("sweep")));
            await("the end", () -> workbench.logs.state().get().equals("The log has ended"));
            assertThat(onFx(() -> List.copyOf(workbench.logs.lines())))
                    .hasSize(LogFollower.MOST_LINES)
                    .endsWith("line 14999");
        }
    }

    @Test
    void theBuilderGivesACallAFallbackWhoseValueIsCompleted() {
        String program =
                "import ray\n@ray.remote(num_gpus=1, label_selector={\"gpu\": \"B200\"})\nclass Scorer: pass\ns = Scorer.remote()\n";
        start(
                cli.file(
                        "cluster.yaml",
                        "cluster: {nodes: [{id: a, resources: {CPU: 4, GPU: 1}, labels: {gpu: H100}}]}"),
                cli.file("score.py", program));
        interact(() -> workbench.selection.selectWorkload("Scorer"));
        clickOn("#tab-builder");
        await("the form", () -> lookup("Add fallback").tryQuery().isPresent());
        clickOn("Add fallback");
        write("gp");
        choose(Hand.MOUSE, "gpu");
        pick(Hand.MOUSE, ".clause-values", "H100");
        sees("#call-edit", "With this edit: placed 1/1");
        press(Hand.MOUSE, "#apply-call-edit");
        sees(".status-bar", "1 placed");
        assertThat(editor().getText())
                .isEqualTo(program.replace(
                        "})", "},\n            fallback_strategy=[{\"label_selector\": {\"gpu\": \"H100\"}}])"));
    }

    @Test
    void manyProblemsFoldByCauseAndTypesWithoutNodesAreDrawn() {
        String work = IntStream.range(0, 40)
                .mapToObj(at -> "- {name: w" + at + ", kind: actor, label_selector: {zone: z" + at + "}}\n")
                .collect(joining());
        start(cli.file(
                "many.yaml",
                "cluster: {node_types: {a100: {resources: {GPU: 8}, max_workers: 4}}, nodes: [{id: a, resources: {CPU: 4}, labels: {zone: a}}]}\nworkloads:\n"
                        + work));
        sees("#fleet", "a100: 0 running, up to 4");
        clickOn("#tab-problems");
        sees("#problems-table", "40 like w0");
        clickOn("40 like w0").type(KeyCode.ENTER);
        sees("#problems-table", "w1 ", "w2 ");
    }

    @Test
    void theSearchForLimitsTakesQuotasAndCostsHaveACurrency() {
        start(cli.example("tour"));
        clickOn("#tab-cost");
        interact(() -> workbench.currency.set("€"));
        sees("#cost-totals", "€", "a month");
        interact(() -> lookup("#size-quota").queryTextInputControl().setText("h100 = 2, nonsense"));
        clickOn("#size");
        sees("#saving", "TYPE=HOSTS", "nonsense");
    }

    @Test
    void theEnvironmentAndDetachedToolsComeBack() {
        cli.file("project/a.yaml", "cluster: {nodes: [{id: first, resources: {CPU: 1}}]}");
        cli.file("project/b.yaml", "cluster: {nodes: [{id: second, resources: {CPU: 1}}]}");
        Path project = Path.of(cli.file(
                        "project/berth.yaml",
                        "version: 1\nenvironments: {dev: {files: [a.yaml]}, prod: {files: [b.yaml]}}"))
                .getParent();
        ObjectNode settings = Json.object().put("version", 1);
        settings.putArray("openFiles").add(project.toString());
        settings.putObject("habits")
                .put("environment", "prod")
                .putArray("detached")
                .add("Nodes");
        cli.file("home/settings.json", settings.toString());
        start();
        await(
                "prod",
                () -> workbench
                        .planner
                        .current()
                        .flatMap(shown -> shown.node("second"))
                        .isPresent());
        assertThat(onFx(() -> Window.getWindows().stream()
                        .filter(Stage.class::isInstance)
                        .map(window -> ((Stage) window).getTitle())
                        .toList()))
                .contains("Nodes – Berth");
    }
}
