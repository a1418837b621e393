package dev.berth.views.picture;

import dev.berth.engine.collect.Lists;
import dev.berth.views.state.selection.PlanContext;
import dev.berth.views.widget.Palette;
import dev.berth.views.widget.RepaintingCanvas;
import dev.berth.views.widget.Ui;
import java.util.Collections;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import javafx.geometry.Orientation;
import javafx.geometry.Rectangle2D;
import javafx.scene.AccessibleRole;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollBar;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.MouseButton;
import javafx.scene.input.MouseEvent;
import javafx.scene.layout.Region;
import org.jspecify.annotations.Nullable;

/** Shows a drawing, and lets it be scrolled, pointed at, walked by keyboard and read aloud. */
public final class DrawingViewport<D extends Drawing> extends Region {
    /** Lays a drawing out for a size in pixels, perhaps off the FX thread. */
    @FunctionalInterface
    public interface Fitter<D> {
        D fit(double width, double height);
    }

    private static final double BAR = 10;

    /** A drawing with more is painted off the FX thread. */
    private static final int MOST_SPOTS_AT_ONCE = 300;

    private final PlanContext context;
    private final String name;
    private final RepaintingCanvas picture = RepaintingCanvas.of(this::painting);
    private final ScrollBar scroll = new ScrollBar();
    private final Label tip = Ui.label("", "hover");
    private final LatestOnlyWorker<D> layouts = new LatestOnlyWorker<>(this::take);
    private Runnable refit = () -> {};
    private @Nullable D drawing;
    private @Nullable PickableRegion cursor;
    private boolean picking;
    private boolean tipOnTop;
    private double dragFrom;

    /** {@code keys} tells a screen reader's user what the keys do besides walking. */
    public DrawingViewport(PlanContext context, String id, String name, String keys) {
        this.context = context;
        this.name = name;
        picture.setId(id);
        picture.setFocusTraversable(true);
        picture.setAccessibleRole(AccessibleRole.IMAGE_VIEW);
        picture.setAccessibleRoleDescription("picture");
        picture.setAccessibleText(name);
        picture.setAccessibleHelp(
                ("The arrow keys, Home and End walk the picture and pick what they reach. " + keys).strip());
        scroll.setOrientation(Orientation.VERTICAL);
        scroll.setUnitIncrement(30);
        scroll.setAccessibleText("Scroll " + name);
        scroll.setVisible(false);
        scroll.valueProperty().addListener((property, before, after) -> picture.repaint());
        tip.setMouseTransparent(true);
        tip.setWrapText(true);
        tip.setVisible(false);
        getChildren().addAll(picture, scroll, tip);
        getChildren().forEach(child -> child.setManaged(false));
        setMinSize(0, 0);
        listen();
        Ui.follow(this, this::followSelection, context.selection().picks());
    }

    private void listen() {
        picture.setOnScroll(wheel -> pan(scroll.getValue() - wheel.getDeltaY()));
        picture.setOnMousePressed(press -> {
            picture.requestFocus();
            dragFrom = scroll.getValue() + press.getY();
        });
        picture.setOnMouseDragged(drag -> {
            tell("", 0);
            pan(dragFrom - drag.getY());
        });
        picture.setOnMouseMoved(
                move -> tell(spotAt(move).map(PickableRegion::text).orElse(""), move.getY()));
        picture.setOnMouseExited(exit -> tell("", 0));
        picture.setOnMouseClicked(click -> {
            if (click.isStillSincePress() && click.getButton() == MouseButton.PRIMARY && click.getClickCount() == 1) {
                spotAt(click).ifPresentOrElse(this::pick, context.selection()::clear);
            }
        });
        picture.setOnKeyPressed(this::onKey);
        picture.focusedProperty().addListener((property, before, focused) -> {
            tell("", 0);
            picture.repaint();
        });
    }

    public void show(boolean large, Fitter<D> fitter) {
        refit = () -> {
            double width = picture.getWidth();
            double height = picture.getHeight();
            if (width > 0 && height > 0) {
                layouts.compute(large, () -> fitter.fit(width, height));
            }
        };
        refit.run();
    }

    public void clear() {
        layouts.cancel();
        refit = () -> {};
        drawing = null;
        point(null);
    }

    /** What is drawn, once it has been laid out. */
    public Optional<D> shown() {
        return Optional.ofNullable(drawing);
    }

    /** The spot that the keyboard is on. */
    public Optional<PickableRegion> cursor() {
        return Optional.ofNullable(cursor);
    }

    public void repaint() {
        picture.repaint();
    }

    @Override
    public void requestFocus() {
        picture.requestFocus();
    }

    @Override
    protected void layoutChildren() {
        if (picture.getWidth() != getWidth() || picture.getHeight() != getHeight()) {
            picture.resize(getWidth(), getHeight());
            scroll.resizeRelocate(getWidth() - BAR, 0, BAR, getHeight());
            refit.run();
        }
    }

