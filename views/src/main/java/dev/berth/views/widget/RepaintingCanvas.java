package dev.berth.views.widget;

import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javafx.application.Platform;
import javafx.geometry.VPos;
import javafx.scene.canvas.Canvas;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.layout.Pane;
import javafx.scene.layout.Region;
import org.jspecify.annotations.Nullable;

/** A canvas that fills its place, and is painted at most once a frame. */
public final class RepaintingCanvas extends Region {
    /** One painting. With a thread {@code aside} it is done there, on a canvas that is not on show, so it must read nothing that changes. */
    public record PaintJob(
            Consumer<GraphicsContext> painter, @Nullable Executor backgroundExecutor) {}

    private final Supplier<PaintJob> jobs;
    private Canvas shown = new Canvas();

    /** Null while it is painted aside. */
    private @Nullable Canvas spare = new Canvas();

    private boolean stale = true;

    /** Unmanaged, so that asking for a frame lays out nothing around it. */
    private final Pane surface = new Pane(shown) {
        @Override
        protected void layoutChildren() {
            paint();
        }
    };

    public RepaintingCanvas(Consumer<GraphicsContext> painter) {
        this(() -> new PaintJob(painter, null));
    }

    private RepaintingCanvas(Supplier<PaintJob> jobs) {
        this.jobs = jobs;
        surface.setManaged(false);
        // So that the pointer is on the picture, whichever canvas shows.
        surface.setMouseTransparent(true);
        getChildren().add(surface);
        setMinSize(0, 0);
    }

    public static RepaintingCanvas of(Supplier<PaintJob> jobs) {
        return new RepaintingCanvas(jobs);
    }

    public void repaint() {
        stale = true;
        surface.requestLayout();
    }

    @Override
    protected void layoutChildren() {
        if (shown.getWidth() != getWidth() || shown.getHeight() != getHeight()) {
            fit(shown);
            repaint();
        }
    }

    private void fit(Canvas canvas) {
        canvas.setWidth(getWidth());
        canvas.setHeight(getHeight());
    }

    private void paint() {
        Canvas next = spare;
        if (!stale || next == null) {
            return;
        }
        stale = false;
        PaintJob job = jobs.get();
        if (job.backgroundExecutor == null) {
            paint(shown, job);
            return;
        }
        spare = null;
        fit(next);
        job.backgroundExecutor.execute(() -> {
            try {
                paint(next, job);
            } finally {
                Platform.runLater(() -> swap(next));
            }
        });
    }

    private static void paint(Canvas canvas, PaintJob job) {
        GraphicsContext graphics = canvas.getGraphicsContext2D();
        graphics.clearRect(0, 0, canvas.getWidth(), canvas.getHeight());
        graphics.save();
        try {
            graphics.setTextBaseline(VPos.CENTER);
            job.painter.accept(graphics);
        } finally {
            graphics.restore();
        }
    }

    private void swap(Canvas painted) {
        spare = shown;
        shown = painted;
        fit(painted);
        surface.getChildren().setAll(painted);
    }
}
