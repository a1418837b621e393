package dev.berth.views.timeline;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.history.ClusterEvent;
import dev.berth.engine.history.RecordingOverview;
import dev.berth.engine.history.TimelineSeries;
import dev.berth.engine.history.WaitingEpisode;
import dev.berth.engine.history.WhatIfManifestReplayResult;
import dev.berth.engine.input.Quantity;
import dev.berth.views.widget.Palette;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.geometry.Rectangle2D;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.paint.Color;
import javafx.scene.text.TextAlignment;
import org.jspecify.annotations.Nullable;

/**
 * Paints a {@link TimelineLayout}. The cursor is painted on a separate canvas, so that dragging it does not repaint the
 * lanes.
 */
record TimelinePainter(GraphicsContext graphics, Palette palette, TimelineLayout layout) {
    private static final double DIAMOND = 5;

    private static final double GUTTER = TimelineLayout.GUTTER;
    private static final double AXIS = TimelineLayout.AXIS;
    private static final double VALUE = 50;

    /**
     * Returns the colour for the reason why a workload waited: orange for busy resources, blue for a scale-up, grey if
     * it was starting or the reason is unknown, and other colours for errors.
     */
    static Color colour(Palette palette, WaitingEpisode.Cause cause) {
        List<Color> all = palette.workloads();
        return switch (cause.rule()) {
            case "busy" -> all.get(0);
            case WaitingEpisode.Cause.SCALE_UP -> all.get(1);
            case WaitingEpisode.Cause.STARTING, WaitingEpisode.Cause.UNKNOWN -> palette.muted();
            case "no-match" -> all.get(4);
            case "too-big" -> all.get(5);
            default ->
                List.of(all.get(2), all.get(8), all.get(9))
                        .get(Math.floorMod(cause.rule().hashCode(), 3));
        };
    }

    void paint(Map<WaitingEpisode, WhatIfManifestReplayResult.Verdict> verdicts, @Nullable WaitingEpisode selected) {
        ticks().forEach((time, label) -> {
            line(layout.x(time), AXIS - 4, layout.height, palette.track());
            if (tickLabelEnd(time, label) < layout.width) {
                Palette.drawText(graphics, label, Palette.SMALL, palette.muted(), layout.x(time) + 3, AXIS / 2, 80);
            }
        });
        Palette.drawText(graphics, "Waiting", Palette.NORMAL, palette.text(), 8, AXIS + 13, GUTTER - VALUE);
        layout.lanes.forEach(this::paintLane);
        layout.loaded.recording().gaps().forEach(this::paintGap);
        layout.bars.forEach(bar ->
                paintEpisode(bar, verdicts.get(bar.episode()), bar.episode().isSameAs(selected)));
        if (layout.bars.isEmpty()) {
            Palette.drawText(
                    graphics, "No work was seen waiting", Palette.SMALL, palette.muted(), GUTTER + 6, AXIS + 13, 300);
        }
        layout.flaggedEvents().forEach(this::paintEvent);
    }

    private void line(double x, double top, double bottom, Color colour) {
        graphics.setFill(colour);
        graphics.fillRect(x, top, 1, bottom - top);
    }

    private void paintLane(TimelineLayout.Lane lane) {
        graphics.setFill(palette.track());
        graphics.fillRect(8, lane.top(), layout.end() - 8, 1);
        Palette.drawText(
                graphics,
                lane.title(),
                Palette.SMALL,
                palette.text(),
                8,
                lane.top() + lane.height() / 2 + 1,
                GUTTER - (lane.total() == null ? 36 : VALUE));
        TimelineSeries total = lane.total();
        double maximum = requireNonNullElse(total, lane.series())
                .peak(layout.period.at(0).getEpochSecond(), layout.period.at(1).getEpochSecond());
        if (total != null) {
            paintArea(total, lane, maximum, palette.track());
        }
        paintArea(
                lane.series(),
                lane,
                maximum,
                total == null
                        ? palette.accent().deriveColor(0, 0.6, 1, 0.45)
                        : palette.workloads().get(3));
    }

