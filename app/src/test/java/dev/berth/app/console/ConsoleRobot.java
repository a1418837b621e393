package dev.berth.app.console;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.app.Cli;
import dev.berth.app.ConsoleLauncher;
import dev.berth.views.editor.EditorTabs;
import dev.berth.views.fleet.FleetLayout;
import dev.berth.views.fleet.FleetView;
import dev.berth.views.services.ConsoleServices;
import dev.berth.views.services.ConsoleThreads;
import dev.berth.views.services.FilePicker;
import dev.berth.views.shell.ConsoleWindow;
import dev.berth.views.widget.RepaintingCanvas;
import dev.berth.views.widget.SuggestingTextField;
import dev.berth.views.workbench.ApplicationModels;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.scene.Node;
import javafx.scene.Parent;
import javafx.scene.control.ContextMenu;
import javafx.scene.control.Label;
import javafx.scene.control.Labeled;
import javafx.scene.control.MenuButton;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.Pane;
import javafx.scene.text.Text;
import javafx.stage.Stage;
import javafx.stage.Window;
import org.fxmisc.richtext.CodeArea;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.kordamp.ikonli.javafx.FontIcon;
import org.testfx.api.FxRobot;
import org.testfx.framework.junit5.ApplicationExtension;
import org.testfx.robot.Motion;
import org.testfx.util.WaitForAsyncUtils;

/** The base of the window tests. It starts a console on a temporary folder, operates it, and reads what it shows. */
@ExtendWith(ApplicationExtension.class)
abstract class ConsoleRobot extends FxRobot {
    /** Whether a test operates the console by mouse or by keyboard. */
    enum Hand {
        MOUSE,
        KEYBOARD
    }

    final Deque<Path> picked = new ConcurrentLinkedDeque<>();
    Cli cli;
    Stage stage;
    ApplicationModels workbench;
    private final List<ExecutorService> pools = List.of(
            Executors.newSingleThreadExecutor(), Executors.newSingleThreadExecutor(), Executors.newCachedThreadPool());

    @BeforeEach
    void makeFolder(@TempDir Path folder) {
        cli = new Cli(folder);
    }

    void start(String... files) {
        FilePicker picker = new FilePicker() {
            @Override
            public List<Path> open() {
                return List.of(picked.remove());
            }

            @Override
            public Optional<Path> folder() {
                return Optional.of(picked.remove());
            }

            @Override
            public Optional<Path> save(String suggestedName) {
                return Optional.of(cli.folder.resolve(suggestedName));
            }
        };
        interact(() -> {
            stage = new Stage();
            ConsoleThreads threads = new ConsoleThreads(Platform::runLater, pools.get(0), pools.get(1), pools.get(2));
            ConsoleWindow window = new ConsoleWindow(
                    stage,
                    decorate(ConsoleLauncher.createServices(cli.environment, picker, threads)),
                    Stream.of(files).map(Path::of).toList());
            workbench = window.workbench();
            window.show();
        });
        targetWindow(stage);
        await("a plan", () -> workbench.planner.current().isPresent());
        await(
                "the whole window",
                () -> lookup(".dock-body").queryAllAs(Pane.class).stream()
                        .noneMatch(body -> body.getChildren().isEmpty()));
    }

    /** Lets a test replace some of the real services. */
    ConsoleServices decorate(ConsoleServices services) {
        return services;
    }

    @AfterEach
    void stop() throws InterruptedException {
        // A test that is skipped, as for lack of Helm, has started no console.
        if (workbench == null) {
            return;
        }
        interact(() -> {
            List.copyOf(Window.getWindows()).forEach(Window::hide);
            workbench.liveConnection.disconnect();
        });
        WaitForAsyncUtils.waitForFxEvents();
        pools.get(1).shutdown();
        assertThat(pools.get(1).awaitTermination(10, TimeUnit.SECONDS)).isTrue();
    }

    <T> T onFx(Callable<T> question) {
        return WaitForAsyncUtils.waitForAsyncFx(30_000, question);
    }

    void await(String what, Callable<Boolean> condition) {
        try {
            WaitForAsyncUtils.waitFor(Long.getLong("berth.patience", 15), TimeUnit.SECONDS, () -> onFx(condition));
        } catch (TimeoutException never) {
            throw new AssertionError(
                    "Never saw " + what + " in: "
                            + onFx(() -> textOf(stage.getScene().getRoot())),
                    never);
        }
        WaitForAsyncUtils.waitForFxEvents();
    }

