package dev.berth.views.widget;

import javafx.geometry.Orientation;
import javafx.scene.Node;
import javafx.scene.control.ScrollPane;

/** As tall as its content is at the width that it gets. A plain scroll pane takes no account of wrapping. */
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
