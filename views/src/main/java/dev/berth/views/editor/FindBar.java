package dev.berth.views.editor;

import dev.berth.views.state.documents.Document;
import dev.berth.views.widget.Controls;
import java.util.Collections;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.fxmisc.richtext.CodeArea;
import org.kordamp.ikonli.feather.Feather;

/** The find and replace bar of an editor. It searches for literal text and ignores case. */
final class FindBar extends VBox {
    private final CodeArea area;
    private final Document document;
    private final TextField searchField = Controls.withId("find", new TextField());
    private final Label count = Controls.label("", "muted");
    private final TextField replacement = Controls.withId("replace", new TextField());
    private final HBox replaceRow = Controls.styled(
            Controls.row(
                    Controls.growing(replacement),
                    Controls.button("Replace", null, this::replace, "quiet"),
                    Controls.withId("replace-all", Controls.button("All", null, this::replaceAll, "quiet"))),
            "bar");

    FindBar(CodeArea area, Document document) {
        this.area = area;
        this.document = document;
        Controls.withAccessibleName("Find", searchField).setPromptText("Find");
        searchField.textProperty().addListener((property, before, after) -> selectMatch(0));
        searchField.addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            if (key.getCode() == KeyCode.ENTER) {
                selectMatch(key.isShiftDown() ? -1 : 1);
            }
        });
        Controls.withAccessibleName("Replace with", replacement).setPromptText("Replace with");
        replacement.setOnAction(event -> replace());
        addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            if (key.getCode() == KeyCode.ESCAPE) {
                key.consume();
                close();
            }
        });
        HBox findRow = Controls.row(
                Controls.growing(searchField),
                count,
                Controls.iconButton(Feather.ARROW_UP, "Previous", () -> selectMatch(-1)),
                Controls.iconButton(Feather.ARROW_DOWN, "Next", () -> selectMatch(1)),
                Controls.iconButton(Feather.X, "Close", this::close));
        getChildren().addAll(Controls.styled(findRow, "bar"), replaceRow);
        Controls.setShown(this, false);
    }

    void open(boolean replacing) {
        Controls.setShown(this, true);
        Controls.setShown(replaceRow, replacing && area.isEditable());
        searchField.requestFocus();
        searchField.selectAll();
    }

    private void close() {
        Controls.setShown(this, false);
        area.requestFocus();
    }

    private Matcher matcher(String text) {
        return Pattern.compile(searchField.getText(), Pattern.LITERAL | Pattern.CASE_INSENSITIVE)
                .matcher(text);
    }

    /** Replaces the match that is selected, and goes to the next. */
    private void replace() {
        if (!searchField.getText().isEmpty() && matcher(area.getSelectedText()).matches()) {
            area.replaceSelection(replacement.getText());
        }
        selectMatch(0);
    }

    /** Replaces all matches in one change of the document, so that a single undo reverts them. */
    private void replaceAll() {
        if (!searchField.getText().isEmpty()) {
            String text = document.text().get();
            count.setText(matcher(text).results().count() + " replaced");
            document.text().set(matcher(text).replaceAll(Matcher.quoteReplacement(replacement.getText())));
        }
    }

    private void selectMatch(int direction) {
        List<Integer> starts = searchField.getText().isEmpty()
                ? List.of()
                : matcher(document.text().get())
                        .results()
                        .map(MatchResult::start)
                        .toList();
        count.setText(searchField.getText().isEmpty() ? "" : "none");
        if (starts.isEmpty()) {
            return;
        }
        int found = Collections.binarySearch(starts, area.getSelection().getStart());
        int at = Math.floorMod(found >= 0 ? found + direction : -found - 1 + Math.min(0, direction), starts.size());
        area.selectRange(starts.get(at), starts.get(at) + searchField.getText().length());
        area.requestFollowCaret();
        count.setText((at + 1) + " of " + starts.size());
    }
}