    /** Waits until the nodes that a query finds show all these texts. */
    void sees(String query, String... texts) {
        await(
                Arrays.toString(texts) + " under " + query,
                () -> Stream.of(texts)
                        .allMatch(lookup(query).queryAll().stream()
                                .map(ConsoleRobot::textOf)
                                .collect(joining(" "))::contains));
    }

    private static String textOf(Node node) {
        if (!node.isVisible()) {
            return "";
        }
        if (node instanceof RepaintingCanvas) {
            return node.getAccessibleText() + " ";
        }
        if (node instanceof Label label && label.getGraphic() == null) {
            return label.getText() + " ";
        }
        if (node instanceof Parent parent) {
            return (node instanceof Labeled labeled && labeled.getText() != null ? labeled.getText() + " " : "")
                    + parent.getChildrenUnmodifiable().stream()
                            .filter(child -> !(node instanceof Labeled && child instanceof Text))
                            .map(ConsoleRobot::textOf)
                            .collect(joining());
        }
        return node instanceof Text text && !(node instanceof FontIcon) ? text.getText() : "";
    }

    CodeArea editor() {
        return onFx(
                () -> ((EditorTabs) lookup(".editor-tabs").query().getParent().getParent())
                        .active()
                        .orElseThrow()
                        .area());
    }

    FleetLayout fleet() {
        stage.getScene().getRoot().layout();
        return Stream.iterate(lookup("#fleet").<Node>query(), Node::getParent)
                .filter(FleetView.class::isInstance)
                .findFirst()
                .flatMap(view -> ((FleetView) view).shown())
                .orElseThrow();
    }

    void keys(KeyCode... together) {
        push(together);
    }

    /** Runs a menu's action: by its menu, or by Find Action. */
    void act(Hand hand, String menu, String title) {
        if (hand == Hand.MOUSE) {
            clickOn((Node) lookup(".menu-bar .menu-button")
                    .match((MenuButton button) -> button.getText().equals("_" + menu))
                    .query());
            choose(hand, title);
        } else {
            keys(KeyCode.SHORTCUT, KeyCode.SHIFT, KeyCode.A);
            write(title.replace("…", "")).type(KeyCode.ENTER);
        }
    }

    /** Presses a button: with a click, or by tabbing to it. */
    void press(Hand hand, String query) {
        await(query, () -> lookup(query).tryQuery().isPresent());
        if (hand == Hand.MOUSE) {
            clickOn(query);
        } else {
            tabTo(query).type(KeyCode.SPACE);
        }
    }

    FxRobot tabTo(String query) {
        for (int presses = 0;
                presses < 40
                        && !onFx(() -> lookup(query)
                                .queryAll()
                                .contains(stage.getScene().getFocusOwner()));
                presses++) {
            type(KeyCode.TAB);
        }
        assertThat(onFx(() -> lookup(query).queryAll().contains(stage.getScene().getFocusOwner())))
                .as("Tab reaches " + query)
                .isTrue();
        return this;
    }

    /** Picks from the menu that is open. */
    void choose(Hand hand, String start) {
        Callable<Optional<Node>> item = () -> Window.getWindows().stream()
                .filter(ContextMenu.class::isInstance)
                .flatMap(window -> window.getScene().getRoot().lookupAll(".menu-item").stream())
                .filter(node -> textOf(node).startsWith(start))
                .findFirst();
        await("the item " + start, () -> item.call().isPresent());
        Node wanted = onFx(item).orElseThrow();
        if (hand == Hand.MOUSE) {
            clickOn(wanted, Motion.VERTICAL_FIRST);
        } else {
            for (int presses = 0; presses < 40 && !onFx(wanted::isFocused); presses++) {
                type(KeyCode.DOWN);
            }
            type(KeyCode.ENTER);
        }
        targetWindow(stage);
    }

    /** Fills the last field that a query finds from its own suggestions. */
    void pick(Hand hand, String query, String suggestion) {
        SuggestingTextField field = onFx(() -> lookup(query).<SuggestingTextField>queryAll().stream()
                .reduce((first, last) -> last)
                .orElseThrow());
        if (hand == Hand.MOUSE) {
            clickOn(field.getRight());
        } else {
            tabTo(query).type(KeyCode.DOWN);
        }
        choose(hand, suggestion);
    }
}
