package dev.berth.views.widget;

import javafx.geometry.Orientation;
import javafx.scene.Node;
import javafx.scene.control.ScrollPane;

/**
 * A scroll pane whose preferred height is that of its content at the actual width. A plain scroll pane ignores text
 * wrapping.
 */
final class GrowingScrollPane extends ScrollPane {
    GrowingScrollPane(Node content) {
        super(content);
    }

    @Override
    public Orientation getContentBias() {
        return Orientation.HORIZONTAL;
    }

    @Override
    protected double computePrefHeight(double width) {
        return snappedTopInset()
                + snapSizeY(
                        getContent().prefHeight(width < 0 ? width : width - snappedLeftInset() - snappedRightInset()))
                + snappedBottomInset();
    }
}
