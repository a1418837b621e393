package dev.berth.views.widget;

import dev.berth.engine.finding.Finding;
import dev.berth.views.state.planning.FixApplier;
import java.util.List;
import javafx.scene.control.Button;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** The proven fixes of a finding, each with its diff, to apply with a click or Enter. */
public final class FixChooser {
    private final FixApplier fixes;
    private final InWindowDialogs overlays;

    public FixChooser(FixApplier fixes, InWindowDialogs overlays) {
        this.fixes = fixes;
        this.overlays = overlays;
    }

    public void show(Finding finding) {
        overlays.show(
                finding.rule().id() + (finding.workload() == null ? "" : " · " + finding.workload()), 620, sheet -> {
                    Button close = Ui.button("Close", null, sheet::close);
                    VBox offers = new VBox(12, Ui.label("Planning each fix to see whether it works…", "muted"));
                    ScrollPane scroll = Ui.scrolling(offers, 380);
                    fixes.prove(finding, proofs -> {
                        List<FixApplier.Offer> proven = proofs.offers();
                        String none = "No edit could be proven to cure this. The finding says what to change.";
                        offers.getChildren().setAll(proven.isEmpty() ? List.of(Ui.wrapped(none, "muted")) : List.of());
                        for (FixApplier.Offer offer : proven) {
                            Runnable action = sheet.closing(() -> fixes.apply(offer));
                            String look = offers.getChildren().isEmpty() ? "accent" : "plain";
                            Button apply = Ui.button(offer.fix().title(), Feather.TOOL, action, look, "apply-fix");
                            apply.setMinWidth(0);
                            offers.getChildren().add(new VBox(6, apply, Ui.diff(offer.diff())));
                            if (offers.getChildren().size() == 1) {
                                apply.requestFocus();
                            }
                        }
                        proofs.refusals()
                                .forEach(refusal -> offers.getChildren()
                                        .add(new CodeStyledText("muted").show("Not offered: " + refusal)));
                    });
                    CodeStyledText message = new CodeStyledText("muted").show(finding.message());
                    Hyperlink inFull = new Hyperlink("In full");
                    inFull.setOnAction(event -> Ui.show(message, !message.isVisible()));
                    Ui.show(message, false);
                    Ui.show(inFull, !finding.summaryHoldsMessage());
                    return new VBox(
                            14,
                            new FindingSummaryView().show(finding.severity(), finding.summary()),
                            message,
                            scroll,
                            Ui.row(inFull, Ui.spacer(), close));
                });
    }
}
