package dev.berth.views.editor;

import dev.berth.views.widget.FindingSummaryView;
import java.util.OptionalInt;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javafx.animation.PauseTransition;
import javafx.geometry.Point2D;
import javafx.scene.Node;
import javafx.scene.control.Tooltip;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.MouseEvent;
import javafx.scene.input.ScrollEvent;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import javafx.util.Duration;
import org.fxmisc.richtext.CodeArea;
import org.fxmisc.richtext.model.TwoDimensional;
import org.jspecify.annotations.Nullable;

/** The findings under a mouse that rests on a squiggle. */
final class FindingTip {
    private static final double WIDTH = 420;
    private static final int MOST_FINDINGS = 3;

    private final CodeArea area;
    private final Supplier<ProblemsByLine> marks;
    private final PauseTransition rest = new PauseTransition(Duration.millis(400));
    private @Nullable Tooltip shown;

    FindingTip(CodeArea area, Supplier<ProblemsByLine> marks) {
        this.area = area;
        this.marks = marks;
    }

    void install() {
        area.addEventFilter(MouseEvent.MOUSE_MOVED, moved -> {
            hide();
            Point2D at = new Point2D(moved.getX(), moved.getY());
            rest.setOnFinished(done -> show(at));
            rest.playFromStart();
        });
        Stream.of(MouseEvent.MOUSE_EXITED, MouseEvent.MOUSE_PRESSED, ScrollEvent.SCROLL, KeyEvent.KEY_PRESSED)
                .forEach(type -> area.addEventFilter(type, event -> hide()));
    }

    private void hide() {
        rest.stop();
        if (shown != null) {
            shown.hide();
            shown = null;
        }
    }

    private void show(Point2D at) {
        OptionalInt letter = area.getScene() == null
                ? OptionalInt.empty()
                : area.hit(at.getX(), at.getY()).getCharacterIndex();
        if (letter.isEmpty()) {
            return;
        }
        TwoDimensional.Position place = area.offsetToPosition(letter.getAsInt(), TwoDimensional.Bias.Forward);
        Node[] gists = marks.get().on(place.getMajor()).stream()
                .filter(mark -> ProblemsByLine.covers(mark, place.getMinor()))
                .limit(MOST_FINDINGS)
                .map(mark -> new FindingSummaryView()
                        .show(
                                mark.severity(),
                                mark.finding() == null
                                        ? mark.summary()
                                        : mark.finding().summaryWithWorkload()))
                .toArray(Node[]::new);
        if (gists.length > 0) {
            Tooltip tip = new Tooltip();
            tip.getStyleClass().add("finding-tip");
            tip.setGraphic(stacked(gists));
            // A key that is pressed while it shows is meant for the editor.
            tip.setConsumeAutoHidingEvents(false);
            Point2D corner = area.localToScreen(at);
            tip.show(area, corner.getX(), corner.getY() + 14);
            shown = tip;
        }
    }

    /** A tooltip asks its graphic for a height without saying how wide it may be. */
    private static Node stacked(Node[] gists) {
        VBox box = new VBox(14, gists) {
            @Override
            protected double computePrefHeight(double width) {
                return super.computePrefHeight(WIDTH);
            }
        };
        box.setPrefWidth(WIDTH);
        box.setMinHeight(Region.USE_PREF_SIZE);
        return box;
    }
}
