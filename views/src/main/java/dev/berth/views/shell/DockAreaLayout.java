package dev.berth.views.shell;

import static java.util.Objects.requireNonNull;

import dev.berth.engine.collect.Lists;
import dev.berth.views.widget.Ui;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.geometry.BoundingBox;
import javafx.geometry.Bounds;
import javafx.geometry.Point2D;
import javafx.scene.layout.Pane;
import javafx.scene.layout.Region;
import org.jspecify.annotations.Nullable;

/** Sizes the areas that are open, on whole pixels, with a divider to drag between each two. */
final class DockAreaLayout extends Pane {
    private static final double LEAST_SIDE = 150;
    private static final double LEAST_MIDDLE = 420;
    private static final double LEAST_HEIGHT = 100;
    private static final double LEAST_SHARE = 0.15;
    private static final double GRIP = 3;

    /** Where an area's size is kept: in pixels, or for the editor as its share of the middle. */
    interface Sizes {
        double size(DockArea place);

        void resize(DockArea place, double size);
    }

    private final Sizes sizes;
    private final Map<DockArea, Region> dividers = new EnumMap<>(DockArea.class);
    private final Region hint = Ui.styled(new Region(), "drop-hint");
    private Map<DockArea, Region> open = Map.of();
    private double middleWidth = 1;

    DockAreaLayout(Sizes sizes) {
        this.sizes = sizes;
        setManaged(false);
        getStyleClass().add("areas");
        hint.setManaged(false);
        hint.setMouseTransparent(true);
        hint.setVisible(false);
        Stream.of(DockArea.LEFT, DockArea.EDITOR, DockArea.RIGHT, DockArea.BOTTOM)
                .forEach(place -> dividers.put(place, divider(place)));
        getChildren().addAll(dividers.values());
        getChildren().add(hint);
    }

    private Region divider(DockArea place) {
        Region divider = Ui.id(
                "divider-" + place.id(),
                Ui.styled(new Region(), place == DockArea.BOTTOM ? "divider-across" : "divider-down"));
        divider.setManaged(false);
        divider.setPickOnBounds(true);
        divider.setOnMouseDragged(drag -> {
            Point2D at = sceneToLocal(drag.getSceneX(), drag.getSceneY());
            resize(
                    place,
                    switch (place) {
                        case RIGHT -> getWidth() - at.getX();
                        case BOTTOM -> getHeight() - at.getY();
                        default -> at.getX() - requireNonNull(open.get(place)).getLayoutX();
                    });
        });
        return divider;
    }

    private void resize(DockArea place, double pixels) {
        if (place == DockArea.EDITOR) {
            sizes.resize(place, between(LEAST_SHARE, pixels / middleWidth, 1 - LEAST_SHARE));
        } else {
            double minimum = place == DockArea.BOTTOM ? LEAST_HEIGHT : LEAST_SIDE;
            sizes.resize(place, Math.rint(Math.max(minimum, pixels)));
        }
        requestLayout();
    }

    /** The pictures have what the others leave, so they grow at the cost of a neighbour. */
    void grow(DockArea place, double pixels) {
        DockArea neighbour = open.containsKey(DockArea.EDITOR) ? DockArea.EDITOR : DockArea.BOTTOM;
        DockArea sized = place == DockArea.PICTURES ? neighbour : place;
        Region area = open.get(sized);
        if (area != null) {
            resize(
                    sized,
                    (sized == DockArea.BOTTOM ? area.getHeight() : area.getWidth())
                            + (sized == place ? pixels : -pixels));
        }
    }

    /** An area that stays is never taken out of the scene, where it would lose its focus and its styles. */
    void show(Map<DockArea, Region> areas) {
        getChildren().removeAll(Lists.filter(List.copyOf(open.values()), area -> !areas.containsValue(area)));
        open = areas;
        int at = 0;
        for (Region area : areas.values()) {
            if (!getChildren().contains(area)) {
                getChildren().add(at, area);
            }
            at++;
        }
        requestLayout();
    }

