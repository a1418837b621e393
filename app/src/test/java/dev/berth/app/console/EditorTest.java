package dev.berth.app.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.app.store.DataFolderLocator;
import dev.berth.app.store.FileConsoleStateStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import javafx.scene.Node;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.paint.Color;
import javafx.scene.shape.Shape;
import org.fxmisc.richtext.CodeArea;
import org.junit.jupiter.api.Test;

class EditorTest extends ConsoleRobot {
    private static final String TEXT =
            "cluster: {nodes: [{id: a, resources: {CPU: 1}, labels: {zone: east}}, {id: b, resources: {CPU: 1}, labels: {zone: west}}]}\r\nworkloads:\r\n  - name: w\r\n    kind: task\r\n    label_selector:\r\n      zone: east";

    private Path open() {
        Path file = Path.of(cli.file("a.yaml", TEXT));
        start(file.toString());
        keys(KeyCode.SHORTCUT, KeyCode.E);
        keys(KeyCode.SHORTCUT, KeyCode.END);
        return file;
    }

    @Test
    void editingASelectorChangesThePlanAndBrokenTextKeepsTheLastOne() {
        Path file = open();
        sees("#plan-table", "placed 1 1 a ");
        eraseText(4).write("w");
        sees("#plan-table", "never");
        sees(".completions", "west", "1 node");
        type(KeyCode.ENTER);
        sees("#plan-table", "placed 1 1 b ");
        sees("#selector-count", "zone=west", "1 of 2 nodes");
        keys(KeyCode.SHORTCUT, KeyCode.S);
        assertThat(file)
                .binaryContent()
                .isEqualTo(TEXT.replaceFirst("east$", "west").getBytes(UTF_8));
        write(":");
        sees(".status-bar", "Line 6", "showing the last good plan");
        sees("#plan-table", "placed 1 1 b ");
    }

    @Test
    void closingAsksAndAChangeOnDiskIsNeverOverwrittenSilently() throws IOException {
        Path file = open();
        write("x");
        Files.writeString(file, TEXT + "\n# theirs");
        sees(".banner", "changed on disk");
        keys(KeyCode.SHORTCUT, KeyCode.Q);
        sees(".dialog", "Unsaved: a.yaml");
        type(KeyCode.SPACE);
        sees(".dialog", "Saving would overwrite");
        type(KeyCode.ESCAPE);
        assertThat(stage.isShowing()).isTrue();
        assertThat(file).content().endsWith("# theirs");
    }

    @Test
    void theThemeTheLayoutAndTheFilesComeBack() {
        open();
        clickOn("#theme").clickOn("#tab-groups");
        keys(KeyCode.SHORTCUT, KeyCode.Q);
        await(
                "the settings",
                () -> !new FileConsoleStateStore(DataFolderLocator.of(cli.environment))
                                .settings()
                                .dark()
                        && !stage.isShowing());
        start();
        assertThat(stage.getTitle()).startsWith("a.yaml");
        assertThat(stage.getScene().getStylesheets().get(0)).endsWith("light.css");
        sees("#groups-empty", "No placement groups");
    }

    @Test
    void absurdInputIsAMessage() {
        open();
        CodeArea area = editor();
        interact(() -> area.appendText("\n    count: 2000000000"));
        sees("#summary", "must be from 0 to 5000000");
        interact(
                () -> area.replaceText(
                        "cluster: {nodes: [{id: a, resources: {TPU: 4}, labels: {ray.io/tpu-slice-name: s, ray.io/tpu-topology: 1000x1000x1000}}]}"));
        clickOn("#tab-topology");
        sees("#topology-caption", "unknown shape");
    }

