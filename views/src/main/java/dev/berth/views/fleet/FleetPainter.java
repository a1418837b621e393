package dev.berth.views.fleet;

import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.label.Selector;
import dev.berth.views.picture.CanvasPen;
import dev.berth.views.picture.Colouring;
import dev.berth.views.picture.HeatScale;
import dev.berth.views.picture.ResourceGauge;
import dev.berth.views.state.planning.NodeSummary;
import dev.berth.views.widget.Palette;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import javafx.geometry.Rectangle2D;
import javafx.scene.paint.Color;
import javafx.scene.text.TextAlignment;
import org.jspecify.annotations.Nullable;

/** Draws the part of a layout that is in view. */
final class FleetPainter {
    private static final double DIMMED = 0.28;
    private static final double FADED = 0.55;
    private static final double RADIUS = 7;
    private static final double LABEL = 30;
    private static final double FIGURES = 52;

    private final CanvasPen pen;
    private final Palette palette;
    private final FleetLayout layout;
    private final TileZoom zoom;
    private final Colouring colouring;
    private final Set<String> changed;

    /** The nodes that the lit selector matches; null if none is lit. */
    private final @Nullable BitSet lit;

    FleetPainter(CanvasPen pen, FleetLayout layout, Set<String> changed) {
        this.pen = pen;
        this.layout = layout;
        this.changed = changed;
        palette = pen.palette();
        zoom = layout.zoom;
        colouring = layout.model.colouring();
        Selector selector = pen.picked().lit();
        lit = selector == null ? null : layout.model.result().match(selector).nodes();
    }

    void paint() {
        for (FleetLayout.Heading heading : layout.headings) {
            Rectangle2D box = heading.box();
            if (pen.sees(box)) {
                pen.heading(
                        heading.section().name(),
                        heading.section().detail(),
                        box.getMinX(),
                        box.getMinY() + 11,
                        box.getWidth());
            }
        }
        Lists.filter(layout.frames(), frame -> pen.sees(frame.box())).forEach(this::frame);
        List<FleetLayout.Tile> seen = Lists.filter(layout.tiles(), tile -> pen.sees(tile.box()));
        seen.forEach(this::tile);
        pen.g().setGlobalAlpha(1);
        seen.forEach(this::marks);
    }

    private void frame(FleetLayout.Frame frame) {
        Rectangle2D box = frame.box();
        boolean picked = frame.isPicked(pen.picked());
        boolean split = frame.split() != null;
        Color line = zoom.isNamed() ? palette.border() : palette.track();
        if (picked) {
            line = palette.accent();
        } else if (split) {
            line = palette.error();
        }
        pen.outline(line, picked || split ? 2 : 1, false, box, zoom.isNamed() ? 11 : 0);
        if (zoom.isNamed()) {
            String title = frame.slice() + "  " + (split ? "split: " + frame.split() : frame.shape());
            small(
                    title,
                    split ? palette.error() : palette.muted(),
                    box.getMinX() + 8,
                    box.getMinY() + 10.5,
                    box.getWidth() - 14);
        }
    }

    private void tile(FleetLayout.Tile tile) {
        NodeSummary card = tile.card();
        Rectangle2D box = tile.box();
        boolean away = card.state() == NodeSummary.State.TAKEN_AWAY;
        boolean launched = card.state() == NodeSummary.State.LAUNCHED;
        boolean unmatched = lit != null && (away || !lit.get(card.number()));
        double opacity = card.stays() ? 1 : FADED;
        pen.g().setGlobalAlpha(unmatched ? DIMMED : opacity);
        if (zoom.isNamed()) {
            if (!launched) {
                pen.plate(palette.panel(), box, RADIUS);
            }
            named(tile);
        } else {
            double inset = launched ? 2 : 0;
            double shrunk = 1 - 2 * inset / box.getHeight();
            bars(tile, box.getMinX() + inset, box.getMinY() + inset, box.getWidth() - 2 * inset, shrunk);
        }
        if (launched) {
            pen.outline(
                    zoom.isNamed() ? palette.accent() : palette.background().interpolate(palette.accent(), 0.7),
                    1,
                    zoom.width() >= 24,
                    box,
                    zoom.isNamed() ? RADIUS : 0);
        }
        if (!card.stays()) {
            pen.g().setGlobalAlpha(lit == null ? 1 : DIMMED);
            pen.cross(away ? palette.muted() : palette.error(), CanvasPen.grown(box, zoom.isNamed() ? -2 : 0));
        }
    }

    private void marks(FleetLayout.Tile tile) {
        if (tile.isPicked(pen.picked())) {
            boolean itself = pen.picked().node() != null;
            Color line = itself ? palette.accent() : palette.text();
            pen.outline(
                    line,
                    itself ? 2 : 1,
                    tile.card().state() == NodeSummary.State.LAUNCHED,
                    CanvasPen.grown(tile.box(), itself || !zoom.isNamed() ? 1 : 0),
                    zoom.isNamed() ? RADIUS : 0);
        }
        if (changed.contains(tile.key())) {
            pen.changed(tile.box());
        }
    }

