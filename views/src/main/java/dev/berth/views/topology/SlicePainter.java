package dev.berth.views.topology;

import dev.berth.engine.collect.Lists;
import dev.berth.views.picture.CanvasPen;
import dev.berth.views.picture.Colouring;
import dev.berth.views.picture.ResourceGauge;
import dev.berth.views.state.planning.NodeSummary;
import dev.berth.views.topology.SliceDrawing.Block;
import dev.berth.views.topology.SliceDrawing.Face;
import dev.berth.views.topology.SliceModel.Host;
import dev.berth.views.widget.Palette;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import javafx.geometry.Point2D;
import javafx.geometry.Rectangle2D;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.paint.Color;
import javafx.scene.text.Font;
import javafx.scene.text.TextAlignment;

/** Draws a slice's hosts and chips. */
final class SlicePainter {

    /** Below this many pixels a chip, the chips of a host have no lines between them. */
    static final double CHIPS_FROM = 13;

    /** How much darker each face is. */
    private static final double[] SHADES = {0, 0.34, 0.18};

    private final CanvasPen pen;
    private final GraphicsContext g;
    private final Palette palette;
    private final SliceDrawing drawing;
    private final SliceModel model;
    private final Projection projection;
    private final Projection.Axes axes;
    private final Color free;

    SlicePainter(CanvasPen pen, SliceDrawing drawing) {
        this.pen = pen;
        this.drawing = drawing;
        g = pen.g();
        palette = pen.palette();
        model = drawing.model;
        projection = drawing.projection;
        axes = projection.axes();
        free = palette.track().interpolate(palette.muted(), palette.track().getBrightness() < 0.5 ? 0.14 : 0);
    }

    void paint() {
        LinkPainter links = new LinkPainter(pen, drawing);
        if (!projection.stacked()) {
            links.quiet(false);
            layerNames();
        }
        for (Block block : drawing.farthestFirst()) {
            if (!block.host().isHole()) {
                solid(block);
                label(block);
            }
        }
        if (!projection.stacked()) {
            links.quiet(true);
        }
        // Over everything, so that a hole or a picked host inside the block still shows.
        Lists.filter(drawing.blocks, block -> block.host().isHole()).forEach(this::hole);
        for (Block block : drawing.blocks) {
            if (pen.isOn(block) || block.isPicked(pen.picked())) {
                links.of(block, this::label);
            }
        }
    }

    /** A host from above, with each chip as a cell. */
    static void chips(CanvasPen pen, Colouring colouring, SliceModel model, Host host, Rectangle2D box, double gap) {
        double wide = (box.getWidth() + gap) / model.hostX();
        double tall = (box.getHeight() + gap) / model.hostY();
        for (int chip = 0; chip < model.hostX() * model.hostY(); chip++) {
            int row = chip / model.hostX();
            pen.stretch(
                    host.chips(),
                    colouring,
                    null,
                    chip,
                    chip + 1,
                    box.getMinX() + chip % model.hostX() * wide,
                    box.getMinY() + row * tall,
                    wide - gap,
                    tall - gap);
        }
    }

    private void solid(Block block) {
        Host host = block.host();
        boolean launched = host.card() != null && host.card().state() == NodeSummary.State.LAUNCHED;
        if (projection.isFlat()) {
            chips(
                    pen,
                    drawing.colouring,
                    model,
                    host,
                    block.box(),
                    projection.scale() >= CHIPS_FROM ? Math.ceil(projection.scale() / 50) : 0);
        } else {
            IntStream.range(0, 3).filter(block.open()::get).forEach(side -> face(block, side));
        }
        if (launched && block.open().get(0) && projection.scale() >= CHIPS_FROM) {
            block.top().outline(g, palette.accent(), 1.5, true);
        }
    }

    private void face(Block block, int side) {
        Face face = block.faces().get(side);
        int columns = side == 1 ? model.hostY() : model.hostX();
        int rows = side == 0 ? model.hostY() : 1;
        List<Color> colours = new ArrayList<>();
        for (int at = 0; at < columns * rows; at++) {
            int chip = chipOnFace(side, at);
            colours.add(colour(block.host(), chip).interpolate(Color.BLACK, SHADES[side]));
        }
        boolean lined = projection.scale() >= CHIPS_FROM;
        face.fill(g, lined ? colours.get(0).interpolate(palette.background(), 0.45) : colours.get(0));
        double seam = lined ? 0.5 / projection.scale() : 0;
        for (int at = 0; at < colours.size(); at++) {
            int row = at / columns;
            if (lined || !colours.get(at).equals(colours.get(0))) {
                face.part(
                                (at % columns + seam) / columns,
                                (1 - 2 * seam) / columns,
                                (row + seam) / rows,
                                (1 - 2 * seam) / rows)
                        .fill(g, colours.get(at));
            }
        }
        ResourceGauge chips = block.host().chips();
        if (!chips.known()) {
            for (double along = 0; along < 0.8; along += 0.25) {
                pen.line(palette.muted(), 0.7, face.at(along, 1), face.at(along + 0.25, 0));
            }
        }
        ResourceGauge.Share first = chips.on(0);
        if (first != null && drawing.colouring.isDraft(first.holder())) {
            face.part(0.03, 0.94, 0.03, 0.94)
                    .outline(
                            g, drawing.colouring.of(first.holder(), pen.picked().workload()), lined ? 1.5 : 0.7, false);
        }
    }

