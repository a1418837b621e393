package dev.berth.views.shell;

import dev.berth.resources.Embedded;
import dev.berth.service.settings.ConsoleSettings;
import dev.berth.views.editor.Editor;
import dev.berth.views.editor.EditorTabs;
import dev.berth.views.live.ConnectDialog;
import dev.berth.views.live.PushLauncher;
import dev.berth.views.services.ConsoleServices;
import dev.berth.views.state.documents.Document;
import dev.berth.views.widget.FixChooser;
import dev.berth.views.widget.InWindowDialogs;
import dev.berth.views.widget.Ui;
import dev.berth.views.workbench.Workbench;
import java.io.File;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javafx.application.Platform;
import javafx.beans.value.ObservableValue;
import javafx.geometry.Rectangle2D;
import javafx.scene.Node;
import javafx.scene.Scene;
import javafx.scene.control.MenuBar;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.TransferMode;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.stage.Screen;
import javafx.stage.Stage;
import javafx.stage.WindowEvent;

/** The console's window. */
public final class ConsoleWindow {
    private static final double LEAST_WIDTH = 1000;
    private static final double LEAST_HEIGHT = 600;
    private static final long TICK_MS = 500;
    private static final int TICKS_BETWEEN_CHECKS = 4;

    /** How long a frame is given to reach the screen, and the first plan to arrive, before the rest of the window is made. */
    private static final long FRAME_MS = 80;

    private static final long PLAN_MS = 400;

    private final Stage stage;
    private final Workbench bench;
    private final InWindowDialogs overlays = new InWindowDialogs();
    private final SharedDialogs dialogs;
    private final ToolLayout layout;
    private final StatusLine status;

    private ConsoleSettings stored;
    private int ticks;

