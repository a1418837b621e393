package dev.berth.views.picture;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.stream.DoubleStream;
import javafx.geometry.Rectangle2D;
import javafx.scene.input.KeyCode;

/** A picture laid out for one size. It never changes, so any thread may make it. */
public interface Drawing {
    double MARGIN = 12;

    /** In its own units, as all its boxes are. */
    double height();

    /** Pixels to a unit: a drawing with room to spare is enlarged. */
    double scale();

    /** In reading order; a spot comes before those inside it. */
    List<? extends SelectableRegion> regions();

    /** The whole of it, in words. */
    String summary();

    void paint(CanvasPen pen);

    default Optional<SelectableRegion> regionAt(double x, double y) {
        return regions().stream()
                .filter(region -> region.box().contains(x, y))
                .map(SelectableRegion.class::cast)
                .reduce((outer, inner) -> inner);
    }

    /** Where a key leads: left and right follow the reading order, up and down go to the nearest spot. */
    default Optional<SelectableRegion> next(SelectableRegion from, KeyCode key) {
        List<? extends SelectableRegion> all = regions();
        return switch (key) {
            case LEFT, RIGHT ->
                Optional.of(all.get(Math.floorMod(all.indexOf(from) + (key == KeyCode.LEFT ? -1 : 1), all.size())));
            case UP, DOWN -> {
                Rectangle2D here = from.box();
                yield all.stream()
                        .map(SelectableRegion.class::cast)
                        .filter(region -> key == KeyCode.UP
                                ? region.box().getMaxY() <= here.getMinY()
                                : region.box().getMinY() >= here.getMaxY())
                        .min(Comparator.comparingDouble(
                                region -> Math.abs(region.box().getMinY() - here.getMinY())
                                        + Math.abs(region.box().getMinX() - here.getMinX())
                                        + Math.abs(region.box().getMaxX() - here.getMaxX())));
            }
            default -> Optional.empty();
        };
    }

    /** The drawing at the largest scale that shows all of it and leaves it {@code leastWidth} units; else at its plain size. */
    static <D extends Drawing> D enlarged(double width, double height, double leastWidth, DoubleFunction<D> atScale) {
        D best = atScale.apply(1);
        if (best.height() > height) {
            return best;
        }
        return DoubleStream.of(2, 1.75, 1.5, 1.3, 1.15)
                .filter(scale -> width / scale >= leastWidth)
                .mapToObj(atScale)
                .filter(drawing -> drawing.height() * drawing.scale() <= height)
                .findFirst()
                .orElse(best);
    }
}
