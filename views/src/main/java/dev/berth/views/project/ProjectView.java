package dev.berth.views.project;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.input.FileType;
import dev.berth.engine.text.Location;
import dev.berth.engine.text.SourceText;
import dev.berth.engine.wording.Words;
import dev.berth.service.project.Project;
import dev.berth.views.live.ConnectDialog;
import dev.berth.views.state.planning.BackgroundPlanner;
import dev.berth.views.state.project.OpenProject;
import dev.berth.views.widget.Controls;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.Tooltip;
import javafx.scene.control.TreeCell;
import javafx.scene.control.TreeItem;
import javafx.scene.control.TreeView;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.BorderPane;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/**
 * The Project tool window: the environments of the open project, and the files that the chosen environment's plan has
 * read.
 */
public final class ProjectView extends BorderPane {
    /** A row of the tree, with the action that opens it. */
    private record Row(String text, String detail, Feather icon, Runnable open) {}

    private final OpenProject openProject;
    private final BackgroundPlanner planner;
    private final ConnectDialog connectDialog;
    private final TreeView<Row> tree = Controls.withId("project-tree", new TreeView<>());
    private final Node empty;
    private List<String> shown = List.of();

    public ProjectView(OpenProject openProject, BackgroundPlanner planner, ConnectDialog connectDialog) {
        this.openProject = openProject;
        this.planner = planner;
        this.connectDialog = connectDialog;
        empty = Controls.emptyState(
                Feather.FOLDER,
                "Open a repository with charts, overlays or manifests.",
                Controls.button("Open Folder…", null, openProject::chooseFolder, "accent"));
        tree.setShowRoot(false);
        tree.setFixedCellSize(24);
        tree.setCellFactory(view -> new TreeCell<>() {
            @Override
            protected void updateItem(@Nullable Row row, boolean blank) {
                super.updateItem(row, blank);
                setPrefWidth(0);
                setText(row == null ? null : row.text);
                setGraphic(row == null ? null : Controls.icon(row.icon));
                setTooltip(row == null || row.detail.isEmpty() ? null : new Tooltip(row.detail));
                setOnMouseClicked(click -> Optional.ofNullable(row).ifPresent(own -> own.open.run()));
            }
        });
        tree.setOnKeyPressed(key -> {
            TreeItem<Row> item = tree.getSelectionModel().getSelectedItem();
            if (key.getCode() == KeyCode.ENTER && item != null) {
                item.getValue().open.run();
            }
        });
        Controls.refreshWhileShown(
                this,
                this::refresh,
                openProject.folder(),
                openProject.project(),
                openProject.environment(),
                planner.shownPlan());
    }

    private void refresh() {
        Path root = openProject.folder().get();
        setCenter(root == null ? empty : tree);
        if (root == null) {
            return;
        }
        Project.Environment chosen = openProject.chosenEnvironment().orElse(null);
        List<Row> environments = new ArrayList<>(Lists.map(
                openProject.environments(),
                each -> new Row(
                        each.name(),
                        "",
                        each.equals(chosen) ? Feather.CHECK_CIRCLE : Feather.CIRCLE,
                        () -> openProject.chooseEnvironment(each.name()))));
        Optional.ofNullable(chosen)
                .map(Project.Environment::live)
                .ifPresent(live -> environments.add(
                        new Row("Connect…", live.address(), Feather.LINK, () -> connectDialog.show(live))));
        List<String> rendered = planner.current().stream()
                .flatMap(shownPlan -> shownPlan.run().renderings().stream())
                .map(rendering -> rendering.text().name())
                .toList();
        List<Row> files = Stream.concat(
                        Stream.ofNullable(openProject.project().get())
                                .map(project -> project.file().toString()),
                        planner.current().stream()
                                .flatMap(shownPlan -> shownPlan.run().sources().stream())
                                .map(SourceText::name))
                .distinct()
                .sorted(Comparator.comparing(rendered::contains))
                .map(name -> new Row(
                        Words.fileName(name),
                        name.replace(root + File.separator, ""),
                        rendered.contains(name) ? Feather.LOCK : fileIcon(name),
                        () -> planner.reveal(Location.startOf(name), true)))
                .toList();
        // Rebuild the tree only if its rows changed. Otherwise each keystroke would reset its selection and scroll
        // position.
        List<String> now = Stream.concat(environments.stream(), files.stream())
                .map(row -> root + row.text + row.detail + row.icon)
                .toList();
        if (!now.equals(shown)) {
            shown = now;
            TreeItem<Row> top = new TreeItem<>();
            top.getChildren().add(branch("Environments", Feather.LAYERS, environments));
            top.getChildren()
                    .add(branch("In this plan", Feather.FOLDER, Lists.map(files, row -> distinguished(row, files))));
            tree.setRoot(top);
        }
    }

    /**
     * Prefixes a file's name with its folder if another file has the same name, as is common in overlays and charts.
     */
    private static Row distinguished(Row row, List<Row> all) {
        return all.stream().filter(other -> other.text.equals(row.text)).count() == 1
                ? row
                : new Row(row.detail.replaceFirst(".*[/\\\\]([^/\\\\]*[/\\\\])", "$1"), row.detail, row.icon, row.open);
    }

    private static TreeItem<Row> branch(String title, Feather icon, List<Row> rows) {
        TreeItem<Row> item = new TreeItem<>(new Row(title, "", icon, () -> {}));
        rows.forEach(row -> item.getChildren().add(new TreeItem<>(row)));
        item.setExpanded(true);
        return item;
    }

    @Override
    public void requestFocus() {
        (tree.getScene() == null ? empty.lookup(".button") : tree).requestFocus();
    }

    private static Feather fileIcon(String name) {
        return FileType.PYTHON.matches(name) ? Feather.CODE : Feather.FILE_TEXT;
    }
}