    @Test
    void replaceTakesTextLiterallyAndOneUndoTakesBackAll() {
        open();
        CodeArea area = editor();
        String before = onFx(() -> area.getText());
        keys(KeyCode.SHORTCUT, KeyCode.F);
        write("East");
        keys(KeyCode.SHORTCUT, KeyCode.SHIFT, KeyCode.R);
        await(
                "the match in the theme's colour",
                () -> area.lookupAll(".selection").stream()
                        .anyMatch(shape -> Color.web("#2e436e").equals(((Shape) shape).getFill())));
        interact(() -> lookup("#replace").queryTextInputControl().setText("$0"));
        clickOn("#replace-all");
        assertThat(onFx(() -> area.getText())).isEqualTo(before.replace("east", "$0"));
        act(Hand.KEYBOARD, "Edit", "Undo");
        assertThat(onFx(() -> area.getText())).isEqualTo(before);
        interact(() -> {
            area.moveTo(0);
            lookup("#find").queryTextInputControl().setText("east");
            lookup("#replace").queryTextInputControl().setText("north");
        });
        clickOn("#replace").type(KeyCode.ENTER);
        assertThat(onFx(() -> area.getText())).isEqualTo(before.replaceFirst("east", "north"));
        sees("#plan-table", "never");
    }

    @Test
    void escapeLeavesFindForTheEditorWhereLinesAreCommentedOutAndBack() {
        open();
        keys(KeyCode.SHORTCUT, KeyCode.F);
        write("kind").type(KeyCode.ESCAPE);
        keys(KeyCode.SHORTCUT, KeyCode.SLASH);
        sees("#inspector", "No plan", "kind", "a.yaml:3");
        assertThat(editor().isFocused()).isTrue();
        keys(KeyCode.SHORTCUT, KeyCode.SLASH);
        sees("#summary", "1 placed");
    }

    @Test
    void aFindingIsReadUnderTheMouseAndInFull() {
        start();
        sees("#inspector", "No node or node type matches", "Wants", "H100 (4 nodes)");
        moveTo(".squiggle-error");
        await("its tooltip", () -> lookup(".finding-tip .facts").tryQuery().isPresent());
        press(Hand.MOUSE, ".in-full");
        sees("#inspector", "rerank cannot run: no node or node type matches");
    }

    @Test
    void tabsThatDoNotFitAreInAMenuAndNoneIsCut() {
        start(IntStream.range(0, 12)
                .mapToObj(number -> cli.file("a-long-name-" + number + ".yaml", "workloads: []"))
                .toArray(String[]::new));
        Node strip = lookup(".editor-tabs").query();
        await("the menu", () -> strip.lookup(".more-tabs").isVisible());
        assertThat(onFx(() -> strip.lookupAll(".editor-tab").stream()
                        .filter(Node::isVisible)
                        .map(Node::getBoundsInParent)
                        .toList()))
                .isNotEmpty()
                .allMatch(tab -> tab.getMinX() >= 0
                        && tab.getMaxX() <= strip.getLayoutBounds().getWidth());

        clickOn(strip.lookup(".more-tabs"));
        choose(Hand.MOUSE, "a-long-name-9");
        await(
                "the chosen file",
                () -> workbench.documents.active().get().name().get().equals("a-long-name-9.yaml"));
        clickOn(from(strip).lookup(".editor-tab .button").match(Node::isVisible).<Node>query());
        await(
                "its closing",
                () -> workbench.documents.all().stream()
                        .noneMatch(open -> open.name().get().equals("a-long-name-9.yaml")));
        assertThat(onFx(() -> workbench.documents.all().size())).isEqualTo(11);
    }

    @Test
    void aTypedCharacterHasItsColourBeforeItsLineIsStyledAgain() {
        open();
        eraseText(4);
        CodeArea area = lookup(".code-area").query();
        List<String> styles = new ArrayList<>();
        interact(() -> {
            area.fireEvent(new KeyEvent(KeyEvent.KEY_TYPED, "7", "", KeyCode.UNDEFINED, false, false, false, false));
            styles.addAll(area.getStyleOfChar(area.getLength() - 1));
        });
        assertThat(styles).contains("number");
    }
}