    /**
     * Paints a series as an area chart, merging neighbouring pixel columns of equal height. Unknown values are left
     * blank.
     */
    private void paintArea(TimelineSeries series, TimelineLayout.Lane lane, double maximum, Color colour) {
        graphics.setFill(colour);
        // Draw at least a few pixels, so that a recording with a single snapshot is visible.
        double end = Math.min(
                layout.end(),
                Math.max(GUTTER + 4, layout.x(layout.loaded.recording().last())));
        double start = GUTTER;
        double drawn = 0;
        for (double x = GUTTER; x <= end; x++) {
            double value = series.peak(
                    layout.time(x).getEpochSecond(), layout.time(x + 1).getEpochSecond());
            double columnHeight = value > 0 ? Math.max(1, Math.rint(value / maximum * (lane.height() - 4))) : 0;
            // At the right edge use an impossible height, which forces the last run of columns to be drawn.
            double height = x == end ? -1 : columnHeight;
            if (height != drawn) {
                graphics.fillRect(start, lane.top() + lane.height() - drawn, x - start, drawn);
                start = x;
                drawn = height;
            }
        }
    }

    private void paintGap(RecordingOverview.Gap gap) {
        double left = Math.max(GUTTER, layout.x(gap.from()));
        double right = Math.min(layout.end(), Math.max(layout.x(gap.to()), layout.x(gap.from()) + 2));
        if (left >= right) {
            return;
        }
        graphics.setFill(palette.background());
        graphics.fillRect(left, AXIS, right - left, layout.height - AXIS);
        graphics.setStroke(palette.border());
        graphics.setLineWidth(1);
        double tall = layout.height - AXIS;
        for (double x = left - tall; x < right; x += 7) {
            double from = Math.max(x, left);
            double to = Math.min(x + tall, right);
            graphics.strokeLine(from, layout.height - (from - x), to, layout.height - (to - x));
        }
        if (right - left > 70) {
            Palette.drawText(
                    graphics,
                    "no data",
                    Palette.NORMAL,
                    palette.text(),
                    (left + right) / 2 - 22,
                    (layout.waitsBottom + layout.height) / 2,
                    70);
        }
    }

    /**
     * Paints the bar of a period in which a workload waited. Paints only an outline if re-planning that period with the
     * open files shows that they would have avoided the wait.
     */
    private void paintEpisode(
            TimelineLayout.EpisodeBar bar, WhatIfManifestReplayResult.@Nullable Verdict verdict, boolean selected) {
        Rectangle2D box = bar.box();
        Color colour = colour(palette, bar.episode().cause());
        boolean avoided = verdict != null && verdict.helps();
        if (avoided) {
            Palette.outline(graphics, colour, 1, true, box, 5);
        } else {
            graphics.setFill(colour);
            graphics.fillRoundRect(
                    box.getMinX(), box.getMinY(), Math.max(3, box.getWidth() - 1), box.getHeight(), 5, 5);
        }
        if (selected) {
            Palette.outline(graphics, palette.text(), 2, false, box, 5);
        }
        String cause = bar.episode().cause().label();
        Instant submitted = bar.episode().submitted();
        boolean beganOffChart = submitted != null && layout.x(submitted) < GUTTER - 4 && box.getMinX() <= GUTTER;
        String name = (avoided ? "✓ " : "")
                + requireNonNullElse(bar.episode().job(), bar.episode().workload());
        String both = name + " · " + cause;
        if (box.getHeight() < 13) {
            return;
        }
        double middle = box.getMinY() + box.getHeight() / 2;
        // A bar that began before the chart looks shorter than the wait was, so its start outlasts its cause, which
        // its colour shows too.
        String since = beganOffChart
                ? " · since "
                        + VisiblePeriod.formatTime(
                                requireNonNull(submitted), bar.episode().from())
                : "";
        Optional<String> inside = Stream.of(
                        both + since, beganOffChart ? name + since : cause, beganOffChart ? name : cause)
                .filter(text -> Palette.width(text, Palette.SMALL) <= box.getWidth() - 8)
                .findFirst();
        if (inside.isPresent()) {
            Palette.drawText(
                    graphics,
                    inside.get(),
                    Palette.SMALL,
                    avoided ? palette.text() : palette.textOnWorkload(),
                    box.getMinX() + 4,
                    middle,
                    box.getWidth());
        } else if (Palette.width(cause, Palette.SMALL) + 8 <= layout.roomAfter(bar)) {
            Palette.drawText(graphics, cause, Palette.SMALL, palette.muted(), box.getMaxX() + 3, middle, layout.width);
        }
    }

