package dev.berth.views.widget;

import javafx.geometry.Orientation;
import javafx.scene.Node;
import javafx.scene.control.SplitPane;

/** Two parts side by side, or one over the other where the tool has been moved to a narrow place. */
public class AdaptiveSplitPane extends SplitPane {
    private static final double MIN_WIDTH = 620;

    /** {@code share} is the first part's, of the width. */
    protected final void setParts(Node first, Node second, double share) {
        getItems().setAll(first, second);
        setDividerPositions(share);
        widthProperty()
                .addListener((property, before, width) -> setOrientation(
                        width.doubleValue() < MIN_WIDTH ? Orientation.VERTICAL : Orientation.HORIZONTAL));
    }
}
