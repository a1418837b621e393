package dev.berth.engine.history;

import dev.berth.engine.collect.Lists;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * What a store holds besides the moments themselves. Every list is in the order of time.
 *
 * @param cluster the dashboard's address
 * @param spans the times without a gap; at least one
 */
public record Recording(String cluster, List<Span> spans, List<WaitingEpisode> episodes, List<ClusterEvent> events) {
    /** Readings without a gap between them; {@code stop} says why there are no more. */
    public record Span(Instant first, Instant last, String stop) {}

    /** A time of which nothing is known. */
    public record Gap(Instant from, Instant to, String why) {}

    public Instant first() {
        return spans.get(0).first;
    }

    public Instant last() {
        return spans.get(spans.size() - 1).last;
    }

    public List<Gap> gaps() {
        return IntStream.range(1, spans.size())
                .mapToObj(at -> new Gap(spans.get(at - 1).last, spans.get(at).first, spans.get(at - 1).stop))
                .toList();
    }

    /** The recorded time that is nearest. */
    public Instant nearest(Instant time) {
        return spans.stream()
                .map(span -> time.isBefore(span.first) ? span.first : time.isAfter(span.last) ? span.last : time)
                .min(Comparator.comparing(near -> Duration.between(near, time).abs()))
                .orElseThrow();
    }

    public Optional<Gap> gapAt(Instant time) {
        return Lists.first(gaps(), gap -> gap.from.isBefore(time) && gap.to.isAfter(time));
    }

    /** The episodes that touch a period. */
    public List<WaitingEpisode> episodesIn(Instant since, Instant until) {
        return Lists.filter(
                episodes, each -> !each.end().isBefore(since) && !each.from().isAfter(until));
    }

    public List<WaitingEpisode> waitingAt(Instant time) {
        return Lists.filter(
                episodes, each -> !each.from().isAfter(time) && !each.seen().isBefore(time));
    }
}
