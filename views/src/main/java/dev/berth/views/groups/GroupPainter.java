package dev.berth.views.groups;

import dev.berth.views.groups.GroupModel.Link;
import dev.berth.views.widget.Palette;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javafx.geometry.Rectangle2D;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.paint.Color;

/** Draws one group: bundles on the left, joined to nodes on the right, which stand in their slices' frames. */
final class GroupPainter {
    private static final double ROW = 26;
    private static final double BOX = 22;
    private static final double FRAME_TITLE = 20;
    private static final double FRAME_GAP = 10;

    private final GroupModel group;
    private final List<Link> links;
    /** The top of each link's node; links to one node share it. */
    private final double[] targets;

    private final Map<String, double[]> frames = new LinkedHashMap<>();
    private final double height;

    GroupPainter(GroupModel group) {
        this.group = group;
        links = group.links();
        targets = new double[links.size()];
        Map<List<String>, Double> placed = new HashMap<>();
        double y = 0;
        for (int at = 0; at < links.size(); at++) {
            Link link = links.get(at);
            if (!link.slice().isEmpty() && !frames.containsKey(link.slice())) {
                y += at == 0 ? 0 : FRAME_GAP;
                frames.put(link.slice(), new double[] {y, y});
                y += FRAME_TITLE;
            }
            Double known = placed.putIfAbsent(List.of(link.slice(), link.target()), y);
            targets[at] = known == null ? y : known;
            y += known == null ? ROW : 0;
            frames.getOrDefault(link.slice(), new double[2])[1] = y + 1;
        }
        height = Math.max(y + 2, links.size() * ROW);
    }

    double height() {
        return height;
    }

    void paint(GraphicsContext g, Palette palette, double room) {
        double width = Math.min(room, 560);
        double column = Math.floor(width * 0.4);
        double right = width - column;
        Color colour = palette.workload(group.result(), group.outcome().name());
        boolean split = group.isSplit();
        frames.forEach((slice, span) -> {
            Rectangle2D box = new Rectangle2D(right - 6, span[0], column + 6, span[1] - span[0]);
            Palette.outline(g, split ? palette.error() : palette.border(), split ? 2 : 1, false, box, 10);
            Color ink = split ? palette.error() : palette.muted();
            Palette.write(g, slice, Palette.SMALL, ink, right + 1, span[0] + 11, column - 8);
        });
        double first = Math.floor((height - links.size() * ROW) / 2
                + (frames.size() == 1 && height > links.size() * ROW + FRAME_TITLE ? FRAME_TITLE / 2 - 1 : 0));
        for (int at = 0; at < links.size(); at++) {
            Link link = links.get(at);
            double from = first + at * ROW;
            g.setFill(colour);
            g.fillRoundRect(0, from, column, BOX, 7, 7);
            Palette.write(g, link.bundles(), Palette.SMALL, palette.onColour(), 8, from + BOX / 2, column - 12);
            g.setStroke(split || !link.placed() ? palette.error() : colour);
            g.setLineWidth(1.5);
            g.setLineDashes(link.placed() ? new double[0] : new double[] {3, 4});
            g.beginPath();
            g.moveTo(column, from + BOX / 2);
            g.bezierCurveTo(width / 2, from + BOX / 2, width / 2, targets[at] + BOX / 2, right, targets[at] + BOX / 2);
            g.stroke();
            g.setLineDashes();
            g.setFill(palette.panel());
            g.fillRoundRect(right, targets[at], column - 6, BOX, 7, 7);
            if (link.launched()) {
                Palette.outline(g, palette.accent(), 1, true, new Rectangle2D(right, targets[at], column - 6, BOX), 7);
            }
            Color ink = link.placed() ? palette.text() : palette.error();
            Palette.write(g, link.target(), Palette.SMALL, ink, right + 8, targets[at] + BOX / 2, column - 18);
        }
    }
}
