package dev.berth.views.fleet;

import java.util.Comparator;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How large a node's tile is, and so how much it says: from a dot to a card with every resource and its figures. */
record TileZoom(double width, double scale) {
    static final List<TileZoom> STEPS = Stream.concat(
                    DoubleStream.of(4, 6, 8, 11, 14, 16, 18, 21, 24, 28, 32, 38, 44, 54, 66, 80, 98, 120, 144, 168)
                            .mapToObj(width -> new TileZoom(width, 1)),
                    DoubleStream.of(1.1, 1.2, 1.35, 1.5, 1.75, 2).mapToObj(scale -> new TileZoom(168, scale)))
            .toList();

    /** What a fleet may be fitted at, the largest first. Saying more counts for more than saying it larger. */
    static final List<TileZoom> AUTO_FIT_STEPS = STEPS.stream()
            .filter(step -> step.scale == 1)
            .flatMap(step -> IntStream.rangeClosed(10, step.maxScaleInTenths())
                    .mapToObj(tenths -> new TileZoom(step.width, tenths / 10.0)))
            .sorted(Comparator.comparingDouble(
                    zoom -> -zoom.width * zoom.height(3) * Math.pow(zoom.scale, zoom.showsName() ? 1.5 : 1)))
            .toList();

    static final double NAME = 18;
    static final double ROW = 15;

    /** The next step that is larger, or for a negative direction smaller; this if there is none. */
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

    /** Whether each resource has its name and figures. */
    boolean showsResourceFigures() {
        return width >= 144;
    }

    /** How many of a node's resources are drawn. */
    int gauges(int resources) {
        return Math.max(1, Math.min(resources, maxGauges()));
    }

    /** The height of the first gauge. */
    double firstGaugeHeight() {
        if (showsName()) {
            return Math.min(14, Math.rint(width / 12 + 4));
        }
        return width >= 18 ? Math.rint(width / 3 + 4) : width;
    }

    /** The height of each further gauge, with the gap above it. */
    double furtherGaugeHeight() {
        return showsName() ? 5 : 3;
    }

    /** Whether a line names the work on the node. */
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

    /** Between a slice's frame and its hosts. */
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
