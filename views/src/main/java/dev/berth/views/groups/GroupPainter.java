package dev.berth.views.groups;

import dev.berth.engine.plan.WorkloadStatus;
import dev.berth.views.groups.GroupCards.Box;
import dev.berth.views.groups.GroupModel.Kind;
import dev.berth.views.groups.GroupModel.Stop;
import dev.berth.views.picture.CanvasPen;
import dev.berth.views.widget.Palette;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javafx.geometry.Rectangle2D;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.paint.Color;
import javafx.scene.text.Font;
import javafx.scene.text.TextAlignment;

/** Draws one group's card: ribbons as wide as their bundles are many, and a tear between the slices of a split group. */
final class GroupPainter {
    private static final double RADIUS = 8;
    private static final double WIDEST_BUNDLE = 9;

    private final CanvasPen pen;
    private final GraphicsContext g;
    private final Palette palette;
    private final GroupCards cards;
    private final GroupCards.Card card;
    private final GroupModel group;
    private final Color colour;
    private final Color alarm;
    private final boolean draft;

    GroupPainter(CanvasPen pen, GroupCards cards, GroupCards.Card card) {
        this.pen = pen;
        this.cards = cards;
        this.card = card;
        g = pen.g();
        palette = pen.palette();
        group = card.group();
        colour = palette.workload(cards.result, group.outcome().name());
        alarm = group.outcome().status() == WorkloadStatus.INFEASIBLE ? palette.error() : palette.warning();
        draft = cards.hasLive && !group.outcome().workload().live();
    }

    void paint() {
        Rectangle2D box = card.box();
        pen.plate(group.split() ? palette.panel().interpolate(palette.error(), 0.08) : palette.panel(), box, 12);
        if (group.split()) {
            pen.outline(palette.error(), 2, false, box, 12);
        }
        if (card.isPicked(pen.picked())) {
            pen.outline(
                    palette.accent(), pen.isOn(card) ? 2 : 1, false, CanvasPen.grown(box, group.split() ? 3 : 1), 14);
        }
        head(box.getMinX() + GroupCards.PAD, box.getMinY(), box.getWidth() - 2 * GroupCards.PAD);
        ribbons();
        card.columns().forEach(column -> column.forEach(this::stop));
        List<Box> places = card.columns().get(1);
        for (int at = 1; group.split() && at < places.size(); at++) {
            if (places.get(at).stop().kind() == Kind.SLICE
                    && places.get(at - 1).stop().kind() == Kind.SLICE) {
                tear(places.get(at).box());
            }
        }
    }

    private void head(double x, double top, double width) {
        String standing = draft ? "draft · " : "live · ";
        String verdict = (cards.hasLive ? standing : "") + group.verdict();
        Font font = group.split() ? Palette.BOLD : Palette.SMALL;
        double wide = Math.min(width * 0.7, Palette.width(verdict, font));
        if (group.split()) {
            pen.plate(palette.error(), new Rectangle2D(x + width - wide - 14, top + 8, wide + 14, 19), 7);
        }
        Color inkOnCard = group.waits() ? alarm : palette.muted();
        Color ink = group.split() ? palette.background() : inkOnCard;
        pen.aligned(
                group.split() ? TextAlignment.CENTER : TextAlignment.RIGHT,
                verdict,
                font,
                ink,
                x + width - (group.split() ? 7 + wide / 2 : 0),
                top + 17,
                wide);
        pen.text(group.title(), Palette.BOLD, palette.text(), x, top + 17, width - wide - 20);
        pen.words(group.reason(), palette.text(), x, top + 35, width);
        for (int column = 0; column < card.columns().size(); column++) {
            Rectangle2D first = card.columns().get(column).get(0).box();
            pen.text(
                    group.columns().get(column).title(),
                    Palette.SMALL,
                    palette.muted(),
                    first.getMinX() + 1,
                    top + (group.reason().isEmpty() ? 37 : 53),
                    first.getWidth());
        }
    }

    private void ribbons() {
        // One width a bundle for the whole card, at which every box can take all its ribbons.
        double unit = card.columns().stream()
                .flatMap(List::stream)
                .mapToDouble(
                        box -> (box.box().getHeight() - RADIUS) / box.stop().bundles())
                .reduce(WIDEST_BUNDLE, Math::min);
        Map<String, Double> left = new HashMap<>();
        Map<String, Double> arrived = new HashMap<>();
        for (GroupModel.Flow flow : group.flows()) {
            Box from = card.columns().get(flow.column()).get(flow.from());
            Box to = card.columns().get(flow.column() + 1).get(flow.to());
            double thick = flow.bundles() * unit;
            double y1 = edge(from, unit) + left.merge(from.key(), thick, Double::sum) - thick;
            double y2 = edge(to, unit) + arrived.merge(to.key(), thick, Double::sum) - thick;
            double x1 = from.box().getMaxX();
            double x2 = to.box().getMinX();
            double middle = (x1 + x2) / 2;
            g.beginPath();
            if (to.stop().kind() == Kind.LACK) {
                g.moveTo(x1, y1 + thick / 2);
                g.bezierCurveTo(middle, y1 + thick / 2, middle, y2 + thick / 2, x2, y2 + thick / 2);
                g.setStroke(toneOf(to.stop()));
                g.setLineWidth(1.5);
                g.setLineDashes(3, 4);
                g.stroke();
                g.setLineDashes();
            } else {
                double drawn = Math.max(1.2, thick);
                g.moveTo(x1, y1);
                g.bezierCurveTo(middle, y1, middle, y2, x2, y2);
                g.lineTo(x2, y2 + drawn);
                g.bezierCurveTo(middle, y2 + drawn, middle, y1 + drawn, x1, y1 + drawn);
                g.closePath();
                g.setFill(colour.deriveColor(0, 1, 1, 0.5));
                g.fill();
            }
        }
    }

