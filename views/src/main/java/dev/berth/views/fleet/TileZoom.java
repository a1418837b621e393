package dev.berth.views.fleet;

import java.util.Comparator;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A zoom level of the Fleet picture. The tile's width decides how much it shows, from a dot to a card with figures for
 * every resource.
 */
record TileZoom(double width, double scale) {
    static final List<TileZoom> STEPS = Stream.concat(
                    DoubleStream.of(4, 6, 8, 11, 14, 16, 18, 21, 24, 28, 32, 38, 44, 54, 66, 80, 98, 120, 144, 168)
                            .mapToObj(width -> new TileZoom(width, 1)),
                    DoubleStream.of(1.1, 1.2, 1.35, 1.5, 1.75, 2).mapToObj(scale -> new TileZoom(168, scale)))
            .toList();

    /**
     * The zoom levels that are tried when fitting the fleet into view, best first. A more detailed tile is preferred to
     * a magnified one.
     */
    static final List<TileZoom> AUTO_FIT_STEPS = STEPS.stream()
            .filter(step -> step.scale == 1)
            .flatMap(step -> IntStream.rangeClosed(10, step.maxScaleInTenths())
                    .mapToObj(tenths -> new TileZoom(step.width, tenths / 10.0)))
            .sorted(Comparator.comparingDouble(
                    zoom -> -zoom.width * zoom.height(3) * Math.pow(zoom.scale, zoom.showsName() ? 1.5 : 1)))
            .toList();

    static final double NAME = 18;
    static final double ROW = 15;

    /**
     * Returns the next larger level, or the next smaller one for a negative direction. Returns this level if there is
     * none.
     */
    TileZoom next(int direction) {
        return STEPS.stream()
                .filter(step -> (step.pixels() - pixels()) * direction > 0.5)
                .min(Comparator.comparingDouble(step -> step.pixels() * direction))
                .orElse(this);
    }

    double pixels() {
        return width * scale;
    }

    boolean showsName() {
        return width >= 44;
    }

    /** Returns whether a tile is large enough to show each resource's name and amounts. */
    boolean showsResourceFigures() {
        return width >= 144;
    }

    /** Returns how many gauges a tile shows for a node with this many resources. */
    int gauges(int resources) {
        return Math.max(1, Math.min(resources, maxGauges()));
    }

    /** Returns the height of a tile's first gauge, which is taller than the others. */
    double firstGaugeHeight() {
        if (showsName()) {
            return Math.min(14, Math.rint(width / 12 + 4));
        }
        return width >= 18 ? Math.rint(width / 3 + 4) : width;
    }

    /** Returns the height of each gauge after the first, including the gap above it. */
    double furtherGaugeHeight() {
        return showsName() ? 5 : 3;
    }

    /** Returns whether a tile has a line that names the workloads on the node. */
    boolean showsTenants() {
        return width >= 98;
    }

    double height(int resources) {
        int gauges = gauges(resources);
        double bars =
                showsResourceFigures() ? gauges * ROW + 4 : firstGaugeHeight() + (gauges - 1) * furtherGaugeHeight();
        return bars + (showsName() ? NAME + 5 : 0) + (showsTenants() ? ROW : 0);
    }

    double gap() {
        if (width >= 24) {
            return 4;
        }
        if (width >= 14) {
            return 3;
        }
        return width >= 8 ? 2 : 1;
    }

    /** Returns the space between a slice's frame and its hosts. */
    double inset() {
        if (showsName()) {
            return 4;
        }
        return width >= 11 ? 3 : 2;
    }

    double frameTitle() {
        return showsName() ? 15 : 0;
    }

    private int maxScaleInTenths() {
        if (width >= 168) {
            return 20;
        }
        return width >= 38 ? 14 : 10;
    }

    private int maxGauges() {
        if (showsResourceFigures()) {
            return 12;
        }
        if (showsName()) {
            return 4;
        }
        return width >= 18 ? 3 : 1;
    }
}
