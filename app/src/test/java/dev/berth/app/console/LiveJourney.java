package dev.berth.app.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.app.store.DataFolderLocator;
import dev.berth.app.store.FileConsoleStateStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import javafx.scene.input.KeyCode;

/** Connects, dry-runs, pushes and undoes, on whichever cluster a subclass gives. */
abstract class LiveJourney extends ConsoleRobot {
    void connect(String address, String token) {
        keys(KeyCode.SHORTCUT, KeyCode.K);
        interact(() -> {
            lookup("#connect-address").queryTextInputControl().setText(address);
            lookup("#connect-token").queryTextInputControl().setText(token);
        });
        clickOn("#connect");
        sees("#age", "read ");
    }

    void push(String address, String token) throws IOException {
        start(
                cli.file(
                        "hold.yaml",
                        "workloads: [{name: held, kind: placement_group, bundles: [{CPU: 1}], bundle_label_selector: [{zone: b}]}]"));
        connect(address, token);
        clickOn("#dry-run");
        sees("#tree", "held 1/1");
        clickOn("#push-button");
        sees("#push", "+ bundle_label_selector: [{zone: b}]", "Predicted: on gpu");
        clickOn("#push-apply");
        sees("#push", "Done, as planned", "runs on gpu");
        clickOn("#push-close").clickOn("#tab-pushes");
        sees("#pushes-table", "applied", "Placement group held");
    }

    void pushAndUndo(String address, String token) throws IOException {
        push(address, token);
        clickOn("#undo-push");
        press(Hand.MOUSE, "#push-apply");
        sees("#push", "Done, as planned", "removed");
        clickOn("#push-close");
        sees("#pushes-table", "undone");
        await(
                "the settings",
                () -> !new FileConsoleStateStore(DataFolderLocator.of(cli.environment))
                        .settings()
                        .connections()
                        .isEmpty());
        try (Stream<Path> stored = Files.walk(DataFolderLocator.of(cli.environment))) {
            assertThat(stored.filter(file -> file.toString().endsWith(".json")))
                    .hasSize(2)
                    .allSatisfy(file -> assertThat(file).content().doesNotContain(token));
        }
    }
}
