package dev.berth.views.shell;

import static java.util.Objects.requireNonNull;

import javafx.geometry.Bounds;
import dev.berth.engine.source.Lists;
import dev.berth.views.widget.Ui;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.geometry.BoundingBox;
import javafx.geometry.Point2D;
import javafx.scene.layout.Pane;
import javafx.scene.layout.Region;
import org.jspecify.annotations.Nullable;

/** Sizes the areas that are open, on whole pixels, with a divider to drag between each two. */
final class Areas extends Pane {
    private static final double LEAST_SIDE = 150;
    private static final double LEAST_MIDDLE = 420;
    private static final double LEAST_HEIGHT = 100;
    private static final double LEAST_SHARE = 0.15;
    private static final double GRIP = 3;

    /** Where an area's size is kept: in pixels, or for the editor as its share of the middle. */
    interface Sizes {
        double size(Place place);

        void resize(Place place, double size);
    }

    private final Sizes sizes;
    private final Map<Place, Region> dividers = new EnumMap<>(Place.class);
    private final Region hint = Ui.styled(new Region(), "drop-hint");
    private Map<Place, Region> open = Map.of();
    private double middleWidth = 1;

    Areas(Sizes sizes) {
        this.sizes = sizes;
        setManaged(false);
        getStyleClass().add("areas");
        hint.setManaged(false);
        hint.setMouseTransparent(true);
        hint.setVisible(false);
        Stream.of(Place.LEFT, Place.EDITOR, Place.RIGHT, Place.BOTTOM).forEach(place -> dividers.put(place, divider(place)));
        getChildren().addAll(dividers.values());
        getChildren().add(hint);
    }

    private Region divider(Place place) {
        Region divider = Ui.id("divider-" + place.id(), Ui.styled(new Region(), place == Place.BOTTOM ? "divider-across" : "divider-down"));
        divider.setManaged(false);
        divider.setPickOnBounds(true);
        divider.setOnMouseDragged(drag -> {
            Point2D at = sceneToLocal(drag.getSceneX(), drag.getSceneY());
            resize(place, switch (place) {
                case RIGHT -> getWidth() - at.getX();
                case BOTTOM -> getHeight() - at.getY();
                default -> at.getX() - requireNonNull(open.get(place)).getLayoutX();
            });
        });
        return divider;
    }

    private void resize(Place place, double pixels) {
        sizes.resize(place, place == Place.EDITOR ? between(LEAST_SHARE, pixels / middleWidth, 1 - LEAST_SHARE) : Math.rint(Math.max(place == Place.BOTTOM ? LEAST_HEIGHT : LEAST_SIDE, pixels)));
        requestLayout();
    }

    /** The pictures have what the others leave, so they grow at the cost of a neighbour. */
    void grow(Place place, double pixels) {
        Place sized = place != Place.PICTURES ? place : open.containsKey(Place.EDITOR) ? Place.EDITOR : Place.BOTTOM;
        Region area = open.get(sized);
        if (area != null) {
            resize(sized, (sized == Place.BOTTOM ? area.getHeight() : area.getWidth()) + (sized == place ? pixels : -pixels));
        }
    }

    /** An area that stays is never taken out of the scene, where it would lose its focus and its styles. */
    void show(Map<Place, Region> areas) {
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
        dividers.forEach((place, divider) -> divider.setVisible(open.size() > 1 && open.containsKey(place) && (place != Place.EDITOR || open.containsKey(Place.PICTURES))));
        if (open.size() == 1) {
            open.values().forEach(area -> area.resizeRelocate(0, 0, getWidth(), getHeight()));
            return;
        }
        double squeeze = Math.min(1, Math.max(0, getWidth() - LEAST_MIDDLE) / Math.max(1, side(Place.LEFT) + side(Place.RIGHT)));
        double left = Math.rint(side(Place.LEFT) * squeeze);
        double right = Math.rint(side(Place.RIGHT) * squeeze);
        double bottom = open.containsKey(Place.BOTTOM) ? Math.rint(between(LEAST_HEIGHT, sizes.size(Place.BOTTOM), getHeight() - LEAST_HEIGHT)) : 0;
        // The gaps of one pixel show this pane's colour as lines.
        double start = left + Math.signum(left);
        double end = getWidth() - right - Math.signum(right);
        double upper = getHeight() - bottom - Math.signum(bottom);
        middleWidth = Math.max(1, end - start);
        double editor = !open.containsKey(Place.EDITOR) ? 0 : !open.containsKey(Place.PICTURES) ? middleWidth
                : Math.rint(middleWidth * between(LEAST_SHARE, sizes.size(Place.EDITOR), 1 - LEAST_SHARE));
        double pictures = start + editor + Math.signum(editor);
        put(Place.LEFT, 0, 0, left, upper);
        put(Place.EDITOR, start, 0, editor, upper);
        put(Place.PICTURES, pictures, 0, end - pictures, upper);
        put(Place.RIGHT, end + 1, 0, right, getHeight());
        put(Place.BOTTOM, 0, upper + 1, end, bottom);
    }

    private double side(Place place) {
        return open.containsKey(place) ? Math.max(LEAST_SIDE, sizes.size(place)) : 0;
    }

    private static double between(double least, double value, double most) {
        return Math.max(least, Math.min(value, most));
    }

    private void put(Place place, double x, double y, double width, double height) {
        Region area = open.get(place);
        Region divider = dividers.get(place);
        if (area != null) {
            area.resizeRelocate(x, y, width, height);
        }
        if (divider != null && place == Place.BOTTOM) {
            divider.resizeRelocate(x, y - 1 - GRIP, width, 2 * GRIP + 1);
        } else if (divider != null) {
            divider.resizeRelocate((place == Place.RIGHT ? x - 1 : x + width) - GRIP, y, 2 * GRIP + 1, height);
        }
    }

    /** The dock that a tool would join if it were dropped at this point of the scene. One that is closed takes its edge. */
    Optional<Place> targetAt(double sceneX, double sceneY) {
        Point2D at = sceneToLocal(sceneX, sceneY);
        return Stream.of(Place.RIGHT, Place.BOTTOM, Place.LEFT, Place.PICTURES)
                .sorted(Comparator.comparing(place -> at.getY() < Dock.HEADER && !open.containsKey(place)))
                .filter(place -> zone(place).contains(Math.max(0, at.getX()), at.getY()))
                .findFirst();
    }

    private Bounds zone(Place place) {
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

    void hint(@Nullable Place place) {
        hint.setVisible(place != null);
        if (place != null) {
            Bounds zone = zone(place);
            hint.resizeRelocate(zone.getMinX(), zone.getMinY(), zone.getWidth(), zone.getHeight());
        }
    }
}
