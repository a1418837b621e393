package dev.berth.views.widget;

import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.Severity;
import javafx.scene.control.Label;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

/** A finding at a glance: one line of cause, the evidence as a table, then what to do. */
public final class FindingSummaryView extends VBox {
    private final Label cause = Controls.wrappingLabel("", "strong", "cause");
    private final FactTable evidence = new FactTable();
    private final CodeStyledText advice = new CodeStyledText();
    private @Nullable Severity shown;

    public FindingSummaryView() {
        super(7);
        getChildren().addAll(cause, evidence, advice);
    }

    public FindingSummaryView show(Severity severity, FindingSummary summary) {
        if (severity != shown) {
            shown = severity;
            cause.setGraphic(Controls.icon(severity));
        }
        cause.setText(summary.cause());
        cause.setAccessibleText(severity.id() + ": " + summary.cause());
        evidence.show(summary.evidence());
        Controls.setShown(advice.show(summary.advice()), !summary.advice().isEmpty());
        return this;
    }
}
