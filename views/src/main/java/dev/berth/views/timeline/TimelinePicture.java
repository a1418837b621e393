package dev.berth.views.timeline;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.history.ClusterEvent;
import dev.berth.engine.history.Recording;
import dev.berth.engine.history.RecordingReplay;
import dev.berth.engine.history.WaitingEpisode;
import dev.berth.engine.wording.Words;
import dev.berth.views.state.recording.TimelineModel;
import dev.berth.views.widget.Palette;
import dev.berth.views.widget.RepaintingCanvas;
import dev.berth.views.widget.Ui;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.control.Tooltip;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.StackPane;
import org.jspecify.annotations.Nullable;

/** The lanes, with a cursor that the mouse and the keys move. */
final class TimelinePicture extends StackPane {
    private static final double STEPS_ACROSS = 200;
    private static final double ZOOM = 1.25;

    /** The episode that was last clicked or walked to. */
    final ObjectProperty<@Nullable WaitingEpisode> picked = new SimpleObjectProperty<>();

    private final TimelineModel timeline;
    private final ReadOnlyBooleanProperty darkTheme;
    private final RepaintingCanvas lanes = new RepaintingCanvas(this::paintLanes);
    private final RepaintingCanvas cursor = new RepaintingCanvas(this::paintCursor);
    private final Tooltip tip = new Tooltip();
    private Map<WaitingEpisode, RecordingReplay.Verdict> verdicts = Map.of();
    private @Nullable TimelineLayout layout;

    /** Null for the whole recording, which then grows in view. */
    private @Nullable VisiblePeriod zoomed;

    TimelinePicture(TimelineModel timeline, ReadOnlyBooleanProperty darkTheme) {
        this.timeline = timeline;
        this.darkTheme = darkTheme;
        setId("timeline");
        setFocusTraversable(true);
        setAccessibleText("Timeline");
        setAccessibleHelp(
                "Left and Right move the cursor, Up and Down go from wait to wait, plus and minus zoom, and End returns to the present.");
        getChildren().addAll(lanes, cursor);
        setOnMousePressed(press -> {
            requestFocus();
            shown().ifPresent(drawn -> {
                picked.set(drawn.episodeAt(press.getX(), press.getY()).orElse(null));
                WaitingEpisode episode = picked.get();
                Instant time = drawn.time(press.getX());
                timeline.moveTo(episode == null ? time : clampToEpisode(time, episode));
            });
        });
        setOnMouseDragged(drag -> shown().ifPresent(drawn -> timeline.moveTo(drawn.time(drag.getX()))));
        setOnMouseMoved(move -> shown().ifPresent(drawn -> describe(drawn, move.getX(), move.getY())));
        setOnScroll(scroll -> shown().ifPresent(drawn -> {
            VisiblePeriod period = drawn.period;
            show(
                    Math.abs(scroll.getDeltaX()) > Math.abs(scroll.getDeltaY())
                            ? period.shifted(-scroll.getDeltaX() / getWidth() * period.length())
                            : period.zoomed(Math.pow(ZOOM, -scroll.getDeltaY() / 40), drawn.share(scroll.getX())));
            scroll.consume();
        }));
        setOnKeyPressed(key -> shown().ifPresent(drawn -> onKey(key, drawn)));
        tip.setWrapText(true);
        tip.setMaxWidth(420);
        tip.setShowDelay(javafx.util.Duration.millis(300));
        picked.addListener((property, before, episode) -> {
            lanes.repaint();
            Optional.ofNullable(episode).ifPresent(timeline::pick);
        });
        Ui.follow(this, this::redraw, timeline.loaded(), darkTheme);
        Ui.follow(this, this::followCursor, timeline.cursor());
    }

    /** Laid out again only when the recording, the period or the size has changed. */
    Optional<TimelineLayout> shown() {
        TimelineModel.Loaded loaded = timeline.loaded().get();
        if (loaded == null) {
            zoomed = null;
            return Optional.empty();
        }
        if (layout == null || layout.width != getWidth() || layout.height != getHeight()) {
            VisiblePeriod whole = VisiblePeriod.whole(loaded.recording());
            layout = new TimelineLayout(loaded, zoomed == null ? whole : zoomed.within(whole), getWidth(), getHeight());
        }
        return Optional.of(layout);
    }

    private void redraw() {
        layout = null;
        lanes.repaint();
        cursor.repaint();
    }

    private void show(VisiblePeriod period) {
        shown().ifPresent(drawn -> zoomed =
                period.length() >= VisiblePeriod.whole(drawn.loaded.recording()).length() ? null : period);
        redraw();
    }

