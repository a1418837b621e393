package dev.berth.views.inspector;

import dev.berth.views.state.selection.PlanViewDependencies;
import dev.berth.views.widget.CodeStyledText;
import dev.berth.views.widget.Controls;
import java.util.List;
import javafx.geometry.Pos;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.control.Labeled;
import javafx.scene.control.OverrunStyle;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;

/**
 * The Inspector's list of rows with a name, a value and a note. A new plan updates the rows' texts and reuses their
 * controls.
 */
final class NameValueList extends VBox {
    private final PlanViewDependencies context;

    NameValueList(PlanViewDependencies context) {
        super(4);
        this.context = context;
    }

    void show(List<InspectorBlock.Pair> pairs) {
        getChildren()
                .remove(
                        Math.min(pairs.size(), getChildren().size()),
                        getChildren().size());
        for (int at = 0; at < pairs.size(); at++) {
            InspectorBlock.Pair pair = pairs.get(at);
            if (at == getChildren().size()) {
                getChildren().add(new Row(pair));
            } else if (isLink(((Row) getChildren().get(at)).pair) != isLink(pair)) {
                getChildren().set(at, new Row(pair));
            }
            ((Row) getChildren().get(at)).show(pair);
        }
    }

    private static boolean isLink(InspectorBlock.Pair pair) {
        return pair.node() != null || pair.workload() != null;
    }

    /** The controls of one name and value. */
    private final class Row extends VBox {
        private final Labeled name;
        private final Label value = Controls.label("", "mono");
        private final CodeStyledText note = new CodeStyledText("muted", "pair-note");
        private InspectorBlock.Pair pair;

        Row(InspectorBlock.Pair first) {
            pair = first;
            name = isLink(first) ? link() : Controls.label("");
            name.setTextOverrun(OverrunStyle.LEADING_ELLIPSIS);
            value.setTextOverrun(OverrunStyle.CENTER_ELLIPSIS);
            value.setMaxWidth(Double.MAX_VALUE);
            value.setAlignment(Pos.CENTER_RIGHT);
            getChildren().addAll(new HBox(6, name, Controls.growing(value)), note);
        }

        private Hyperlink link() {
            Hyperlink link = new Hyperlink();
            link.setOnAction(event -> {
                if (pair.workload() != null) {
                    context.selection().selectWorkload(pair.workload());
                } else {
                    context.planner()
                            .current()
                            .flatMap(shownPlan -> shownPlan.node(pair.node()))
                            .ifPresent(node -> context.selection().selectNode(node.rayNode()));
                }
            });
            return link;
        }

        void show(InspectorBlock.Pair next) {
            pair = next;
            name.setText(next.name());
            value.setText(next.value());
            value.setMinWidth(next.value().length() < 17 ? USE_PREF_SIZE : 110);
            Controls.setShown(note.show(next.note()), !next.note().isEmpty());
        }
    }
}
