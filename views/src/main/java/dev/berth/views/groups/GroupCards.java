package dev.berth.views.groups;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.wording.Words;
import dev.berth.views.groups.GroupModel.Kind;
import dev.berth.views.groups.GroupModel.Stop;
import dev.berth.views.picture.CanvasPen;
import dev.berth.views.picture.Drawing;
import dev.berth.views.picture.PickableRegion;
import dev.berth.views.picture.SelectionSnapshot;
import dev.berth.views.state.planning.ShownPlan;
import dev.berth.views.state.selection.Selection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import javafx.geometry.Rectangle2D;

/** A card for each group, in as many columns as there is room for. */
final class GroupCards implements Drawing {
    /** A group's card, with the boxes of each of its columns. */
    record Card(GroupModel group, Rectangle2D box, List<List<Box>> columns) implements PickableRegion {
        @Override
        public String key() {
            return group.title();
        }

        @Override
        public String text() {
            return group.describe();
        }

        @Override
        public void pick(Selection selection) {
            selection.pickWorkload(group.outcome().name());
        }

        @Override
        public boolean isPicked(SelectionSnapshot picked) {
            return group.outcome().name().equals(picked.workload());
        }
    }

    /** A stop's place. It picks its slice or its one node, and else its group. */
    record Box(GroupModel group, int column, int row, Stop stop, Rectangle2D box) implements PickableRegion {
        @Override
        public String key() {
            return group.title() + "\0" + column + " " + row;
        }

        @Override
        public String text() {
            String launchNote = stop.isLaunched() ? " · to launch" : "";
            return group.title() + " · " + stop.describe() + (stop.kind() == Kind.WAITING ? " · waiting" : launchNote);
        }

        private boolean isNode() {
            return column == 1 && stop.kind() == Kind.PLACE && stop.nodes().size() == 1;
        }

        @Override
        public void pick(Selection selection) {
            if (stop.kind() == Kind.SLICE) {
                selection.pickSlice(stop.name());
            } else if (isNode()) {
                selection.pickNode(stop.nodes().get(0).node());
            } else {
                selection.pickWorkload(group.outcome().name());
            }
        }

        @Override
        public boolean isPicked(SelectionSnapshot picked) {
            return stop.kind() == Kind.SLICE
                    ? stop.name().equals(picked.slice())
                    : isNode() && stop.nodes().get(0).node().id().equals(picked.node());
        }
    }

    static final double LEAST_WIDTH = 440;
    static final double PAD = 10;
    static final double LINE = 14;
    static final double HOSTS = 11;

    /** Between the slices of a split group, for the tear. */
    static final double TEAR = 26;

    private static final double WIDEST = 900;
    private static final double GAP = 10;

    final ShownPlan result;
    final boolean hasLive;

    private final double scale;
    private final List<Card> cards = new ArrayList<>();
    private final List<PickableRegion> spots = new ArrayList<>();
    private final double height;

    GroupCards(ShownPlan result, List<GroupModel> groups, double width, double scale) {
        this.result = result;
        this.scale = scale;
        hasLive = result.hasLiveWork();
        double room = Math.max(220, width / scale - 2 * MARGIN);
        int across = Math.max(1, Math.min(groups.size(), (int) ((room + GAP) / (LEAST_WIDTH - 2 * MARGIN + GAP))));
        double wide = Math.min(WIDEST, Math.floor((room + GAP) / across - GAP));
        double left = MARGIN + Math.floor((room + GAP - across * (wide + GAP)) / 2);
        double[] bottoms = new double[across];
        for (GroupModel group : groups) {
            int shortest = IntStream.range(0, across)
                    .boxed()
                    .min(Comparator.comparingDouble(at -> bottoms[at]))
                    .orElseThrow();
            Card card = card(group, left + shortest * (wide + GAP), bottoms[shortest] + GAP, wide);
            bottoms[shortest] = card.box.getMaxY();
            cards.add(card);
            spots.add(card);
            card.columns.forEach(spots::addAll);
        }
        height = Arrays.stream(bottoms).max().orElse(0) + MARGIN;
    }

    private static Card card(GroupModel group, double left, double top, double width) {
        int count = group.columns().size();
        double inner = width - 2 * PAD;
        double ribbonShare = switch (count) {
            case 2 -> 0.13;
            case 3 -> 0.075;
            default -> 0.045;
        };
        double between = Math.rint(inner * ribbonShare);
        double unit = (inner - (count - 1) * between) / (2 + (count - 2) * 0.58);
        double head = 46 + (group.reason().isEmpty() ? 0 : LINE + 2);
        double tallest = IntStream.range(0, count)
                .mapToDouble(column -> heightOf(group, column))
                .max()
                .orElse(0);
        List<List<Box>> columns = new ArrayList<>();
        double x = left + PAD;
        for (int column = 0; column < count; column++) {
            double wide = Math.floor(column < 2 ? unit : unit * 0.58);
            double y = top + head + Math.floor((tallest - heightOf(group, column)) / 2);
            List<Box> boxes = new ArrayList<>();
            for (Stop stop : group.columns().get(column).stops()) {
                // What is lacking flows no further, and needs the room for its words.
                double own = stop.kind() == Kind.LACK ? left + width - PAD - x : wide;
                y = column > 1 && group.waits() && boxes.isEmpty() ? top + head : y;
                boxes.add(new Box(
                        group,
                        column,
                        boxes.size(),
                        stop,
                        new Rectangle2D(x, y, count > 2 && !fitsBeside(group) ? wide : own, heightOf(stop))));
                y += heightOf(stop) + gap(group, column);
            }
            columns.add(boxes);
            x += wide + between;
        }
        return new Card(group, new Rectangle2D(left, top, width, head + tallest + PAD), columns);
    }

    /** Whether the outer columns end above the first lack. */
    private static boolean fitsBeside(GroupModel group) {
        double placed = group.columns().get(1).stops().stream()
                .filter(stop -> stop.kind() != Kind.LACK)
                .mapToDouble(stop -> heightOf(stop) + gap(group, 1))
                .sum();
        return IntStream.range(2, group.columns().size()).allMatch(column -> heightOf(group, column) <= placed);
    }

    private static double gap(GroupModel group, int column) {
        return group.split() && column == 1 ? TEAR : 5;
    }

    private static double heightOf(GroupModel group, int column) {
        return group.columns().get(column).stops().stream()
                        .mapToDouble(stop -> heightOf(stop) + gap(group, column))
                        .sum()
                - gap(group, column);
    }

    private static double heightOf(Stop stop) {
        return 23
                + LINE * stop.details().size()
                + (stop.hosts().isEmpty() ? 0 : HOSTS)
                + (stop.guests().isEmpty() ? 0 : HOSTS + LINE * stop.guests().size() + 5);
    }

    @Override
    public double height() {
        return height;
    }

    @Override
    public double scale() {
        return scale;
    }

    @Override
    public List<PickableRegion> spots() {
        return spots;
    }

    @Override
    public String summary() {
        return Words.list(Lists.map(cards.subList(0, Math.min(4, cards.size())), Card::text), 4)
                + (cards.size() > 4 ? ", of " + cards.size() : "");
    }

    @Override
    public void paint(CanvasPen pen) {
        cards.stream().filter(card -> pen.sees(card.box)).forEach(card -> new GroupPainter(pen, this, card).paint());
    }
}
