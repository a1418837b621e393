package dev.berth.views.timeline;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.history.RecordedSeries;
import dev.berth.engine.history.WaitingEpisode;
import dev.berth.views.state.recording.TimelineModel;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javafx.geometry.Rectangle2D;
import org.jspecify.annotations.Nullable;

/** Where each lane and episode of a period lies. */
final class TimelineLayout {
    /** A figure's lane; {@code total} is null where the lane is its own measure. */
    record Band(String title, RecordedSeries lane, @Nullable RecordedSeries total, double top, double height) {}

    /** An episode's place. */
    record Bar(WaitingEpisode episode, Rectangle2D box) {}

    static final double GUTTER = 132;
    static final double AXIS = 22;

    private static final double MARGIN = 10;
    private static final double ROW = 19;
    private static final double LEAST_BAND = 15;
    private static final double MOST_BAND = 110;
    private static final double LEAST_BAR = 4;

    final TimelineModel.Loaded loaded;
    final VisiblePeriod period;
    final double width;
    final double height;
    final List<Bar> bars = new ArrayList<>();
    final List<Band> bands = new ArrayList<>();
    final double waitsBottom;

    TimelineLayout(TimelineModel.Loaded loaded, VisiblePeriod period, double width, double height) {
        this.loaded = loaded;
        this.period = period;
        this.width = width;
        this.height = height;
        List<String> resources = names(RecordedSeries.USED);
        if (resources.size() > 1) {
            resources.remove(Resources.CPU);
        }
        List<String> types = names(RecordedSeries.NODES);
        types.removeIf(type -> type.equals("head")
                && loaded.lanes().keySet().stream()
                                .filter(lane -> lane.startsWith(RecordedSeries.NODES))
                                .count()
                        > 1);
        double room = height - AXIS - 2;
        waitsBottom = AXIS
                + placeBars(
                        Math.max(ROW, room - LEAST_BAND * Math.min(5, resources.size() + types.size())) - 4,
                        room * 0.45)
                + 6;

        int fitting = Math.max(1, (int) ((height - waitsBottom) / LEAST_BAND) - resources.size());
        Map<String, RecordedSeries> nodes = new LinkedHashMap<>();
        types.forEach(type -> nodes.put(type, lane(RecordedSeries.NODES + type)));
        if (types.size() > fitting) {
            // The types that change most are those worth a lane of their own.
            List<String> steadiest = types.stream()
                    .sorted(Comparator.comparingInt(
                            type -> lane(RecordedSeries.NODES + type).changes()))
                    .limit(types.size() - fitting + 1)
                    .toList();
            RecordedSeries rest = RecordedSeries.sum(Lists.map(steadiest, type -> lane(RecordedSeries.NODES + type)));
            steadiest.forEach(nodes::remove);
            nodes.put(fitting == 1 ? "all nodes" : steadiest.size() + " other types", rest);
        }
        double each =
                Math.floor(Math.min(MOST_BAND, (height - waitsBottom) / Math.max(1, resources.size() + nodes.size())));
        resources.forEach(name -> bands.add(new Band(
                name + " in use",
                lane(RecordedSeries.USED + name),
                lane(RecordedSeries.TOTAL + name),
                waitsBottom + each * bands.size(),
                each)));
        nodes.forEach((title, lane) -> bands.add(new Band(title, lane, null, waitsBottom + each * bands.size(), each)));
    }

    private RecordedSeries lane(String name) {
        return loaded.lanes().getOrDefault(name, new RecordedSeries());
    }

    private List<String> names(String kind) {
        return new ArrayList<>(loaded.lanes().keySet().stream()
                .filter(name -> name.startsWith(kind))
                .map(name -> name.substring(kind.length()))
                .toList());
    }

    /** Each goes into the first row with room. Rows get thinner as they get many. Returns the height of all. */
    private double placeBars(double most, double wanted) {
        List<WaitingEpisode> episodes = loaded.recording().episodesIn(period.at(0), period.at(1));
        List<Double> ends = new ArrayList<>();
        int[] rows = new int[episodes.size()];
        for (int at = 0; at < rows.length; at++) {
            double left = left(episodes.get(at));
            while (rows[at] < ends.size() && ends.get(rows[at]) > left) {
                rows[at]++;
            }
            if (rows[at] == ends.size()) {
                ends.add(0.0);
            }
            ends.set(rows[at], right(episodes.get(at)));
        }
        double row = Math.min(ROW, Math.min(most, Math.max(2 * ROW, wanted)) / Math.max(1, ends.size()));
        for (int at = 0; at < rows.length; at++) {
            WaitingEpisode episode = episodes.get(at);
            bars.add(new Bar(
                    episode,
                    new Rectangle2D(
                            left(episode),
                            AXIS + 4 + rows[at] * row,
                            right(episode) - left(episode),
                            row > 5 ? row - 2 : row)));
        }
        return row * Math.max(1, ends.size());
    }

    private double left(WaitingEpisode episode) {
        return Math.max(GUTTER, x(episode.from()));
    }

    private double right(WaitingEpisode episode) {
        return Math.max(left(episode) + LEAST_BAR, Math.min(end(), x(episode.end())));
    }

    /** Up to the next bar of its row. */
    double roomAfter(Bar bar) {
        return bars.stream()
                        .filter(other ->
                                other.box.getMinY() == bar.box.getMinY() && other.box.getMinX() > bar.box.getMinX())
                        .mapToDouble(other -> other.box.getMinX())
                        .min()
                        .orElse(width)
                - bar.box.getMaxX();
    }

    double end() {
        return Math.max(GUTTER + 1, width - MARGIN);
    }

    double x(Instant time) {
        return Math.rint(GUTTER + period.share(time) * (end() - GUTTER));
    }

    double share(double x) {
        return Math.max(0, Math.min(1, (x - GUTTER) / (end() - GUTTER)));
    }

    Instant time(double x) {
        return period.at(share(x));
    }

    Optional<WaitingEpisode> episodeAt(double x, double y) {
        return Lists.first(bars, bar -> bar.box.contains(x, y)).map(Bar::episode);
    }
}