    /** Shows so long a time around the cursor, or up to the end. */
    void showLength(Duration length) {
        shown().ifPresent(drawn -> {
            Instant around = requireNonNullElse(
                    timeline.cursor().get(), drawn.loaded.recording().last());
            double half = length.toSeconds() / 2.0;
            show(new VisiblePeriod(around.getEpochSecond() - half, around.getEpochSecond() + half));
        });
    }

    void mark(Map<WaitingEpisode, RecordingReplay.Verdict> replayed) {
        verdicts = replayed;
        lanes.repaint();
    }

    private void followCursor() {
        Instant time = timeline.cursor().get();
        shown().filter(drawn -> time != null && Math.abs(drawn.period.share(time) - 0.5) > 0.5)
                .ifPresent(drawn -> showLength(Duration.ofSeconds(Math.round(drawn.period.length()))));
        setAccessibleText(time == null ? "Timeline, in the present" : "Timeline, at " + VisiblePeriod.words(time));
        cursor.repaint();
    }

    private void onKey(KeyEvent key, TimelineLayout drawn) {
        if (key.isShortcutDown() || key.isAltDown()) {
            return;
        }
        Recording recording = drawn.loaded.recording();
        Instant now = requireNonNullElse(timeline.cursor().get(), recording.last());
        long step = Math.max(1, Math.round(drawn.period.length() / STEPS_ACROSS)) * (key.isShiftDown() ? 10 : 1);
        switch (key.getCode()) {
            case LEFT ->
                timeline.moveTo(recording
                        .gapAt(now.minusSeconds(step))
                        .map(Recording.Gap::from)
                        .orElse(now.minusSeconds(step)));
            case RIGHT ->
                timeline.moveTo(recording
                        .gapAt(now.plusSeconds(step))
                        .map(Recording.Gap::to)
                        .orElse(now.plusSeconds(step)));
            case UP -> walk(-1);
            case DOWN -> walk(1);
            case HOME -> timeline.moveTo(recording.first());
            case END -> timeline.moveTo(null);
            case PLUS, ADD, EQUALS -> show(drawn.period.zoomed(0.5, drawn.share(drawn.x(now))));
            case MINUS, SUBTRACT -> show(drawn.period.zoomed(2, drawn.share(drawn.x(now))));
            default -> {
                return;
            }
        }
        key.consume();
    }

    /** Goes to the next episode, or with -1 to the one before. */
    void walk(int direction) {
        shown().ifPresent(drawn -> {
            List<WaitingEpisode> all = drawn.loaded.recording().episodes();
            Instant now = requireNonNullElse(timeline.cursor().get(), Instant.MAX);
            int from = Lists.map(all, episode -> episode.isSameAs(picked.get())).indexOf(true);
            int begun =
                    Lists.filter(all, episode -> !episode.from().isAfter(now)).size();
            boolean cursorInPicked = from >= 0
                    && !all.get(from).from().isAfter(now)
                    && !all.get(from).seen().isBefore(now);
            int nearest = direction > 0 ? begun : begun - 1;
            int next = cursorInPicked ? from + direction : nearest;
            if (next >= 0 && next < all.size()) {
                picked.set(all.get(next));
                timeline.moveTo(all.get(next).middle());
            }
        });
    }

    private void describe(TimelineLayout drawn, double x, double y) {
        Recording recording = drawn.loaded.recording();
        String words = drawn.episodeAt(x, y)
                .map(episode ->
                        episode.title() + " · " + episode.cause().rule() + " · " + Words.duration(episode.length()))
                .or(() -> recording
                        .gapAt(drawn.time(x))
                        .map(gap -> "No data for " + Words.duration(Duration.between(gap.from(), gap.to())) + ". "
                                + gap.why()))
                .orElseGet(() ->
                        ClusterEvent.merged(Lists.filter(
                                        recording.events(), event -> Math.abs(drawn.x(event.time()) - x) <= 4))
                                .stream()
                                .limit(6)
                                .map(event -> VisiblePeriod.words(event.time()) + "  " + event.phrase())
                                .collect(joining("\n")));
        tip.setText(words);
        if (words.isEmpty()) {
            tip.hide();
            Tooltip.uninstall(this, tip);
        } else {
            Tooltip.install(this, tip);
        }
    }

    private void paintLanes(GraphicsContext g) {
        shown().ifPresent(drawn ->
                new TimelinePainter(g, Palette.of(darkTheme.get()), drawn).paint(verdicts, picked.get()));
    }

    private void paintCursor(GraphicsContext g) {
        shown().ifPresent(drawn -> new TimelinePainter(g, Palette.of(darkTheme.get()), drawn)
                .paintCursor(timeline.cursor().get()));
    }

    private static Instant clampToEpisode(Instant time, WaitingEpisode episode) {
        if (time.isAfter(episode.seen())) {
            return episode.seen();
        }
        return time.isBefore(episode.from()) ? episode.from() : time;
    }
}