    private Color colour(Host host, int chip) {
        ResourceGauge.Share share = host.chips().on(chip);
        if (share == null || (share.holder() == null && !host.chips().known())) {
            return free;
        }
        Color own = drawing.colouring.of(share.holder(), pen.picked().workload());
        return drawing.colouring.isDraft(share.holder()) ? pen.pale(own) : own;
    }

    /** The worker id, on the first face that shows, where it has the room. */
    private void label(Block block) {
        int side = IntStream.of(0, 2, 1).filter(block.open()::get).findFirst().orElse(-1);
        if (side < 0) {
            return;
        }
        Face face = block.faces().get(side);
        NodeSummary card = block.host().card();
        boolean roomy = card != null && projection.isFlat() && face.bounds().getWidth() >= 150;
        String text = block.host().label()
                + (card != null && roomy
                        ? " · "
                                + Palette.fit(
                                        card.node().shortName(),
                                        Palette.BOLD,
                                        face.bounds().getWidth() - 56)
                        : "");
        Font font = projection.scale() > 44 ? Palette.BOLD : Palette.SMALL;
        double width = Math.max(font.getSize() + 4, Palette.width(text, font) + 8);
        double area = Math.abs(face.first().crossProduct(face.second()).getZ());
        if (roomy || area >= 3.4 * width * (font.getSize() + 4)) {
            Point2D centre = face.at(0.5, 0.5);
            double tall = font.getSize() + 4;
            pen.plate(
                    palette.background().deriveColor(0, 1, 1, 0.8),
                    new Rectangle2D(centre.getX() - width / 2, centre.getY() - tall / 2, width, tall),
                    tall);
            pen.aligned(TextAlignment.CENTER, text, font, palette.text(), centre.getX(), centre.getY(), width);
        }
    }

    private void hole(Block block) {
        Face top = block.top();
        boolean large = projection.scale() >= CHIPS_FROM;
        for (Face face : projection.stacked() ? block.faces() : List.of(top)) {
            face.fill(g, palette.error().deriveColor(0, 1, 1, large ? 0.14 : 0.35));
            face.outline(g, palette.error(), 1, large);
        }
        if (top.bounds().getWidth() > 84) {
            Point2D centre = top.at(0.5, 0.5);
            String text = block.host().label() + (block.host().card() == null ? " missing" : " ends");
            pen.aligned(TextAlignment.CENTER, text, Palette.BOLD, palette.error(), centre.getX(), centre.getY(), 120);
        } else {
            pen.line(palette.error(), 1.3, top.at(0.2, 0.2), top.at(0.8, 0.8));
            pen.line(palette.error(), 1.3, top.at(0.2, 0.8), top.at(0.8, 0.2));
        }
    }

    private void layerNames() {
        int layers = model.topology().length(2);
        for (int z = 0; layers > 1 && z < layers; z++) {
            Point2D corner = axes.at(0, 0, z, 0);
            Rectangle2D plate = new Face(
                            corner,
                            axes.at(model.topology().length(0), 0, z, 0).subtract(corner),
                            axes.at(0, model.topology().length(1), z, 0).subtract(corner))
                    .bounds();
            double stubLength = model.wraps(1) ? LinkPainter.STUB * projection.scale() : 0;
            double y = projection.isFlat() ? plate.getMinY() - 7 - stubLength : plate.getMinY() + 5;
            if (projection.isFlat() || plate.getHeight() > 30) {
                pen.text("z " + z, Palette.SMALL, palette.muted(), plate.getMinX(), y, 40);
            }
        }
    }

    /** Returns the index, within its host, of the chip that a cell of a face shows. A side shows the nearest row of chips. */
    private int chipOnFace(int side, int cell) {
        return switch (side) {
            case 0 -> cell;
            case 1 -> cell * model.hostX() + (projection.facing(0) > 0 ? model.hostX() - 1 : 0);
            default -> cell + (projection.facing(1) > 0 ? model.hostY() - 1 : 0) * model.hostX();
        };
    }
}
