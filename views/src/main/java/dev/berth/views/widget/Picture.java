package dev.berth.views.widget;

import java.util.function.Consumer;
import javafx.geometry.VPos;
import javafx.scene.canvas.Canvas;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.layout.Region;

/** A canvas that fills its place, and is painted at most once a frame. */
public final class Picture extends Region {
    private final Canvas canvas = new Canvas();
    private final Consumer<GraphicsContext> painter;
    private boolean stale = true;

    public Picture(Consumer<GraphicsContext> painter) {
        this.painter = painter;
        canvas.setManaged(false);
        getChildren().add(canvas);
        setMinSize(0, 0);
    }

    public void repaint() {
        stale = true;
        setNeedsLayout(true);
    }

    @Override
    protected void layoutChildren() {
        if (stale || canvas.getWidth() != getWidth() || canvas.getHeight() != getHeight()) {
            stale = false;
            canvas.setWidth(getWidth());
            canvas.setHeight(getHeight());
            GraphicsContext g = canvas.getGraphicsContext2D();
            g.clearRect(0, 0, getWidth(), getHeight());
            g.save();
            g.setTextBaseline(VPos.CENTER);
            painter.accept(g);
            g.restore();
        }
    }
}