    private void named(FleetLayout.Tile tile) {
        NodeSummary card = tile.card();
        Rectangle2D box = tile.box();
        double pad = zoom.namesHolders() ? 7 : 4;
        double x = box.getMinX() + pad;
        double width = box.getWidth() - 2 * pad;
        double y = box.getMinY() + (zoom.namesHolders() ? 11 : 9.5);
        HeatScale.Reading reading = tile.reading();
        String figure = "";
        if (reading != null) {
            figure = reading.figure();
        } else if (zoom.namesHolders() && !zoom.isCard() && card.stays()) {
            figure = card.usage(tile.gauges().get(0).resource());
        }
        double taken = figure.isEmpty() ? 0 : Palette.width(figure, Palette.SMALL) + 4;
        pen.aligned(
                TextAlignment.RIGHT,
                figure,
                Palette.SMALL,
                reading == null ? palette.muted() : palette.text(),
                x + width,
                y,
                width);
        small(name(card.node(), width - taken), palette.text(), x, y, width - taken);
        if (zoom.isCard()) {
            rows(tile, x, box.getMinY() + TileZoom.NAME + 4, width);
        } else {
            bars(tile, x, box.getMinY() + TileZoom.NAME + (zoom.namesHolders() ? 2 : 0), width, 1);
        }
        if (zoom.namesHolders()) {
            small(holders(card, width), palette.muted(), x, box.getMaxY() - 10, width);
        }
    }

    /** Where the whole name is too long, the section's heading says the type already. */
    private static String name(RayNode node, double width) {
        String name = node.shortName();
        String type = node.group();
        boolean prefixed = name.startsWith(type) && name.length() >= type.length() + 2;
        // As if all digits were equally wide, so that a type's nodes are named alike.
        return prefixed && Palette.width(name.replace('1', '0'), Palette.SMALL) > width
                ? name.substring(type.length() + 1)
                : name;
    }

    private static String holders(NodeSummary card, double width) {
        if (!card.stays()) {
            return card.state().phrase;
        }
        if (card.tenants().isEmpty()) {
            return describeWithoutTenants(card);
        }
        String all = card.tenants().size() > 4 ? "" : card.holders();
        int more = card.tenants().size() - 1;
        if (!all.isEmpty() && Palette.width(all, Palette.SMALL) <= width) {
            return all;
        }
        return card.tenants().get(0).outcome().name() + (more > 0 ? " +" + more : "");
    }

    private void bars(FleetLayout.Tile tile, double x, double top, double width, double shrunk) {
        double gapBetweenBars = zoom.isNamed() ? 2 : 1;
        double y = top;
        for (ResourceGauge gauge : tile.gauges()) {
            double gap = y == top ? 0 : gapBetweenBars;
            double height = (y == top ? zoom.first() : zoom.further()) * shrunk;
            gauge(tile, gauge, x, y + gap, width, height - gap);
            y += height;
        }
    }

    private void rows(FleetLayout.Tile tile, double x, double top, double width) {
        double y = top;
        for (ResourceGauge gauge : tile.gauges()) {

            double middle = y + TileZoom.ROW / 2;
            String label = label(gauge.resource());
            double left = Math.max(LABEL, Math.min(width * 0.4, Palette.width(label, Palette.SMALL) + 4));
            String figures = tile.card().stays() ? figures(tile.card(), gauge) : "";
            double right = gauge.devices() > 0 ? Palette.width(figures, Palette.SMALL) + 5 : FIGURES;
            double height = gauge.devices() > 0 ? 11 : 5;
            small(label, palette.muted(), x, middle, left - 2);
            gauge(tile, gauge, x + left, middle - height / 2, width - left - Math.max(right, 26), height);
            pen.aligned(TextAlignment.RIGHT, figures, Palette.SMALL, palette.muted(), x + width, middle, right);
            y += TileZoom.ROW;
        }
    }

    private static String label(String resource) {
        return switch (resource) {
            case Resources.MEMORY -> "mem";
            case Resources.OBJECT_STORE -> "store";
            default -> resource;
        };
    }

    /** Bytes as whole units of the total's size, such as {@code 12/64G}. */
    private static String figures(NodeSummary card, ResourceGauge gauge) {
        if (gauge.total() == 0) {
            return card.node().unknown().hasResource(gauge.resource()) ? "unknown" : "none";
        }
        if (!gauge.resource().equals(Resources.MEMORY) && !gauge.resource().equals(Resources.OBJECT_STORE)) {
            return card.usage(gauge.resource());
        }
        int power = Math.max(0, Math.min(4, Math.getExponent(gauge.total() / 4) / 10));
        double unit = 1L << (10 * power);
        double used = card.used(gauge.resource()) / unit;
        String usedText = used > 0.001 && used < 1 ? "<1" : String.valueOf(Math.round(used));
        return (gauge.known() ? usedText : "?") + "/" + Math.round(gauge.total() / unit) + "BKMGT".charAt(power);
    }

    /** A node that has none of the resource is an empty outline: it has none free, either. */
    private void gauge(FleetLayout.Tile tile, ResourceGauge gauge, double x, double y, double width, double height) {
        if (gauge.total() > 0 || tile.reading() != null) {
            pen.gauge(gauge, colouring, tile.reading(), x, y, width, height);
        } else if (width > 0 && height > 0) {
            pen.outline(palette.track(), 1, false, new Rectangle2D(x, y, width, height), 0);
        }
    }

    private void small(String text, Color colour, double x, double y, double room) {
        pen.text(text, Palette.SMALL, colour, x, y, room);
    }

    private static String describeWithoutTenants(NodeSummary card) {
        if (!card.isUsageKnown()) {
            return "usage unknown";
        }
        if (card.node().unknown().hasResource(card.resource())) {
            return "size unknown";
        }
        if (card.total() == 0) {
            return "no CPU for work";
        }
        return card.used(card.resource()) > 0 ? "other work" : "";
    }
}
