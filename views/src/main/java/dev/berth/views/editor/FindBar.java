package dev.berth.views.editor;

import dev.berth.views.state.documents.Document;
import dev.berth.views.widget.Ui;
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

/** Finds and replaces text in one editor. Both are literal, and finding ignores case. */
final class FindBar extends VBox {
    private final CodeArea area;
    private final Document document;
    private final TextField words = Ui.id("find", new TextField());
    private final Label count = Ui.label("", "muted");
    private final TextField replacement = Ui.id("replace", new TextField());
    private final HBox replaceRow = Ui.styled(
            Ui.row(
                    Ui.growing(replacement),
                    Ui.button("Replace", null, this::replace, "quiet"),
                    Ui.id("replace-all", Ui.button("All", null, this::replaceAll, "quiet"))),
            "bar");

    FindBar(CodeArea area, Document document) {
        this.area = area;
        this.document = document;
        Ui.named("Find", words).setPromptText("Find");
        words.textProperty().addListener((property, before, after) -> go(0));
        words.addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            if (key.getCode() == KeyCode.ENTER) {
                go(key.isShiftDown() ? -1 : 1);
            }
        });
        Ui.named("Replace with", replacement).setPromptText("Replace with");
        replacement.setOnAction(event -> replace());
        addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            if (key.getCode() == KeyCode.ESCAPE) {
                key.consume();
                close();
            }
        });
        HBox findRow = Ui.row(
                Ui.growing(words),
                count,
                Ui.iconButton(Feather.ARROW_UP, "Previous", () -> go(-1)),
                Ui.iconButton(Feather.ARROW_DOWN, "Next", () -> go(1)),
                Ui.iconButton(Feather.X, "Close", this::close));
        getChildren().addAll(Ui.styled(findRow, "bar"), replaceRow);
        Ui.show(this, false);
    }

    void open(boolean replacing) {
        Ui.show(this, true);
        Ui.show(replaceRow, replacing && area.isEditable());
        words.requestFocus();
        words.selectAll();
    }

    private void close() {
        Ui.show(this, false);
        area.requestFocus();
    }

    private Matcher matcher(String text) {
        return Pattern.compile(words.getText(), Pattern.LITERAL | Pattern.CASE_INSENSITIVE)
                .matcher(text);
    }

    /** Replaces the match that is selected, and goes to the next. */
    private void replace() {
        if (!words.getText().isEmpty() && matcher(area.getSelectedText()).matches()) {
            area.replaceSelection(replacement.getText());
        }
        go(0);
    }

    /** Through the document, so that one undo takes all back. */
    private void replaceAll() {
        if (!words.getText().isEmpty()) {
            String text = document.text().get();
            count.setText(matcher(text).results().count() + " replaced");
            document.text().set(matcher(text).replaceAll(Matcher.quoteReplacement(replacement.getText())));
        }
    }

    private void go(int direction) {
        List<Integer> starts = words.getText().isEmpty()
                ? List.of()
                : matcher(document.text().get())
                        .results()
                        .map(MatchResult::start)
                        .toList();
        count.setText(words.getText().isEmpty() ? "" : "none");
        if (starts.isEmpty()) {
            return;
        }
        int found = Collections.binarySearch(starts, area.getSelection().getStart());
        int at = Math.floorMod(found >= 0 ? found + direction : -found - 1 + Math.min(0, direction), starts.size());
        area.selectRange(starts.get(at), starts.get(at) + words.getText().length());
        area.requestFollowCaret();
        count.setText((at + 1) + " of " + starts.size());
    }
}
