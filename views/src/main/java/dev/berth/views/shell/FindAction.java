package dev.berth.views.shell;

import static java.util.Objects.requireNonNull;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.views.state.documents.OpenDocuments;
import dev.berth.views.state.project.OpenProject;
import dev.berth.views.state.selection.PlanContext;
import dev.berth.views.widget.InWindowDialogs;
import dev.berth.views.widget.Ui;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import javafx.scene.control.SelectionModel;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

/** Finds an action, a workload or a recent file by a few typed letters. */
final class FindAction {
    private static final int MOST = 50;

    private final PlanContext context;
    private final OpenDocuments documents;
    private final OpenProject openProject;
    private final InWindowDialogs overlays;

    FindAction(PlanContext context, OpenDocuments documents, OpenProject openProject, InWindowDialogs overlays) {
        this.context = context;
        this.documents = documents;
        this.openProject = openProject;
        this.overlays = overlays;
    }

    void show(List<Action> actions) {
        Stream<Action> workloads = context.planner().outcomes().stream()
                .map(outcome -> new Action("Workload", outcome.name(), null, () -> reveal(outcome), false));
        Stream<Action> files = documents.recent().stream()
                .map(file -> new Action("Recent", file, null, () -> documents.open(List.of(Path.of(file))), false));
        List<Action> all = Stream.of(actions.stream(), workloads, files)
                .flatMap(each -> each)
                .toList();
        pick("Find Action", "An action, a workload or a recent file", all);
    }

    void files() {
        Path root = requireNonNull(openProject.folder().get());
        openProject.files(files -> pick(
                "Go to File",
                "A file of this project",
                Lists.map(
                        files,
                        file -> new Action(
                                root.relativize(requireNonNull(file.getParent()))
                                        .toString(),
                                String.valueOf(file.getFileName()),
                                null,
                                () -> documents.open(List.of(file)),
                                false))));
    }

    void environments() {
        pick(
                "Switch Environment",
                "An environment",
                Lists.map(
                        openProject.environments(),
                        each -> new Action("", each.name(), null, () -> openProject.choose(each.name()), false)));
    }

    private void pick(String title, String prompt, List<Action> all) {
        overlays.show(title, 560, sheet -> {
            TextField words = new TextField();
            words.setPromptText(prompt);
            ListView<Action> list = Ui.named("Matches", Ui.id("found-actions", new ListView<>()));
            list.setPrefHeight(290);
            list.setFixedCellSize(28);
            list.setFocusTraversable(false);
            list.setPlaceholder(Ui.label("Nothing has that name.", "muted"));
            list.setCellFactory(view -> new ListCell<>() {
                @Override
                protected void updateItem(@Nullable Action action, boolean empty) {
                    super.updateItem(action, empty);
                    setPrefWidth(0);
                    setGraphic(action == null ? null : row(action));
                }
            });
            Runnable filter = () -> {
                list.getItems().setAll(matching(all, words.getText()));
                list.getSelectionModel().selectFirst();
            };
            Runnable run = () -> Optional.ofNullable(list.getSelectionModel().getSelectedItem())
                    .ifPresent(action -> sheet.closing(action.run()).run());
            words.textProperty().addListener((property, before, after) -> filter.run());
            words.setOnAction(event -> run.run());
            words.addEventFilter(KeyEvent.KEY_PRESSED, key -> {
                if (key.getCode() == KeyCode.DOWN || key.getCode() == KeyCode.UP) {
                    int step = key.getCode() == KeyCode.DOWN ? 1 : -1;
                    SelectionModel<Action> selection = list.getSelectionModel();
                    selection.select(Math.max(0, selection.getSelectedIndex() + step));
                    list.scrollTo(Math.max(0, selection.getSelectedIndex() - 5));
                    key.consume();
                }
            });
            list.setOnMouseClicked(click -> run.run());
            filter.run();
            return new VBox(8, words, list, Ui.row(Ui.spacer(), Ui.button("Close", null, sheet::close)));
        });
    }

    /** Those that have every word, the ones that start with the text first. */
    static List<Action> matching(List<Action> actions, String typed) {
        String text = typed.strip().toLowerCase(Locale.ROOT);
        return actions.stream()
                .filter(action -> Arrays.stream(text.split("\\s+"))
                        .allMatch((action.title() + " " + action.menu()).toLowerCase(Locale.ROOT)::contains))
                .sorted(Comparator.comparing(
                        action -> !action.title().toLowerCase(Locale.ROOT).startsWith(text)))
                .limit(MOST)
                .toList();
    }

    private void reveal(WorkloadOutcome outcome) {
        context.selection().pickWorkload(outcome.name());
        context.planner().reveal(outcome);
    }

    private static HBox row(Action action) {
        String keys = action.keys() == null ? "" : action.keys().getDisplayText();
        String menu = action.menu().replace("/", " › ");
        return Ui.row(Ui.label(action.title()), Ui.label(menu, "muted"), Ui.spacer(), Ui.label(keys, "muted"));
    }
}
