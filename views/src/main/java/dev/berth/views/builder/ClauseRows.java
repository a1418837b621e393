package dev.berth.views.builder;

import static java.util.Objects.requireNonNull;

import dev.berth.engine.explain.evidence.Catalog;
import dev.berth.engine.explain.evidence.SelectorMatch;
import dev.berth.engine.label.Selector;
import dev.berth.engine.source.Words;
import dev.berth.views.builder.Form.ClauseRow;
import dev.berth.views.model.Workbench;
import dev.berth.views.widget.PickField;
import dev.berth.views.widget.PickField.Pick;
import dev.berth.views.widget.Ui;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** The rows of one selector, with the count of matches after each. */
final class ClauseRows extends VBox {
    private final Workbench bench;
    private final List<ClauseRow> rows;
    private final Runnable commit;
    private final VBox list = new VBox(8);
    private final Map<ClauseRow, Label> counts = new HashMap<>();
    private final Label total = Ui.wrapped("", "muted", "match-count");

    ClauseRows(Workbench bench, List<ClauseRow> rows, Runnable commit) {
        super(6);
        this.bench = bench;
        this.rows = rows;
        this.commit = commit;
        rows.forEach(this::draw);
        getChildren()
                .addAll(
                        list,
                        Ui.button(
                                "Add clause",
                                Feather.PLUS,
                                () -> {
                                    ClauseRow row = new ClauseRow();
                                    rows.add(row);
                                    draw(row).requestFocus();
                                },
                                "quiet",
                                "add-clause"),
                        total);
        focusWithinProperty().addListener((property, before, focused) -> {
            if (focused) {
                light();
            }
        });
        count();
    }

    /** Returns the field of its key. */
    private Node draw(ClauseRow row) {
        PickField key = Ui.styled(
                new PickField(
                        "label key",
                        row.key,
                        () -> PickField.of(catalog().map(Catalog::keys).orElse(Set.of()))),
                "clause-key");
        PickField values = Ui.styled(new PickField("values", row.values, () -> valuePicks(row)), "clause-values");
        Button operator = Ui.button(row.negated ? "is not" : "is", null, () -> {}, "operator");
        operator.setTooltip(new Tooltip("Switch between is and is not"));
        operator.setOnAction(event -> {
            row.negated = !row.negated;
            operator.setText(row.negated ? "is not" : "is");
            changed();
        });
        key.textProperty().addListener((property, before, after) -> {
            row.key = after;
            changed();
        });
        values.textProperty().addListener((property, before, after) -> {
            row.values = after;
            changed();
        });
        Label count = Ui.label("", "mono", "muted");
        count.setMinWidth(USE_PREF_SIZE);
        counts.put(row, count);
        VBox box = new VBox(4);
        Button remove = Ui.iconButton(Feather.X, "Remove this clause", () -> {
            rows.remove(row);
            list.getChildren().remove(box);
            changed();
        });
        box.getChildren().addAll(Ui.row(Ui.growing(key), remove), Ui.row(operator, Ui.growing(values), count));
        list.getChildren().add(box);
        return key;
    }

    private Optional<Catalog> catalog() {
        return bench.planning.current().map(result -> result.analysis().catalog());
    }

    /** Picking a value adds it to those of the row, or takes it out again. */
    private List<Pick> valuePicks(ClauseRow row) {
        return catalog().stream()
                .flatMap(catalog -> catalog.values(row.key.strip()).entrySet().stream())
                .map(value -> {
                    List<String> then = new ArrayList<>(row.valueList());
                    boolean had = then.remove(value.getKey());
                    if (!had) {
                        then.add(value.getKey());
                    }
                    return new Pick(
                            (had ? "✓ " : "") + value.getKey() + " ("
                                    + (value.getValue() == 0 ? "can launch" : Words.count(value.getValue(), "node"))
                                    + ")",
                            String.join(",", then));
                })
                .toList();
    }

    private Selector selector() {
        return new Selector(rows.stream().flatMap(row -> row.clause().stream()).toList());
    }

    private void changed() {
        count();
        light();
        commit.run();
    }

    private void light() {
        bench.selection.lit().set(selector().isEmpty() ? null : selector());
    }

    void count() {
        bench.planning.current().ifPresent(result -> {
            SelectorMatch match = result.match(selector());
            Iterator<SelectorMatch.Step> steps = match.steps().iterator();
            rows.forEach(row -> requireNonNull(counts.get(row))
                    .setText(
                            row.clause().isPresent()
                                    ? String.valueOf(steps.next().nodesSoFar())
                                    : row.key.isBlank() && row.values.isBlank() ? "" : "not used yet"));
            total.setText("Matches " + result.count(match));
        });
    }
}
