package dev.berth.views.shell;

import dev.berth.engine.collect.Lists;
import dev.berth.resources.EmbeddedResources;
import dev.berth.service.settings.ConsoleSettings;
import dev.berth.views.editor.Editor;
import dev.berth.views.editor.EditorTabs;
import dev.berth.views.live.ConnectDialog;
import dev.berth.views.live.LiveClusterChangeLauncher;
import dev.berth.views.live.LiveSelectionActions;
import dev.berth.views.live.WaitingWorkPopups;
import dev.berth.views.project.BerthYamlProposalDialog;
import dev.berth.views.services.ConsoleServices;
import dev.berth.views.state.documents.Document;
import dev.berth.views.widget.Controls;
import dev.berth.views.widget.InWindowDialogs;
import dev.berth.views.widget.VerifiedFixesDialog;
import dev.berth.views.workbench.ApplicationModels;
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
import javafx.scene.image.Image;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.TransferMode;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.stage.Screen;
import javafx.stage.Stage;
import javafx.stage.WindowEvent;

/** The console's main window. It creates the models and the parts of the window, and wires them together. */
public final class ConsoleWindow {
    private static final double MIN_WIDTH = 1000;
    private static final double MIN_HEIGHT = 600;
    private static final long TICK_MS = 500;
    private static final int TICKS_BETWEEN_CHECKS = 4;

    /**
     * To show the first plan sooner, the editor and the side tool windows are created only this many milliseconds after
     * that plan is drawn. If planning takes longer than {@code PLAN_MS}, they are created at that point, without
     * waiting for the plan.
     */
    private static final long FRAME_MS = 80;

    private static final long PLAN_MS = 400;

    private final Stage stage;
    private final ApplicationModels workbench;
    private final InWindowDialogs dialogHost = new InWindowDialogs();
    private final SharedDialogs sharedDialogs;
    private final ToolWindowManager layout;
    private final StatusBar status;

    private ConsoleSettings savedSettings;
    private int ticks;

