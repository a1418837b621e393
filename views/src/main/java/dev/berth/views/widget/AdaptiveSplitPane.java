package dev.berth.views.widget;

import javafx.geometry.Orientation;
import javafx.scene.Node;
import javafx.scene.control.SplitPane;

/** A split pane that puts its two parts side by side when it is wide, and one above the other when it is narrow. */
public class AdaptiveSplitPane extends SplitPane {
    private static final double MIN_WIDTH = 620;

    public AdaptiveSplitPane() {}

    public AdaptiveSplitPane(Node first, Node second, double share) {
        setParts(first, second, share);
    }

    /** Sets the two parts. {@code share} is the fraction of the space that the first one gets. */
    protected final void setParts(Node first, Node second, double share) {
        getItems().setAll(first, second);
        setDividerPositions(share);
        widthProperty()
                .addListener((property, before, width) -> setOrientation(
                        width.doubleValue() < MIN_WIDTH ? Orientation.VERTICAL : Orientation.HORIZONTAL));
    }
}