    private void take(D next) {
        D before = drawing;
        drawing = next;
        double tall = next.height() * next.scale();
        // A new plan leaves the picture where it is; a new size keeps the same part in view.
        double grown = before == null || before.height() == 0 ? 1 : tall / (before.height() * before.scale());
        double top = scroll.getValue() * (Math.abs(grown - 1) > 0.1 ? grown : 1);
        scroll.setMax(Math.max(0, tall - getHeight()));
        scroll.setVisibleAmount(scroll.getMax() * getHeight() / Math.max(1, tall));
        scroll.setBlockIncrement(getHeight());
        scroll.setVisible(scroll.getMax() >= 1);
        pan(top);
        tip.setVisible(tip.isVisible() && picture.isFocused() && !picture.isHover());
        point(cursor().map(PickableRegion::key)
                .flatMap(key -> find(spot -> spot.key().equals(key)))
                .or(this::picked)
                .orElse(null));
        if (before == null) {
            cursor().ifPresent(this::reveal);
        }
    }

    private Optional<PickableRegion> find(Predicate<PickableRegion> wanted) {
        return shown().flatMap(all -> Lists.first(Collections.unmodifiableList(all.spots()), wanted));
    }

    private Optional<PickableRegion> picked() {
        SelectionSnapshot picked = SelectionSnapshot.of(context.selection());
        return picked.isEmpty() ? Optional.empty() : find(spot -> spot.isPicked(picked));
    }

    private void followSelection() {
        if (!picking && (cursor == null || !cursor.isPicked(SelectionSnapshot.of(context.selection())))) {
            point(picked().orElse(null));
            cursor().ifPresent(this::reveal);
        }
        picture.repaint();
    }

    private void point(@Nullable PickableRegion spot) {
        cursor = spot;
        picture.setAccessibleText(name + ": "
                + (spot != null ? spot.text() : shown().map(Drawing::summary).orElse("empty")));
        picture.repaint();
    }

    private void pick(PickableRegion spot) {
        point(spot);
        picking = true;
        spot.pick(context.selection());
        picking = false;
    }

    private void onKey(KeyEvent pressed) {
        D all = drawing;
        if (all == null
                || all.spots().isEmpty()
                || pressed.isShortcutDown()
                || pressed.isAltDown()
                || pressed.isShiftDown()) {
            return;
        }
        KeyCode key = pressed.getCode();
        boolean pages = key == KeyCode.PAGE_UP || key == KeyCode.PAGE_DOWN;
        if (pages && scroll.isVisible()) {
            pan(scroll.getValue() + (key == KeyCode.PAGE_UP ? -0.9 : 0.9) * getHeight());
        } else if (key == KeyCode.HOME || key == KeyCode.END) {
            walk(all, all.spots().get(key == KeyCode.HOME ? 0 : all.spots().size() - 1));
        } else if (pages || key.isArrowKey()) {
            (cursor == null ? Optional.<PickableRegion>of(all.spots().get(0)) : all.next(cursor, key))
                    .ifPresent(spot -> walk(all, spot));
        } else {
            return;
        }
        pressed.consume();
    }

    private void walk(D all, PickableRegion spot) {
        pick(spot);
        reveal(spot);
        tell(spot.text(), spot.box().getMaxY() * all.scale() - scroll.getValue());
    }

    private void reveal(PickableRegion spot) {
        double scale = shown().map(Drawing::scale).orElse(1.0);
        double top = spot.box().getMinY() * scale;
        double tall = spot.box().getHeight() * scale;
        if (top < scroll.getValue() || top + tall > scroll.getValue() + getHeight()) {
            pan(top - Math.max(0, getHeight() - tall) / 3);
        }
    }

    private void pan(double top) {
        scroll.setValue(Math.max(0, Math.min(scroll.getMax(), Math.rint(top))));
    }

    private Optional<PickableRegion> spotAt(MouseEvent mouse) {
        return shown().flatMap(all ->
                all.spotAt(mouse.getX() / all.scale(), (mouse.getY() + scroll.getValue()) / all.scale()));
    }

    /** Writes along the lower edge, or the upper one where that would cover {@code y}. */
    private void tell(String text, double y) {
        boolean onTop = y > Math.max(getHeight() / 2, getHeight() - 90);
        tip.setVisible(!text.isEmpty());
        if (!text.isEmpty() && (!text.equals(tip.getText()) || onTop != tipOnTop)) {
            tipOnTop = onTop;
            tip.setText(text);
            double width = Math.min(getWidth(), Math.ceil(tip.prefWidth(-1)));
            double height = Math.min(getHeight(), Math.ceil(tip.prefHeight(width)));
            tip.resizeRelocate(0, onTop ? 0 : getHeight() - height, width, height);
        }
    }

    private RepaintingCanvas.Job painting() {
        D all = drawing;
        if (all == null) {
            return new RepaintingCanvas.Job(g -> {}, null);
        }
        double top = Math.rint(scroll.getValue());
        Rectangle2D view = new Rectangle2D(0, top / all.scale(), getWidth() / all.scale(), getHeight() / all.scale());
        Palette palette = Palette.of(context.darkTheme().get());
        SelectionSnapshot picked = SelectionSnapshot.of(context.selection());
        double density = all.scale() * CanvasPen.densityOf(this);
        PickableRegion on = picture.isFocused() ? cursor : null;
        boolean framed = picture.isFocusVisible() && cursor == null;
        Consumer<GraphicsContext> painter = g -> {
            g.translate(0, -top);
            g.scale(all.scale(), all.scale());
            CanvasPen pen = new CanvasPen(g, palette, picked, view, density, on);
            all.paint(pen);
            if (framed) {
                pen.outline(palette.accent(), 1, false, view, 0);
            }
        };
        return new RepaintingCanvas.Job(
                painter, all.spots().size() > MOST_SPOTS_AT_ONCE ? LatestOnlyWorker.WORKER : null);
    }
}