    @Override
    protected void layoutChildren() {
        dividers.forEach((place, divider) -> divider.setVisible(open.size() > 1
                && open.containsKey(place)
                && (place != DockArea.EDITOR || open.containsKey(DockArea.PICTURES))));
        if (open.size() == 1) {
            open.values().forEach(area -> area.resizeRelocate(0, 0, getWidth(), getHeight()));
            return;
        }
        double squeeze = Math.min(
                1, Math.max(0, getWidth() - LEAST_MIDDLE) / Math.max(1, side(DockArea.LEFT) + side(DockArea.RIGHT)));
        double left = Math.rint(side(DockArea.LEFT) * squeeze);
        double right = Math.rint(side(DockArea.RIGHT) * squeeze);
        double bottom = open.containsKey(DockArea.BOTTOM)
                ? Math.rint(between(LEAST_HEIGHT, sizes.size(DockArea.BOTTOM), getHeight() - LEAST_HEIGHT))
                : 0;
        // The gaps of one pixel show this pane's colour as lines.
        double start = left + Math.signum(left);
        double end = getWidth() - right - Math.signum(right);
        double upper = getHeight() - bottom - Math.signum(bottom);
        middleWidth = Math.max(1, end - start);
        double editor = editorWidth();
        double pictures = start + editor + Math.signum(editor);
        put(DockArea.LEFT, 0, 0, left, upper);
        put(DockArea.EDITOR, start, 0, editor, upper);
        put(DockArea.PICTURES, pictures, 0, end - pictures, upper);
        put(DockArea.RIGHT, end + 1, 0, right, getHeight());
        put(DockArea.BOTTOM, 0, upper + 1, end, bottom);
    }

    private double side(DockArea place) {
        return open.containsKey(place) ? Math.max(LEAST_SIDE, sizes.size(place)) : 0;
    }

    private static double between(double least, double value, double most) {
        return Math.max(least, Math.min(value, most));
    }

    private void put(DockArea place, double x, double y, double width, double height) {
        Region area = open.get(place);
        Region divider = dividers.get(place);
        if (area != null) {
            area.resizeRelocate(x, y, width, height);
        }
        if (divider != null && place == DockArea.BOTTOM) {
            divider.resizeRelocate(x, y - 1 - GRIP, width, 2 * GRIP + 1);
        } else if (divider != null) {
            divider.resizeRelocate((place == DockArea.RIGHT ? x - 1 : x + width) - GRIP, y, 2 * GRIP + 1, height);
        }
    }

    /** The dock that a tool would join if it were dropped at this point of the scene. One that is closed takes its edge. */
    Optional<DockArea> targetAt(double sceneX, double sceneY) {
        Point2D at = sceneToLocal(sceneX, sceneY);
        return Stream.of(DockArea.RIGHT, DockArea.BOTTOM, DockArea.LEFT, DockArea.PICTURES)
                .sorted(Comparator.comparing(place -> at.getY() < Dock.HEADER && !open.containsKey(place)))
                .filter(place -> zone(place).contains(Math.max(0, at.getX()), at.getY()))
                .findFirst();
    }

    private Bounds zone(DockArea place) {
        Region area = open.get(place);
        if (area != null) {
            return new BoundingBox(area.getLayoutX(), area.getLayoutY(), area.getWidth(), area.getHeight());
        }
        return switch (place) {
            case LEFT -> new BoundingBox(0, 0, LEAST_SIDE, getHeight());
            case RIGHT -> new BoundingBox(getWidth() - LEAST_SIDE, 0, LEAST_SIDE, getHeight());
            case BOTTOM -> new BoundingBox(0, getHeight() - LEAST_HEIGHT, getWidth(), LEAST_HEIGHT);
            case EDITOR, PICTURES -> new BoundingBox(getWidth() / 3, 0, getWidth() / 3, getHeight());
        };
    }

    void hint(@Nullable DockArea place) {
        hint.setVisible(place != null);
        if (place != null) {
            Bounds zone = zone(place);
            hint.resizeRelocate(zone.getMinX(), zone.getMinY(), zone.getWidth(), zone.getHeight());
        }
    }

    private double editorWidth() {
        if (!open.containsKey(DockArea.EDITOR)) {
            return 0;
        }
        if (!open.containsKey(DockArea.PICTURES)) {
            return middleWidth;
        }
        return Math.rint(middleWidth * between(LEAST_SHARE, sizes.size(DockArea.EDITOR), 1 - LEAST_SHARE));
    }
}
