package dev.berth.views.widget;

import javafx.geometry.Orientation;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.Region;

/** As tall as its content is at the width that it gets, up to a limit. A plain scroll pane takes no account of wrapping. */
public final class GrowingScrollPane extends ScrollPane {
    public GrowingScrollPane(Region content, double maxHeight) {
        super(content);
        setFitToWidth(true);
        setHbarPolicy(ScrollBarPolicy.NEVER);
        setMaxHeight(maxHeight);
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