    public ConsoleWindow(Stage stage, ConsoleServices outside, List<Path> files) {
        this.stage = stage;
        bench = new Workbench(outside, overlays);
        // The first plan runs in the background while the window is built.
        bench.start(files);
        stored = bench.restored;
        Theme.prepare(bench.dark.get());

        Rectangle2D screen = Screen.getPrimary().getVisualBounds();
        double width = Math.min(screen.getWidth(), stored.layout().getOrDefault("width", 1680.0));
        size(width, Math.min(screen.getHeight(), stored.layout().getOrDefault("height", 1000.0)));
        dialogs = createDialogs();
        layout = new ToolLayout(
                new ToolRegistry(bench, dialogs),
                bench.planning,
                bench.restored,
                bench.notice::set,
                overlays,
                this::editors,
                width);
        AutomaticLayoutChanges.install(bench, layout);
        status = new StatusLine(
                bench.planning,
                bench.live,
                bench.comparing,
                bench.notice,
                () -> AutomaticLayoutChanges.showCompare(layout));
        Toolbar toolbar = new Toolbar(
                bench.planContext(),
                bench.live,
                bench.past,
                bench.project,
                dialogs.connect(),
                dialogs.push(),
                bench::dryRun,
                bench::switchTheme,
                layout);
        WelcomeStrip welcome = new WelcomeStrip(
                bench.workspace,
                bench.live,
                bench.project,
                bench.selection,
                dialogs.connect(),
                then -> bench.openExample(Embedded.EXAMPLES.get(0), then),
                layout);
        if (files.isEmpty() && stored.layout().isEmpty() && stored.openFiles().isEmpty()) {
            welcome.offer();
        }
        MenuActions actions = new MenuActions(bench, dialogs, layout, toolbar, welcome, this::quit);

        MenuBar menus = actions.menuBar();
        menus.setMinWidth(Region.USE_PREF_SIZE);
        WindowRows window =
                new WindowRows(Ui.styled(new HBox(menus, Ui.growing(toolbar)), "top"), welcome, layout, status);
        // The style sheets come before the nodes, which would otherwise be styled twice.
        StackPane root = new StackPane();
        Scene scene = new Scene(root, stage.getWidth(), stage.getHeight());
        Theme.apply(scene, bench.dark.get());
        root.getChildren().addAll(window, overlays);
        bench.dark.addListener((property, before, dark) -> Theme.apply(scene, dark));
        acceptDrops(scene);
        // A filter, since lists and pictures take Escape for themselves. The editor needs it first, for its own bars.
        window.addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            if (isEscape(key) && !layout.isOpen(DockArea.EDITOR) && layout.restore()) {
                key.consume();
            }
        });
        // Tab indents in the editor, so Escape is the keyboard's way in and out of it.
        window.addEventHandler(KeyEvent.KEY_PRESSED, key -> {
            if (isEscape(key) && !layout.restore()) {
                layout.editor()
                        .map(Editor::area)
                        .filter(area -> area.getScene() != null && !area.isFocused())
                        .ifPresentOrElse(Node::requestFocus, toolbar::focusSelector);
            }
        });
        stage.setScene(scene);

        ObservableValue<String> file = bench.workspace.active().flatMap(Document::name);
        stage.titleProperty().bind(file.map(name -> name + " – Berth").orElse("Berth"));
        stage.setOnCloseRequest(request -> {
            request.consume();
            if (!overlays.isOpen()) {
                quit();
            }
        });
        stage.addEventHandler(WindowEvent.WINDOW_HIDING, hiding -> layout.closeWindows());
    }

    private SharedDialogs createDialogs() {
        PushLauncher push = new PushLauncher(
                bench.live,
                bench.project,
                bench.past,
                bench.planning.resolver(),
                bench.outside.threads(),
                overlays,
                bench.notice::set);
        return new SharedDialogs(
                overlays, new ConnectDialog(bench.live, overlays), push, new FixChooser(bench.fixes, overlays));
    }

    private EditorTabs editors() {
        return new EditorTabs(
                bench.planContext(),
                bench.workspace,
                bench.safekeeping,
                overlays,
                dialogs.fixChooser(),
                Ui.button(
                        "Open…",
                        null,
                        () -> bench.workspace.open(bench.outside.picker().open()),
                        "accent"),
                Ui.button("New workload", null, () -> MenuActions.newWorkload(layout), "quiet"),
                Ui.button("Open the example", null, () -> bench.openExample(Embedded.EXAMPLES.get(0)), "quiet"));
    }

    private static boolean isEscape(KeyEvent key) {
        return key.getCode() == KeyCode.ESCAPE && !key.isShiftDown();
    }

    /** Shows a message in the status bar. */
    public void showNotice(String message) {
        bench.notice.set(message);
    }

    /** Returns the window's models, for tests and benchmarks. */
    public Workbench bench() {
        return bench;
    }

    public void show() {
        stage.show();

        if (!overlays.isOpen()) {
            layout.chosen(DockArea.PICTURES).ifPresent(ToolLayout::takeFocus);
        }
        Scene scene = stage.getScene();
        scene.addPostLayoutPulseListener(new Runnable() {
            @Override
            public void run() {
                if (!bench.planning.busy().get()) {
                    scene.removePostLayoutPulseListener(this);
                    later(FRAME_MS, layout::fill);
                }
            }
        });
        later(PLAN_MS, () -> {
            if (bench.planning.busy().get()) {
                layout.fill();
            }
        });
        later(TICK_MS, this::tick);
    }

    /** Under some window managers, GTK falls back to 200 by 200 as the window is mapped, so the size is asked for again then. */
    private void size(double width, double height) {
        Runnable resize = () -> {
            stage.setWidth(Math.max(LEAST_WIDTH, width));
            stage.setHeight(Math.max(LEAST_HEIGHT, height));
        };
        resize.run();
        stage.widthProperty().addListener((property, before, after) -> {
            if (ticks < TICKS_BETWEEN_CHECKS && after.doubleValue() < LEAST_WIDTH / 2) {
                Platform.runLater(resize);
            }
        });
    }

    private void acceptDrops(Scene scene) {
        scene.setOnDragOver(drag -> {
            if (drag.getDragboard().hasFiles()) {
                drag.acceptTransferModes(TransferMode.COPY);
            }
        });
        scene.setOnDragDropped(drop -> {
            bench.workspace.open(
                    drop.getDragboard().getFiles().stream().map(File::toPath).toList());
            drop.setDropCompleted(true);
        });
    }

    /** Not an animation, which would wake the FX thread for every frame. */
    private void later(long millis, Runnable action) {
        CompletableFuture.delayedExecutor(millis, TimeUnit.MILLISECONDS, Platform::runLater)
                .execute(() -> {
                    if (stage.isShowing()) {
                        action.run();
                    }
                });
    }

    private void tick() {
        later(TICK_MS, this::tick);

        Instant now = Instant.now();
        status.tick(now);
        bench.live.tick(now);
        bench.safekeeping.keepUnsaved();
        if (++ticks % TICKS_BETWEEN_CHECKS == 0) {
            // A window that starts minimised has no frames.
            layout.fill();
            stage.setMinWidth(LEAST_WIDTH);
            stage.setMinHeight(LEAST_HEIGHT);
            bench.safekeeping.checkDisk();
            bench.project.checkDisk();
            storeSettings();
        }
    }

    private void storeSettings() {
        ConsoleSettings now = bench.settings(
                Map.of("width", stage.getWidth(), "height", stage.getHeight()),
                layout.perspective().get().id(),
                layout.stored());
        if (!now.equals(stored)) {
            stored = now;
            bench.store(now);
        }
    }

    private void quit() {
        bench.quit(() -> {
            storeSettings();
            stage.hide();
        });
    }
}
