package dev.berth.views.editor;

import dev.berth.views.model.Document;
import dev.berth.views.widget.Ui;
import java.util.Collections;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.HBox;
import org.fxmisc.richtext.CodeArea;
import org.kordamp.ikonli.feather.Feather;

/** Finds text in one editor. */
final class FindBar extends HBox {
    private final CodeArea area;
    private final Document document;
    private final TextField words = Ui.id("find", new TextField());
    private final Label count = Ui.label("", "muted");

    FindBar(CodeArea area, Document document) {
        this.area = area;
        this.document = document;
        getStyleClass().addAll("row", "bar");
        words.setPromptText("Find");
        words.textProperty().addListener((property, before, after) -> go(0));
        words.addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            if (key.getCode() == KeyCode.ENTER) {
                go(key.isShiftDown() ? -1 : 1);
            } else if (key.getCode() == KeyCode.ESCAPE) {
                key.consume();
                close();
            }
        });
        getChildren()
                .addAll(
                        Ui.growing(words),
                        count,
                        Ui.iconButton(Feather.ARROW_UP, "Previous", () -> go(-1)),
                        Ui.iconButton(Feather.ARROW_DOWN, "Next", () -> go(1)),
                        Ui.iconButton(Feather.X, "Close", this::close));
        Ui.show(this, false);
    }

    void open() {
        Ui.show(this, true);
        words.requestFocus();
        words.selectAll();
    }

    private void close() {
        Ui.show(this, false);
        area.requestFocus();
    }

    private void go(int direction) {
        List<Integer> starts = words.getText().isEmpty()
                ? List.of()
                : Pattern.compile(words.getText(), Pattern.LITERAL | Pattern.CASE_INSENSITIVE)
                        .matcher(document.text().get())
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
