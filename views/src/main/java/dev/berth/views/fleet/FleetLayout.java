package dev.berth.views.fleet;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.label.Labels;
import dev.berth.views.model.NodeCard;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javafx.geometry.Rectangle2D;
import org.jspecify.annotations.Nullable;

/** Where each node's tile goes, in sections by a label and in frames by slice. Zooming changes the tiles' size, and the rows flow again. */
public record FleetLayout(
        List<Heading> headings, List<Frame> frames, List<Tile> tiles, double tileWidth, double height) {
    /** The nodes that share a value of the grouping label; each run is one slice, or one node outside any. */
    public record Section(String name, String detail, List<List<NodeCard>> runs) {
        /** About the width of the name, in pixels. */
        double nameWidth() {
            return name.length() * 7.4 + 8;
        }

        double heading() {
            return nameWidth() + detail.length() * 5.6;
        }
    }

    /** A section's title. */
    public record Heading(Section section, double x, double y, double width) {}

    /** The frame around a slice. */
    public record Frame(String slice, List<NodeCard> hosts, Rectangle2D box) {}

    /** A node's place. */
    public record Tile(NodeCard card, Rectangle2D box) {}

    /** Tile widths, from a dot to a card with a name and figures. */
    public static final List<Double> SIZES = List.of(5.0, 8.0, 12.0, 18.0, 28.0, 44.0, 64.0, 76.0, 88.0, 104.0, 132.0);

    static final double MARGIN = 12;
    static final double NAMED_FROM = 64;
    static final double FRAME_TITLED_FROM = 28;
    private static final double HEADING = 22;
    private static final int MOST_IN_SMALL_SECTION = 12;
    private static final int MOST_SECTIONS = 500;

    /** Groups by node type if {@code key} is empty. */
    public static List<Section> sections(List<NodeCard> cards, String key) {
        Map<String, Map<String, List<NodeCard>>> grouped = new LinkedHashMap<>();
        for (NodeCard card : cards) {
            RayNode node = card.node();
            String name = !key.isEmpty()
                    ? node.labels().getOrDefault(key, "without " + key)
                    : requireNonNullElse(
                            node.type(), node.labels().getOrDefault(Labels.NODE_GROUP, node.head() ? "head" : "nodes"));
            String section = grouped.size() < MOST_SECTIONS || grouped.containsKey(name) ? name : "others";
            String run = node.slice() == null ? "\0" + node.id() : node.slice();
            grouped.computeIfAbsent(section, added -> new LinkedHashMap<>())
                    .computeIfAbsent(run, added -> new ArrayList<>(4))
                    .add(card);
        }
        return grouped.entrySet().stream()
                .sorted(Comparator.comparing(entry -> key.isEmpty()
                        && entry.getValue().values().stream()
                                .allMatch(run -> run.get(0).node().head())))
                .map(entry ->
                        section(entry.getKey(), List.copyOf(entry.getValue().values())))
                .toList();
    }

    private static Section section(String name, List<List<NodeCard>> runs) {
        List<NodeCard.State> states =
                runs.stream().flatMap(List::stream).map(NodeCard::state).toList();
        int launched = Collections.frequency(states, NodeCard.State.LAUNCHED);
        int ended = Collections.frequency(states, NodeCard.State.ENDED);
        int away = Collections.frequency(states, NodeCard.State.TAKEN_AWAY);
        String detail =
                (states.size() - launched - away) + " running" + (launched > 0 ? ", " + launched + " to launch" : "")
                        + (ended > 0 ? ", " + ended + " to end" : "") + (away > 0 ? ", " + away + " taken away" : "");
        return new Section(name, detail, runs);
    }

    /** The largest size at which everything is in view; where none is, the smallest that can be told apart. */
    public static int fittingSize(List<Section> sections, double width, double height) {
        long nodes = sections.stream()
                .flatMap(section -> section.runs.stream())
                .mapToLong(List::size)
                .sum();
        // A few nodes are worth their names, even if that takes scrolling.
        int least = nodes <= 16 ? SIZES.indexOf(NAMED_FROM) : nodes <= 5000 ? 1 : 0;
        int size = SIZES.size() - 1;
        while (size > least
                && (nodes * SIZES.get(size) * tileHeight(SIZES.get(size)) > width * height
                        || of(sections, size, width).height > height)) {
            size--;
        }
        return size;
    }

    private static double tileHeight(double width) {
        return width >= NAMED_FROM ? width > 100 ? 48 : 31 : width > 20 ? 18 : width;
    }

    public static FleetLayout of(List<Section> sections, int size, double width) {
        double tile = SIZES.get(size);
        double tall = tileHeight(tile);
        double gap = tile >= NAMED_FROM ? 4 : tile > 10 ? 2 : 1;
        double pad = tile >= FRAME_TITLED_FROM ? 5 : 2;
        double title = tile >= FRAME_TITLED_FROM ? 16 : 0;
        double right = Math.max(width - MARGIN, MARGIN + tile + 2 * pad);
        List<Heading> headings = new ArrayList<>();
        List<Frame> frames = new ArrayList<>();
        List<Tile> tiles = new ArrayList<>();
        double y = 4;
        double besideX = right;
        double besideY = 0;
        for (Section section : sections) {
            // Sections of a few plain nodes stand side by side.
            boolean small = section.runs.size() <= MOST_IN_SMALL_SECTION
                    && section.runs.stream().allMatch(run -> run.get(0).node().slice() == null);
            double needed =
                    small ? Math.max(section.runs.size() * (tile + gap) - gap, section.heading()) : Double.MAX_VALUE;
            boolean beside = needed <= right - besideX;
            double x = beside ? besideX : MARGIN;
            y = beside ? besideY : y;
            besideX = needed <= right - x ? x + needed + 2 * MARGIN : right;
            besideY = y;
            headings.add(new Heading(section, x, y + HEADING / 2, right - x));
            y += HEADING;
            double rowHeight = 0;
            for (List<NodeCard> run : section.runs) {
                String slice = run.get(0).node().slice();
                double inset = slice == null ? 0 : pad;
                double top = slice == null ? 0 : pad + title;
                int room = Math.max(1, (int) ((right - MARGIN - 2 * inset + gap) / (tile + gap)));
                int columns = run.size() <= room ? run.size() : Integer.highestOneBit(room);
                double runWidth = columns * (tile + gap) - gap + 2 * inset;
                double runHeight = Math.ceil((double) run.size() / columns) * (tall + gap) - gap + inset + top;
                if (x > MARGIN && x + runWidth > right) {
                    x = MARGIN;
                    y += rowHeight + gap + inset / 2;
                    rowHeight = 0;
                }
                y = Math.rint(y);
                if (slice != null) {
                    frames.add(new Frame(slice, run, new Rectangle2D(x, y, runWidth, runHeight)));
                }
                for (int at = 0; at < run.size(); at++) {
                    int row = at / columns;
                    double tileX = x + inset + (at % columns) * (tile + gap);
                    tiles.add(new Tile(run.get(at), new Rectangle2D(tileX, y + top + row * (tall + gap), tile, tall)));
                }
                x += runWidth + gap + Math.floor(inset / 2);
                rowHeight = Math.max(rowHeight, runHeight);
            }
            y += rowHeight + 6;
        }
        return new FleetLayout(headings, frames, tiles, tile, y + 4);
    }

    public Optional<Tile> tileAt(double x, double y) {
        return tiles.stream().filter(tile -> tile.box.contains(x, y)).findFirst();
    }

    public Optional<Tile> tileOf(@Nullable String node) {
        return tiles.stream().filter(tile -> tile.card.node().id().equals(node)).findFirst();
    }
}
