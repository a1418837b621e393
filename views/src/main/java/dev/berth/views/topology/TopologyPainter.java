package dev.berth.views.topology;

import dev.berth.views.model.NodeCard;
import dev.berth.views.model.Result;
import dev.berth.views.model.Selection;
import dev.berth.views.topology.SliceModel.Host;
import dev.berth.views.widget.Palette;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import javafx.geometry.Point2D;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.paint.Color;
import javafx.scene.text.TextAlignment;
import org.jspecify.annotations.Nullable;

/** Draws a slice's hosts as plates, with their chips and links. */
record TopologyPainter(
        GraphicsContext g,
        Palette palette,
        Result result,
        SliceModel model,
        Projection projection,
        Selection selection) {
    private static final double PLATE = 0.42;
    private static final double CHIP = 0.24;
    private static final double WRAP_STUB = 0.85;
    /** Below this many pixels a chip, a host is one patch of colour. */
    private static final double CHIPS_FROM = 7;

    void paint() {
        Map<Integer, List<Host>> layers = model.hosts().stream()
                .sorted(Comparator.comparingDouble(host -> projection.depth(host.x(), host.y(), host.z())))
                .collect(Collectors.groupingBy(Host::z, TreeMap::new, Collectors.toList()));
        boolean detailed = projection.scale() >= CHIPS_FROM;
        layers.forEach((z, hosts) -> {
            hosts.forEach(host -> plate(host, detailed));
            if (detailed) {
                hosts.forEach(this::links);
                hosts.forEach(this::chips);
                hosts.forEach(this::workerId);
            }
            if (projection instanceof Projection.Flat && layers.size() > 1 && detailed) {
                Point2D corner = projection.at(-PLATE, -PLATE, z);
                double y = corner.getY() - 8 - (model.wraps(1) ? projection.scale() * 0.3 : 0);
                Palette.write(g, "z = " + z, Palette.SMALL, palette.muted(), corner.getX(), y, 60);
            }
        });
    }

    static List<Point2D> corners(SliceModel model, Projection projection, Host host) {
        double right = host.x() + model.hostX() - 1 + PLATE;
        double bottom = host.y() + model.hostY() - 1 + PLATE;
        return square(projection, host.x() - PLATE, host.y() - PLATE, right, bottom, host.z());
    }

    private static List<Point2D> square(
            Projection projection, double left, double top, double right, double bottom, int z) {
        return List.of(
                projection.at(left, top, z),
                projection.at(right, top, z),
                projection.at(right, bottom, z),
                projection.at(left, bottom, z));
    }

    private void plate(Host host, boolean detailed) {
        NodeCard card = host.card();
        List<Point2D> corners = corners(model, projection, host);
        boolean hole = card == null || card.state() == NodeCard.State.ENDED;
        boolean picked = card != null && card.node().id().equals(selection.node());
        boolean ghost = card != null && card.state() == NodeCard.State.LAUNCHED;
        path(corners);
        if (card != null && !hole) {
            g.setFill(
                    detailed
                            ? palette.panel().deriveColor(0, 1, 1, 0.94)
                            : colour(model.holders(card).get(0)));
            g.fill();
        }
        g.setStroke(hole ? palette.error() : picked || ghost ? palette.accent() : palette.border());
        g.setLineWidth(picked ? 2.5 : 1);
        g.setLineDashes(hole || ghost ? new double[] {3, 4} : new double[0]);
        g.stroke();
        g.setLineDashes();
    }

    /** Each chip draws its links to the next along each axis; at an end that wraps, a dashed stub. */
    private void links(Host host) {
        if (host.card() == null) {
            return;
        }
        g.setLineWidth(1);
        for (int chip = 0; chip < model.hostX() * model.hostY(); chip++) {
            int[] at = {host.x() + chip % model.hostX(), host.y() + chip / model.hostX(), host.z()};
            for (int axis = 0; axis < (projection instanceof Projection.Turned ? 3 : 2); axis++) {
                boolean last = at[axis] == model.topology().length(axis) - 1;
                g.setStroke(palette.muted().deriveColor(0, 1, 1, axis == 2 ? 0.3 : 0.6));
                if (!last) {
                    link(at, axis, 1);
                }
                if (model.wraps(axis) && (last || at[axis] == 0)) {
                    g.setStroke(palette.accent());
                    g.setLineDashes(2, 3);
                    link(at, axis, (last ? 1 : -1) * (axis == 2 ? WRAP_STUB / 2 : WRAP_STUB));
                    g.setLineDashes();
                }
            }
        }
    }

    private void link(int[] at, int axis, double length) {
        Point2D from = projection.at(at[0], at[1], at[2]);
        Point2D to = projection.at(
                at[0] + (axis == 0 ? length : 0), at[1] + (axis == 1 ? length : 0), at[2] + (axis == 2 ? length : 0));
        g.strokeLine(from.getX(), from.getY(), to.getX(), to.getY());
    }

    private void chips(Host host) {
        if (host.card() == null) {
            return;
        }
        List<@Nullable String> holders = model.holders(host.card());
        for (int chip = 0; chip < model.hostX() * model.hostY(); chip++) {
            int x = host.x() + chip % model.hostX();
            int y = host.y() + chip / model.hostX();
            path(square(projection, x - CHIP, y - CHIP, x + CHIP, y + CHIP, host.z()));
            g.setFill(colour(holders.get(chip)));
            g.fill();
            if (holders.get(chip) == null) {
                g.setStroke(palette.muted().deriveColor(0, 1, 1, 0.6));
                g.stroke();
            }
        }
    }

    private void workerId(Host host) {
        if (projection.scale() < 26
                && (projection.scale() < 13 || projection instanceof Projection.Turned)
                && host.card() != null) {
            return;
        }
        Point2D centre =
                projection.at(host.x() + (model.hostX() - 1) / 2.0, host.y() + (model.hostY() - 1) / 2.0, host.z());
        g.setTextAlign(TextAlignment.CENTER);
        boolean large = projection.scale() > 40;
        String text = host.workerId() + (host.card() == null && large ? " is missing" : "");
        Color ink = host.card() == null ? palette.error() : palette.text();
        Palette.write(g, text, large ? Palette.BOLD : Palette.SMALL, ink, centre.getX(), centre.getY(), 120);
        g.setTextAlign(TextAlignment.LEFT);
    }

    private Color colour(@Nullable String holder) {
        return holder == null
                ? palette.track()
                : holder.isEmpty() ? palette.otherWork() : palette.workload(result, holder);
    }

    private void path(List<Point2D> corners) {
        g.beginPath();
        g.moveTo(corners.get(0).getX(), corners.get(0).getY());
        corners.stream().skip(1).forEach(corner -> g.lineTo(corner.getX(), corner.getY()));
        g.closePath();
    }
}
