package dev.berth.views.fleet;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.cluster.Slice;
import dev.berth.engine.label.Labels;
import dev.berth.engine.plan.Plan;
import dev.berth.views.model.NodeCard;
import dev.berth.views.model.Result;
import dev.berth.views.model.Selection;
import dev.berth.views.widget.Palette;
import java.util.BitSet;
import javafx.geometry.Rectangle2D;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.paint.Color;
import org.jspecify.annotations.Nullable;

/**
 * Draws the part of a layout that is in view.
 *
 * @param lit the nodes that the lit selector matches; null if none is lit
 */
record FleetPainter(
        GraphicsContext g,
        Palette palette,
        Result result,
        Selection selection,
        @Nullable BitSet lit) {
    private static final double DIMMED = 0.22;
    private static final double FADED = 0.55;

    /** Where the whole name is too long, the section's heading says the type already. */
    private static String name(RayNode node, double width) {
        String name = node.shortName();
        String type = requireNonNullElse(node.type(), node.labels().getOrDefault(Labels.NODE_GROUP, ""));
        boolean prefixed = !type.isEmpty() && name.startsWith(type) && name.length() >= type.length() + 2;
        boolean fits = Palette.fit(name, Palette.SMALL, width).equals(name);
        return prefixed && !fits ? name.substring(type.length() + 1) : name;
    }

    void paint(FleetLayout layout, double top, double width, double height) {
        g.translate(0, -Math.rint(top));
        Rectangle2D view = new Rectangle2D(0, top, width, height);
        for (FleetLayout.Heading heading : layout.headings()) {
            if (heading.y() > top - 10 && heading.y() < top + height + 10) {
                double name = Math.min(heading.section().nameWidth(), heading.width() * 0.7);
                Palette.write(
                        g, heading.section().name(), Palette.BOLD, palette.text(), heading.x(), heading.y(), name);
                String detail = heading.section().detail();
                write(detail, palette.muted(), heading.x() + name, heading.y(), heading.width() - name + 20);
            }
        }
        layout.frames().stream()
                .filter(frame -> frame.box().intersects(view))
                .forEach(frame -> frame(frame, layout.tileWidth()));
        layout.tiles().stream().filter(tile -> tile.box().intersects(view)).forEach(this::tile);
    }

    private void frame(FleetLayout.Frame frame, double tileWidth) {
        Rectangle2D box = frame.box();
        Slice slice = new Slice(
                frame.slice(), frame.hosts().stream().map(NodeCard::node).toList());
        String split = frame.hosts().stream()
                .flatMap(card -> card.tenants().stream())
                .map(tenant -> tenant.outcome().name())
                .filter(result.split()::contains)
                .findFirst()
                .orElse(null);
        boolean picked = frame.slice().equals(selection.slice()) && selection.node() == null;
        boolean titled = tileWidth >= FleetLayout.FRAME_TITLED_FROM;
        Color line = picked ? palette.accent() : split != null ? palette.error() : palette.border();
        Palette.outline(g, line, titled && (picked || split != null) ? 2 : 1, false, box, titled ? 10 : 0);
        if (titled) {
            String title = frame.slice() + "  " + (split != null ? "split: " + split : slice.shapeName());
            Color ink = split != null ? palette.error() : palette.muted();
            write(title, ink, box.getMinX() + 7, box.getMinY() + 11, box.getWidth() - 12);
        }
    }

    private void tile(FleetLayout.Tile tile) {
        NodeCard card = tile.card();
        Rectangle2D box = tile.box();
        boolean named = box.getWidth() >= FleetLayout.NAMED_FROM;
        double radius = named ? 7 : 0;
        boolean takenAway = card.state() == NodeCard.State.TAKEN_AWAY;
        g.setGlobalAlpha(lit != null && (takenAway || !lit.get(card.number())) ? DIMMED : takenAway ? FADED : 1);
        if (named) {
            g.setFill(palette.panel());
            if (card.state() == NodeCard.State.RUNNING || takenAway) {
                g.fillRoundRect(box.getMinX(), box.getMinY(), box.getWidth(), box.getHeight(), radius, radius);
            }
            double room = box.getWidth() - 8;
            write(name(card.node(), room), palette.text(), box.getMinX() + 6, box.getMinY() + 10, room);
            if (box.getHeight() > 40 && !takenAway) {
                String usage =
                        card.total() == 0 ? "no CPU for work" : card.usage(card.resource()) + " " + card.resource();
                write(usage, palette.muted(), box.getMinX() + 6, box.getMinY() + 25, box.getWidth() - 8);
            }
            bar(card, box.getMinX() + 6, box.getMaxY() - 12, box.getWidth() - 12, 7);
        } else {
            double inset = card.state() == NodeCard.State.LAUNCHED ? box.getWidth() > 10 ? 3 : 2 : 0;
            double edges = 2 * inset;
            bar(card, box.getMinX() + inset, box.getMinY() + inset, box.getWidth() - edges, box.getHeight() - edges);
        }
        if (card.state() == NodeCard.State.LAUNCHED) {
            Palette.outline(g, palette.accent(), 1, box.getWidth() > 10, box, radius);
        }
        if (card.state() == NodeCard.State.ENDED || takenAway) {
            g.setStroke(takenAway ? palette.muted() : palette.error());
            g.setLineWidth(1.5);
            g.strokeLine(box.getMinX(), box.getMaxY(), box.getMaxX(), box.getMinY());
            g.strokeLine(box.getMinX(), box.getMinY(), box.getMaxX(), box.getMaxY());
        }
        g.setGlobalAlpha(1);
        if (card.node().id().equals(selection.node())) {
            Palette.outline(g, palette.accent(), 2, false, box, radius);
        } else if (selection.workload() != null && card.holds(selection.workload())) {
            Color line = named ? palette.workload(result, selection.workload()) : palette.text();
            Palette.outline(g, line, named ? 2 : 1, card.state() == NodeCard.State.LAUNCHED && named, box, radius);
        }
    }

    /** The node's main resource: what each workload holds, then what other work does. One that holds only other resources gets a sliver. */
    private void bar(NodeCard card, double x, double y, double width, double height) {
        g.setFill(palette.track());
        g.fillRect(x, y, width, height);
        double scale = card.total() == 0 ? 0 : width / card.total();
        g.setFill(palette.otherWork());
        g.fillRect(x, y, Math.rint(card.used(card.resource()) * scale), height);
        double at = 0;
        double slivers = 0;
        for (Plan.Tenant tenant : card.tenants()) {
            double share = tenant.held().get(card.resource()) * scale;
            g.setFill(palette.workload(result, tenant.outcome().name()));
            if (Math.rint(at + share) > Math.rint(at)) {
                g.fillRect(x + Math.rint(at), y, Math.rint(at + share) - Math.rint(at), height);
            } else if (share == 0 && width > 20 && slivers + 6 < width) {
                g.fillRect(x + slivers, y + height + (height > 8 ? -2 : 1), 6, 2);
                slivers += 7;
            }
            at += share;
        }
    }

    private void write(String text, Color colour, double x, double y, double room) {
        Palette.write(g, text, Palette.SMALL, colour, x, y, room);
    }
}
