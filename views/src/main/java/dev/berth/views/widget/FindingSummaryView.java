package dev.berth.views.widget;

import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.Severity;
import javafx.scene.control.Label;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

/** A finding at a glance: one line of cause, the evidence as a table, then what to do. */
public final class FindingSummaryView extends VBox {
    private final Label cause = Ui.wrapped("", "strong", "cause");
    private final FactTable evidence = new FactTable();
    private final CodeStyledText advice = new CodeStyledText();
    private @Nullable Severity shown;

    public FindingSummaryView() {
        super(7);
        getChildren().addAll(cause, evidence, advice);
    }

    public FindingSummaryView show(Severity severity, FindingSummary gist) {
        if (severity != shown) {
            shown = severity;
            cause.setGraphic(Ui.icon(severity));
        }
        cause.setText(gist.cause());
        cause.setAccessibleText(severity.id() + ": " + gist.cause());
        evidence.show(gist.evidence());
        Ui.show(advice.show(gist.advice()), !gist.advice().isEmpty());
        return this;
    }
}
