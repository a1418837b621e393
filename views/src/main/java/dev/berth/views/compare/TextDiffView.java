package dev.berth.views.compare;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.review.Cause;
import dev.berth.engine.review.ChangeReview;
import dev.berth.engine.review.ChangedFile;
import dev.berth.engine.text.Location;
import dev.berth.engine.wording.Words;
import dev.berth.views.widget.Controls;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import javafx.css.PseudoClass;
import javafx.scene.control.Label;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.BorderPane;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** The changed lines of every file that a comparison read. A double click or Enter goes to the line in the editor. */
final class TextDiffView extends BorderPane {
    private static final double ROW_HEIGHT = 20;
    private static final int LONGEST_LINE = 400;

    private final ListView<DiffLine> lines = Controls.withId("text-diff", new ListView<>());

    TextDiffView(Consumer<Location> reveal) {
        Runnable open = () -> Optional.ofNullable(lines.getSelectionModel().getSelectedItem())
                .filter(row -> !row.file().after().text().isEmpty())
                .ifPresent(row -> reveal.accept(row.file().line(row.laterLine())));
        lines.setFixedCellSize(ROW_HEIGHT);
        lines.setPlaceholder(Controls.emptyState(Feather.FILE_TEXT, "No file that this plan reads differs."));
        lines.setCellFactory(view -> new LineCell());
        lines.setOnMouseClicked(click -> {
            if (Controls.isDoubleClick(click)) {
                open.run();
            }
        });
        lines.setOnKeyPressed(key -> {
            if (key.getCode() == KeyCode.ENTER) {
                open.run();
            }
        });
        setCenter(lines);
        setMinSize(0, 0);
    }

    void show(ChangeReview review) {
        List<String> names =
                Lists.map(review.files(), file -> Words.fileName(file.after().name()));
        lines.getItems()
                .setAll(review.files().stream()
                        .flatMap(file -> DiffLine.of(file, title(file, names)).stream())
                        .toList());
    }

    /** Names a file, with its folder if another has the same name. */
    private static String title(ChangedFile file, List<String> all) {
        String name = Words.fileName(file.after().name());
        String title = Collections.frequency(all, name) == 1
                ? name
                : file.after().name().replaceFirst(".*[/\\\\]([^/\\\\]*[/\\\\])", "$1");
        if (file.before().text().isEmpty()) {
            return title + " (new to this plan)";
        }
        return file.after().text().isEmpty() ? title + " (no longer read)" : title;
    }

    void goTo(Cause.Located change) {
        IntStream.range(0, lines.getItems().size())
                .filter(index -> lines.getItems().get(index).shows(change))
                .findFirst()
                .ifPresent(index -> {
                    lines.getSelectionModel().select(index);
                    lines.scrollTo(Math.max(0, index - 4));
                });
    }

    private static final class LineCell extends ListCell<DiffLine> {
        private final Label gutter = Controls.label("", "diff-number");

        @Override
        protected void updateItem(@Nullable DiffLine row, boolean empty) {
            super.updateItem(row, empty);
            for (DiffLine.Kind kind : DiffLine.Kind.values()) {
                pseudoClassStateChanged(
                        PseudoClass.getPseudoClass(kind.name().toLowerCase(Locale.ROOT)),
                        row != null && row.kind() == kind);
            }
            setText(
                    row == null
                            ? null
                            : row.text()
                                    .substring(
                                            0, Math.min(LONGEST_LINE, row.text().length())));
            setGraphic(row == null || row.kind() == DiffLine.Kind.FILE ? null : gutter);
            gutter.setText(row == null || row.number() == 0 ? "" : row.number() + " " + row.kind().sign);
        }
    }
}
