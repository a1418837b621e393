package dev.berth.app.console;

import dev.berth.app.FakeRay;
import dev.berth.resources.EmbeddedResources;
import dev.berth.service.live.ConnectionSettings;
import dev.berth.views.widget.PngExporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Test;

/** Takes the manual's pictures. Its name keeps it out of the build: docs/retake-pictures runs it. */
class ManualPictures extends ConsoleRobot {
    private static final Path IMAGES = Path.of("../docs/images");

    /** Long enough for the marks on changed nodes to have disappeared. */
    private static final long SETTLES_MS = 3000;

    private void open(String... files) {
        start(files);
        interact(() -> {
            stage.setWidth(1520);
            stage.setHeight(880);
        });
        keys(KeyCode.SHIFT, KeyCode.F12);
    }

    private void pickWorkload(String name) {
        interact(() -> workbench.selection.selectWorkload(name));
    }

    private void take(String name) throws IOException {
        sleep(SETTLES_MS);
        interact(() -> workbench.notice.set(""));
        Files.write(
                IMAGES.resolve(name + ".png"),
                onFx(() -> PngExporter.of(stage.getScene().getRoot())));
    }

    private void takeMaximised(String tab, String name) throws IOException {
        doubleClickOn(tab);
        take(name);
        type(KeyCode.ESCAPE);
    }

    @Test
    void theTour() throws IOException {
        open(cli.example("tour"));
        interact(() -> workbench.documents.open(List.of(cli.folder.resolve("tour/workloads.yaml"))));
        take("console");
        keys(KeyCode.ALT, KeyCode.ENTER);
        take("fix");
        type(KeyCode.ESCAPE);
        takeMaximised("#tab-fleet", "fleet");
        interact(() -> workbench.darkTheme.set(false));
        pickWorkload("finetune");
        take("inspector");
        clickOn("#tab-builder").clickOn("#tab-autoscaler");
        pickWorkload("chat");
        take("builder");
        interact(() -> workbench.darkTheme.set(true));
        pickWorkload("distill");
        takeMaximised("#tab-topology", "topology");
    }

    @Test
    void aSplitGroup() throws IOException {
        open(cli.example("slice-split"));
        pickWorkload("shard");
        clickOn("#tab-groups");
        take("groups");
    }

    @Test
    void pendingPods() throws IOException {
        open(cli.example("pending-pods"));
        interact(() -> workbench.selection.selectPods("l4"));
        take("pending-pods");
        interact(() -> workbench.darkTheme.set(false));
        takeMaximised("#tab-fleet", "machines");
    }

    @Test
    void whatIf() throws IOException {
        open(cli.example("spot-first"));
        clickOn("#tab-what-if");
        pick(Hand.MOUSE, "#what-if-selector", "ray.io/market-type=spot");
        clickOn("#take-away");
        take("what-if");
    }

    @Test
    void aComparison() throws IOException {
        open(cli.example("tour"));
        String cluster = EmbeddedResources.example("tour").text("cluster.yaml");
        picked.add(Path.of(cli.file("before.yaml", cluster)));
        interact(() -> {
            workbench.documents.open(List.of(cli.folder.resolve("tour/cluster.yaml")));
            workbench.documents.active().get().text().set(cluster.replace("maxReplicas: 6", "maxReplicas: 3"));
        });
        act(Hand.KEYBOARD, "Cluster", "Compare with File…");
        take("compare");
    }

    @Test
    void theEnvelope() throws IOException {
        open(System.getProperty("berth.envelope"));
        takeMaximised("#tab-fleet", "large-fleet");
    }

    @Test
    void lastNight() throws IOException {
        open(cli.example("tour"));
        interact(() -> workbench.openExample(EmbeddedResources.example(EmbeddedResources.RECORDED)));
        sees("#episode", "train-7");
        take("timeline");
    }

    @Test
    void aPush() throws IOException {
        try (FakeRay ray = new FakeRay().start()) {
            open(cli.file("hold.yaml", """
                    workloads:
                      - name: held
                        kind: placement_group
                        bundles: [{CPU: 1}]
                        bundle_label_selector: [{zone: b}]
                    """));
            interact(() -> workbench.liveConnection.connect(
                    new ConnectionSettings("staging", ray.address(), "", false, false, null, null, null, null), ""));
            sees("#age", "read ");
            clickOn("#push-button");
            sees("#push", "Predicted");
            take("push");
        }
    }
}