    private static double edge(Box box, double unit) {
        return box.box().getMinY() + (box.box().getHeight() - box.stop().bundles() * unit) / 2;
    }

    private Color toneOf(Stop lack) {
        return lack.name().equals(BundleFlowBuilder.HAS_ROOM) ? palette.muted() : alarm;
    }

    private void stop(Box place) {
        Stop stop = place.stop();
        Rectangle2D box = place.box();
        boolean bundles = place.column() == 0;
        boolean solid = stop.kind() == Kind.BUNDLES && !draft;
        switch (stop.kind()) {
            case BUNDLES -> {
                pen.plate(solid ? colour : pen.pale(colour), box, RADIUS);
                if (draft) {
                    pen.outline(colour, 1.5, false, box, RADIUS);
                }
            }
            case WAITING -> pen.outline(colour, 1.5, true, box, RADIUS);
            case LACK -> pen.plate(palette.panel().interpolate(toneOf(stop), 0.14), box, RADIUS);
            case SLICE, PLACE -> {
                pen.plate(palette.background(), box, RADIUS);
                boolean ghost = place.column() == 1 && stop.isLaunched();
                pen.outline(ghost ? palette.accent() : palette.border(), 1, ghost, box, RADIUS);
            }
        }
        double x = box.getMinX() + 7;
        double width = box.getWidth() - 12;
        double y = box.getMinY() + 12;
        Color ink = solid ? palette.onColour() : palette.text();
        boolean lacks = stop.kind() == Kind.LACK;
        Font font =
                (bundles || lacks) && Palette.width(stop.name(), Palette.BOLD) <= width ? Palette.BOLD : Palette.SMALL;
        pen.text(stop.name(), font, lacks ? toneOf(stop) : ink, x, y, width);
        for (String detail : stop.details()) {
            y += GroupCards.LINE;
            pen.words(shortened(detail, place, width), bundles || lacks ? ink : palette.muted(), x, y, width);
        }
        hosts(stop.hosts(), x, y + 9, width - 2);
        guests(
                stop.guests(),
                new Rectangle2D(box.getMinX() + 3, y + 9, box.getWidth() - 6, Math.max(0, box.getMaxY() - y - 12)));
        if (pen.isOn(place) || place.isPicked(pen.picked())) {
            pen.outline(palette.accent(), 2, false, CanvasPen.grown(box, 2), RADIUS + 3);
        }
    }

    /** What says the most of a detail that is too long: a clause's value, a count, or its first part. */
    private static String shortened(String detail, Box place, double width) {
        if (Palette.width(detail, Palette.SMALL) <= width) {
            return detail;
        }
        return switch (place.stop().kind()) {
            case BUNDLES, WAITING -> detail.substring(detail.indexOf('=') + 1);
            case LACK -> detail.replaceFirst("^ray\\.io/", "");
            case SLICE -> detail.split(" · ", 2)[0];
            case PLACE -> "×" + place.stop().bundles();
        };
    }

    /** A slice's hosts, with the group's own filled. */
    private void hosts(List<Boolean> held, double x, double y, double width) {
        double step = Math.min(20, (width + 2) / Math.max(1, held.size()));
        double gap = Math.min(2, Math.floor(step / 3));
        for (int at = 0; at < held.size(); at++) {
            pen.held(held.get(at) ? colour : palette.track(), draft && held.get(at), x + at * step, y, step - gap, 7);
        }
    }

    /** A well in the bundles: how full they are, and of what. */
    private void guests(List<GroupModel.Guest> guests, Rectangle2D well) {
        if (guests.isEmpty()) {
            return;
        }
        pen.plate(palette.background(), well, RADIUS - 2);
        double x = well.getMinX() + 5;
        double width = well.getWidth() - 10;
        double y = well.getMinY() + 5;
        pen.fill(palette.track(), x, y, width, 5);
        double all =
                Math.max(1, guests.stream().mapToDouble(GroupModel.Guest::part).sum());
        double filled = 0;
        y += GroupCards.LINE;
        for (GroupModel.Guest guest : guests) {
            Color own = palette.workload(cards.result, guest.workload().name());
            boolean hollow = cards.hasLive && !guest.workload().live();
            pen.held(own, hollow, x + filled, well.getMinY() + 5, guest.part() / all * width, 5);
            filled += guest.part() / all * width;
            pen.held(own, hollow, x, y - 4, 7, 7);
            pen.words(
                    guest.describe(), guest.waiting() > 0 ? palette.warning() : palette.text(), x + 11, y, width - 11);
            y += GroupCards.LINE;
        }
    }

    private void tear(Rectangle2D below) {
        String words = "no fast link";
        double y = below.getMinY() - GroupCards.TEAR / 2;
        double middle = (below.getMinX() + below.getMaxX()) / 2;
        double clear = Palette.width(words, Palette.SMALL) / 2 + 6;
        pen.aligned(TextAlignment.CENTER, words, Palette.SMALL, palette.error(), middle, y, below.getWidth());
        g.setStroke(palette.error());
        g.setLineWidth(1.5);
        g.beginPath();
        for (int side = -1; side <= 1; side += 2) {
            g.moveTo(middle + side * clear, y);
            for (int tooth = 1; clear + tooth * 5 <= below.getWidth() / 2; tooth++) {
                g.lineTo(middle + side * (clear + tooth * 5), y + (tooth % 2 == 0 ? 3 : -3));
            }
        }
        g.stroke();
    }
}