    public ConsoleWindow(Stage stage, ConsoleServices services, List<Path> files) {
        this.stage = stage;
        workbench = new ApplicationModels(services, dialogHost);
        // The first plan runs in the background while the window is built.
        workbench.start(files);
        savedSettings = workbench.restoredSettings;
        Theme.prepare(workbench.darkTheme.get());

        Rectangle2D screen = Screen.getPrimary().getVisualBounds();
        double width = Math.min(screen.getWidth(), savedSettings.layout().getOrDefault("width", 1680.0));
        setInitialSize(
                width, Math.min(screen.getHeight(), savedSettings.layout().getOrDefault("height", 1000.0)));
        sharedDialogs = createDialogs();
        layout = new ToolWindowManager(
                new ToolWindowRegistry(workbench, sharedDialogs, this::showTimeline),
                workbench.planner,
                workbench.restoredSettings,
                workbench.notice::set,
                dialogHost,
                this::createEditorTabs,
                width);
        AppStateLayoutSwitcher.install(workbench, layout);
        offerLiveActions();
        status = new StatusBar(
                workbench.planner,
                workbench.liveConnection,
                workbench.comparison,
                workbench.documents,
                workbench.notice,
                () -> AppStateLayoutSwitcher.showCompare(layout),
                () -> workbench.unsavedChanges.saveAll(() -> {}));
        Toolbar toolbar = new Toolbar(
                workbench.planContext(),
                workbench.liveConnection,
                workbench.timeline,
                workbench.openProject,
                sharedDialogs.connect(),
                sharedDialogs.push(),
                workbench::dryRun,
                workbench::switchTheme,
                layout);
        WelcomeStrip welcome = new WelcomeStrip(
                workbench.documents,
                workbench.liveConnection,
                workbench.openProject,
                workbench.selection,
                sharedDialogs.connect(),
                then -> workbench.openExample(EmbeddedResources.EXAMPLES.get(0), then),
                layout);
        if (files.isEmpty()
                && savedSettings.layout().isEmpty()
                && savedSettings.openFiles().isEmpty()) {
            welcome.showWelcome();
        }
        MenuActions actions = new MenuActions(workbench, sharedDialogs, layout, toolbar, welcome, this::quit);

        MenuBar menus = actions.menuBar();
        menus.setMinWidth(Region.USE_PREF_SIZE);
        MainWindowPane window = new MainWindowPane(
                Controls.styled(new HBox(menus, Controls.growing(toolbar)), "top"), welcome, layout, status);
        // Apply the style sheets before adding the nodes, which would otherwise be styled twice.
        StackPane root = new StackPane();
        Scene scene = new Scene(root, stage.getWidth(), stage.getHeight());
        Theme.apply(scene, workbench.darkTheme.get());
        root.getChildren().addAll(window, dialogHost);
        workbench.darkTheme.addListener((property, before, dark) -> Theme.apply(scene, dark));
        acceptDrops(scene);
        // Escape restores a maximised tool window. This must be an event filter, because lists and pictures consume
        // Escape. It does nothing while the editor is visible, because the editor's find bar and completions need the
        // key first.
        window.addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            if (isEscape(key) && !layout.isOpen(DockArea.EDITOR) && layout.restoreMaximised()) {
                key.consume();
            }
        });
        // Tab indents inside the editor, so Escape is the key that moves the focus into and out of it.
        window.addEventHandler(KeyEvent.KEY_PRESSED, key -> {
            if (isEscape(key) && !layout.restoreMaximised()) {
                layout.editor()
                        .map(Editor::area)
                        .filter(area -> area.getScene() != null && !area.isFocused())
                        .ifPresentOrElse(Node::requestFocus, toolbar::focusSelector);
            }
        });
        stage.setScene(scene);
        stage.getIcons().add(new Image(EmbeddedResources.theme("icon.png"), true));

        ObservableValue<String> file = workbench.documents.active().flatMap(Document::name);
        stage.titleProperty().bind(file.map(name -> name + " – Berth").orElse("Berth"));
        stage.setOnCloseRequest(request -> {
            request.consume();
            if (!dialogHost.isOpen()) {
                quit();
            }
        });
        stage.addEventHandler(WindowEvent.WINDOW_HIDING, hiding -> layout.closeWindows());
    }

    private SharedDialogs createDialogs() {
        LiveClusterChangeLauncher push = new LiveClusterChangeLauncher(
                workbench.liveConnection,
                workbench.openProject,
                workbench.timeline,
                workbench.planner.resolver(),
                workbench.services.threads(),
                dialogHost,
                workbench.notice::set);
        workbench.openProject.reviewProposalsWith(
                (root, proposal) -> BerthYamlProposalDialog.show(dialogHost, workbench.openProject, root, proposal));
        return new SharedDialogs(
                dialogHost,
                new ConnectDialog(workbench.liveConnection, dialogHost),
                push,
                new VerifiedFixesDialog(workbench.fixes, dialogHost));
    }

    private void offerLiveActions() {
        LiveSelectionActions actions = new LiveSelectionActions(
                workbench.planContext(),
                workbench.liveConnection,
                workbench.timeline,
                workbench.documents,
                workbench.fixes,
                sharedDialogs.push(),
                subject -> {
                    workbench.logs.open(subject);
                    layout.show(layout.tools.named("Logs"));
                },
                workbench.services.browser());
        workbench.selection.offerActions(actions::forSelection);
        workbench
                .waitNotifier
                .latest()
                .addListener((property, before, alerts) ->
                        WaitingWorkPopups.show(alerts, stage, workbench.selection, workbench.planner.snapshot()));
    }

    private EditorTabs createEditorTabs() {
        return new EditorTabs(
                workbench.planContext(),
                workbench.documents,
                workbench.unsavedChanges,
                dialogHost,
                sharedDialogs.fixChooser(),
                Controls.button(
                        "Open…",
                        null,
                        () -> workbench.documents.open(
                                workbench.services.picker().open()),
                        "accent"),
                Controls.button("New workload", null, () -> MenuActions.newWorkload(layout), "quiet"),
                Controls.button(
                        "Open the example",
                        null,
                        () -> workbench.openExample(EmbeddedResources.EXAMPLES.get(0)),
                        "quiet"));
    }

    private static boolean isEscape(KeyEvent key) {
        return key.getCode() == KeyCode.ESCAPE && !key.isShiftDown();
    }

    /** Shows a message in the status bar. */
    public void showNotice(String message) {
        workbench.notice.set(message);
    }

    /** Returns the window's models, for tests and benchmarks. */
    public ApplicationModels workbench() {
        return workbench;
    }

    public void show() {
        stage.show();
        Lists.filter(layout.tools.all, tool -> savedSettings.habits().detached().contains(tool.name))
                .forEach(layout::detach);
        if (!dialogHost.isOpen()) {
            layout.chosen(DockArea.PICTURES).ifPresent(ToolWindowManager::takeFocus);
        }
        Scene scene = stage.getScene();
        scene.addPostLayoutPulseListener(new Runnable() {
            @Override
            public void run() {
                if (!workbench.planner.busy().get()) {
                    scene.removePostLayoutPulseListener(this);
                    runAfter(FRAME_MS, layout::createRemainingViews);
                }
            }
        });
        runAfter(PLAN_MS, () -> {
            if (workbench.planner.busy().get()) {
                layout.createRemainingViews();
            }
        });
        runAfter(TICK_MS, this::tick);
    }

    /**
     * Sets the window's size. Under some window managers GTK shrinks a new window to 200 by 200, so the size is set
     * again if that happens.
     */
    private void setInitialSize(double width, double height) {
        Runnable resize = () -> {
            stage.setWidth(Math.max(MIN_WIDTH, width));
            stage.setHeight(Math.max(MIN_HEIGHT, height));
        };
        resize.run();
        stage.widthProperty().addListener((property, before, after) -> {
            if (ticks < TICKS_BETWEEN_CHECKS && after.doubleValue() < MIN_WIDTH / 2) {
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
            workbench.documents.open(
                    drop.getDragboard().getFiles().stream().map(File::toPath).toList());
            drop.setDropCompleted(true);
        });
    }

    /**
     * Runs an action on the FX thread after a delay. It uses a timer, because a JavaFX animation would wake that thread
     * for every frame.
     */
    private void runAfter(long millis, Runnable action) {
        CompletableFuture.delayedExecutor(millis, TimeUnit.MILLISECONDS, Platform::runLater)
                .execute(() -> {
                    if (stage.isShowing()) {
                        action.run();
                    }
                });
    }

    private void tick() {
        runAfter(TICK_MS, this::tick);

        Instant now = Instant.now();
        status.tick(now);
        workbench.liveConnection.tick(now);
        workbench.unsavedChanges.backUpUnsaved();
        if (++ticks % TICKS_BETWEEN_CHECKS == 0) {
            // A window that starts minimised draws no frame, so its remaining views would otherwise never be created.
            layout.createRemainingViews();
            stage.setMinWidth(MIN_WIDTH);
            stage.setMinHeight(MIN_HEIGHT);
            workbench.unsavedChanges.checkDisk();
            workbench.openProject.checkDisk();
            workbench.projectOverview.checkDisk();
            storeSettings();
        }
    }

    private void storeSettings() {
        ConsoleSettings now = workbench.currentSettings(
                Map.of("width", stage.getWidth(), "height", stage.getHeight()),
                layout.perspective().get().id(),
                layout.stored(),
                layout.detachedNames());
        if (!now.equals(savedSettings)) {
            savedSettings = now;
            workbench.saveSettings(now);
        }
    }

    private void quit() {
        workbench.quit(() -> {
            storeSettings();
            stage.hide();
        });
    }

    private void showTimeline() {
        layout.switchTo(Perspective.OPERATE);
        layout.show(layout.tools.named("Timeline"));
    }
}