    private void paintEvent(ClusterEvent event) {
        boolean push = event.kind().isJournaled();
        Color colour = push ? palette.workloads().get(7) : palette.error();
        double x = layout.x(event.time());
        // It starts below the bars of waits, so that it does not cross their labels.
        line(x, layout.flagsTop, layout.height, colour);
        // A diamond and plain text, because a filled box would read as a bar that lasts.
        double middle = layout.flagsTop + TimelineLayout.FLAG_HEIGHT / 2;
        graphics.fillPolygon(
                new double[] {x - DIAMOND, x, x + DIAMOND, x},
                new double[] {middle, middle - DIAMOND, middle, middle + DIAMOND},
                4);
        Rectangle2D box = layout.labelBoxOf(event);
        Palette.drawText(
                graphics,
                TimelineLayout.labelOf(event),
                Palette.SMALL,
                palette.text(),
                box.getMinX() + TimelineLayout.FLAG_MARGIN,
                middle,
                box.getWidth() - TimelineLayout.FLAG_MARGIN);
    }

    /**
     * Paints the cursor and each lane's value at that time. Without a cursor, paints the values of the last snapshot.
     */
    void paintCursor(@Nullable Instant cursor) {
        RecordingOverview recording = layout.loaded.recording();
        Instant time = requireNonNullElse(cursor, recording.last());
        graphics.setTextAlign(TextAlignment.RIGHT);
        Palette.drawText(
                graphics,
                String.valueOf(recording.waitingAt(time).size()),
                Palette.SMALL,
                palette.muted(),
                GUTTER - 8,
                AXIS + 13,
                VALUE);
        for (TimelineLayout.Lane lane : layout.lanes) {
            TimelineSeries total = lane.total();
            String figure = figure(lane.series(), time) + (total == null ? "" : "/" + figure(total, time));
            Palette.drawText(
                    graphics,
                    figure,
                    Palette.SMALL,
                    palette.muted(),
                    GUTTER - 8,
                    lane.top() + lane.height() / 2 + 1,
                    GUTTER);
        }
        if (cursor != null && layout.isShown(cursor)) {
            double x = layout.x(cursor);
            String words = VisiblePeriod.formatTime(cursor);
            double width = words.length() * 6 + 8;
            double left = Math.max(0, Math.min(x - width / 2, layout.width - width));
            hideTicksUnder(left, left + width);
            graphics.setFill(palette.accent());
            graphics.fillRect(x - 1, AXIS - 4, 2, layout.height);
            graphics.fillRoundRect(left, 2, width, AXIS - 5, 6, 6);
            graphics.setTextAlign(TextAlignment.CENTER);
            Palette.drawText(graphics, words, Palette.SMALL, Color.WHITE, left + width / 2, AXIS / 2 - 1, width + 20);
        }
    }

    private Map<Instant, String> ticks() {
        return layout.period.ticks((int) ((layout.end() - GUTTER) / 78));
    }

    private double tickLabelEnd(Instant time, String label) {
        return layout.x(time) + label.length() * 6.5 + 3;
    }

    /**
     * Erases the time axis labels that overlap the cursor's time label, which spans {@code left} to {@code right}.
     * Otherwise a part of such a label would stick out from under the cursor's.
     */
    private void hideTicksUnder(double left, double right) {
        graphics.setFill(palette.background());
        ticks().forEach((time, label) -> {
            if (layout.x(time) < right && tickLabelEnd(time, label) > left) {
                graphics.fillRect(layout.x(time), 0, tickLabelEnd(time, label) - layout.x(time), AXIS - 4);
            }
        });
    }

    private static String figure(TimelineSeries series, Instant time) {
        double value = series.at(time.getEpochSecond());
        if (Double.isNaN(value)) {
            return "?";
        }
        return Quantity.format(value < 10 ? Math.rint(value * 10) / 10 : Math.rint(value));
    }
}
