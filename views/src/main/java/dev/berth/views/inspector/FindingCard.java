package dev.berth.views.inspector;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingSummary;
import dev.berth.views.state.planning.BackgroundPlanner;
import dev.berth.views.state.planning.FixApplier;
import dev.berth.views.state.planning.Problem;
import dev.berth.views.widget.CodeStyledText;
import dev.berth.views.widget.FindingSummaryView;
import dev.berth.views.widget.FixChooser;
import dev.berth.views.widget.Ui;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import javafx.scene.control.Button;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** A finding, then its proven fixes. The card outlasts a plan, so its buttons do not flicker while someone types. */
final class FindingCard extends VBox {
    private final FixApplier fixApplier;
    private final FindingSummaryView gist = new FindingSummaryView();
    private final VBox fixes = new VBox(6);
    private final CodeStyledText message = new CodeStyledText("muted");
    private final CodeStyledText refusal = new CodeStyledText("muted");
    private final Label rule = Ui.label("", "muted", "small-text");
    private final Hyperlink place = Ui.styled(new Hyperlink(), "small-text");
    private final Hyperlink inFull = Ui.styled(new Hyperlink("In full"), "small-text", "in-full");
    private final Hyperlink preview = new Hyperlink("Preview the edit");
    private Problem shown;
    private List<FixApplier.Offer> offers = List.of();

    FindingCard(BackgroundPlanner planner, FixApplier fixApplier, FixChooser fixChooser, Problem first) {
        this.fixApplier = fixApplier;
        shown = first;
        place.setOnAction(event -> planner.reveal(shown.location(), true));
        preview.setOnAction(
                event -> Optional.ofNullable(shown.finding()).ifPresent(finding -> fixChooser.show(finding)));
        inFull.setOnAction(event -> unfold(!message.isVisible()));
        Ui.show(fixes, false);
        Ui.show(message, false);
        Ui.show(refusal, false);
        getChildren().addAll(gist, fixes, refusal, new FlowPane(10, 2, rule, place, inFull), message);
    }

    void show(Problem problem) {
        Finding finding = problem.finding();
        boolean same = Objects.equals(problem.identity(), shown.identity());
        shown = problem;
        List<String> look = List.of("finding", "finding-" + problem.severity().id());
        if (!getStyleClass().equals(look)) {
            getStyleClass().setAll(look);
        }

        rule.setText(problem.rule());
        place.setText(Ui.brief(problem.location()));
        Ui.show(inFull, finding != null && !finding.summaryHoldsMessage());
        unfold(same && message.isVisible());
        if (!same || finding == null || finding.remedies().isEmpty()) {
            offer(List.of());
            Ui.show(refusal, false);
        }
        showGist();
        if (finding != null && !finding.remedies().isEmpty()) {
            fixApplier.prove(finding, proofs -> {
                if (finding.equals(shown.finding())) {
                    offer(proofs.offers());
                    boolean explains =
                            proofs.offers().isEmpty() && !proofs.refusals().isEmpty();
                    Ui.show(
                            refusal.show(
                                    explains
                                            ? "Not offered: "
                                                    + proofs.refusals().get(0)
                                            : ""),
                            explains);
                    showGist();
                }
            });
        }
    }

    /** Advice that a button repeats word for word is left to the button. */
    private void showGist() {
        FindingSummary own = shown.summary();
        boolean repeated =
                titles(offers).stream().anyMatch(title -> Ui.plain(own.advice()).equals(title + "."));
        gist.show(shown.severity(), repeated ? new FindingSummary(own.cause(), own.evidence(), "") : own);
    }

    private void unfold(boolean open) {
        Ui.show(message.show(open ? shown.message() : ""), open);
    }

    private static List<String> titles(List<FixApplier.Offer> all) {
        return Lists.map(all, offer -> offer.fix().title());
    }

    private void offer(List<FixApplier.Offer> proven) {
        boolean same = titles(proven).equals(titles(offers));
        offers = proven;
        if (same) {
            return;
        }
        fixes.getChildren()
                .setAll(IntStream.range(0, proven.size()).mapToObj(this::button).toList());
        fixes.getChildren().add(preview);
        Ui.show(fixes, !proven.isEmpty());
    }

    private Button button(int at) {
        Button apply = Ui.button(
                offers.get(at).fix().title(),
                Feather.TOOL,
                () -> fixApplier.apply(offers.get(at)),
                at == 0 ? "accent" : "plain",
                "apply-fix");
        apply.setWrapText(true);
        apply.setMinSize(0, USE_PREF_SIZE);
        return apply;
    }
}
