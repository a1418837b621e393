package dev.berth.views.inspector;

import dev.berth.views.widget.Controls;
import java.util.List;
import java.util.stream.IntStream;
import javafx.css.PseudoClass;
import javafx.geometry.HPos;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.OverrunStyle;
import javafx.scene.layout.ColumnConstraints;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.Priority;
import javafx.scene.text.Text;

/**
 * A small table for the Inspector, whose first column takes the spare width. It reuses its cells while its dimensions
 * stay the same.
 */
final class InspectorTable extends GridPane {
    /** One cell. {@code tone} selects its style, and is empty, {@code head}, {@code good} or {@code bad}. */
    record Cell(String text, String tone, String accessibleText) {
        Cell(String text, String tone) {
            this(text, tone, text);
        }
    }

    private static final List<String> TONES = List.of("head", "good", "bad");

    private List<List<Cell>> shown = List.of();

    InspectorTable() {
        getStyleClass().add("checks");
    }

    void show(List<List<Cell>> rows) {
        int columns = rows.get(0).size();
        if (shown.size() != rows.size() || shown.get(0).size() != columns) {
            build(rows.size(), columns);
        }
        shown = rows;
        for (int at = 0; at < getChildren().size(); at++) {
            Cell cell = rows.get(at / columns).get(at % columns);
            Node node = getChildren().get(at);
            if (node instanceof Label label) {
                label.setText(cell.text);
            } else {
                ((Text) node).setText(cell.text);
            }
            node.setAccessibleText(cell.accessibleText);
            TONES.forEach(
                    tone -> node.pseudoClassStateChanged(PseudoClass.getPseudoClass(tone), tone.equals(cell.tone)));
        }
    }

    private void build(int rows, int columns) {
        getChildren().clear();
        getColumnConstraints()
                .setAll(new ColumnConstraints(
                        40, USE_COMPUTED_SIZE, Double.MAX_VALUE, Priority.ALWAYS, HPos.LEFT, true));
        IntStream.range(1, columns)
                .forEach(column -> getColumnConstraints()
                        .add(new ColumnConstraints(
                                USE_PREF_SIZE, USE_COMPUTED_SIZE, USE_PREF_SIZE, Priority.NEVER, HPos.CENTER, false)));
        for (int row = 0; row < rows; row++) {
            Label name = Controls.label("", "small-text");
            name.setTextOverrun(OverrunStyle.CENTER_ELLIPSIS);
            Controls.lazyTooltip(name, name::getAccessibleText);
            add(name, 0, row);
            for (int column = 1; column < columns; column++) {
                add(Controls.styled(new Text(), "check"), column, row);
            }
        }
    }
}
