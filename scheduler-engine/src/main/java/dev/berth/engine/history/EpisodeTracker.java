package dev.berth.engine.history;

import static dev.berth.engine.wording.Words.code;
import static dev.berth.engine.wording.Words.codes;
import static java.util.Objects.requireNonNull;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.cluster.UnknownFields;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.explain.PlanAnalysis;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.Workload;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows a cluster from reading to reading. It is immutable, so a reading that cannot be stored leaves no trace. */
public final class EpisodeTracker {
    /** How a reading stands to the one before. */
    public enum Continuity {
        NEXT,
        AFTER_GAP,
        AFTER_RESTART
    }

    /** What a reading showed: episodes that began, last or ended, and those that came to nothing. */
    public record Update(
            EpisodeTracker tracker,
            List<WaitingEpisode> episodes,
            List<WaitingEpisode> dropped,
            List<ClusterEvent> events) {}

    /** Work that gave up room on a node. */
    private record Departure(Instant time, String node, String workload, String description) {}

    /** A start that takes less is no wait. */
    private static final Duration NORMAL_START_TIME = Duration.ofSeconds(30);

    /** Ray reports usage late, so work may start some readings after its room came free. */
    private static final Duration USAGE_LAG = Duration.ofSeconds(30);

    /** For so long, work that a partial list lacks may still be waiting. */
    private static final Duration MAX_UNLISTED_TIME = Duration.ofMinutes(5);

    private final Map<String, WaitingEpisode> openEpisodes;
    private final Map<String, RayNode> nodes;
    private final List<Workload> workloads;
    private final List<Departure> departures;

    private EpisodeTracker(
            Map<String, WaitingEpisode> open,
            Map<String, RayNode> nodes,
            List<Workload> work,
            List<Departure> departures) {
        this.openEpisodes = open;
        this.nodes = nodes;
        this.workloads = work;
        this.departures = departures;
    }

    /** Takes up where a recording stopped; both are empty for a new one. */
    public static EpisodeTracker resuming(List<WaitingEpisode> open, List<RayNode> nodes) {
        return new EpisodeTracker(
                byKey(open, WaitingEpisode::identity), byKey(nodes, RayNode::id), List.of(), List.of());
    }

    private static <T> Map<String, T> byKey(Collection<T> items, Function<T, String> key) {
        Map<String, T> all = new LinkedHashMap<>();
        items.forEach(item -> all.put(key.apply(item), item));
        return all;
    }

    /** {@code analysis} is asked for only if some work is pending. */
    public Update next(Scenario now, Supplier<PlanAnalysis> analysis, Instant time, Continuity link) {
        boolean partial = now.cluster().unknown().has(UnknownFields.WORKLOADS)
                || now.cluster().unknown().has(UnknownFields.NODES);
        Map<String, Workload> present = byKey(now.workloads(), Workload::identity);
        List<Departure> left = link == Continuity.NEXT && !partial ? departures(present, time) : List.of();
        Map<String, WaitingEpisode.Cause> causes = new LinkedHashMap<>();
        Map<String, Set<String>> bound = new HashMap<>();
        if (now.workloads().stream().anyMatch(Workload::isPending)) {
            diagnose(analysis.get(), causes, bound);
        }

        Map<String, WaitingEpisode> lasting = new LinkedHashMap<>();
        List<WaitingEpisode> ended = new ArrayList<>();
        openEpisodes.forEach((identity, episode) -> {
            Workload workload = present.get(identity);
            WaitingEpisode.Cause cause = causes.get(identity);
            if (link == Continuity.AFTER_RESTART) {
                ended.add(episode.ended(episode.seen(), "the head restarted"));
            } else if (workload != null
                    && cause != null
                    && (cause.rule().equals(episode.cause().rule())
                            || cause.rule().equals(RuleId.INCOMPLETE_SNAPSHOT.id()))
                    && (link == Continuity.NEXT || !isSubmittedAfter(workload, episode.seen()))) {
                // While Ray still reports the usage of a holder that has left, the earlier words are the better.
                boolean lags =
                        left.stream().anyMatch(each -> episode.cause().message().contains(code(each.workload)));
                lasting.put(identity, episode.seenAt(time, lags ? episode.cause() : cause));
            } else if (link == Continuity.AFTER_GAP) {
                ended.add(episode.ended(episode.seen(), "unknown: it ended or changed in a gap"));
            } else if (workload != null) {
                Set<String> places =
                        bound.getOrDefault(identity, unitsByNode(workload).keySet());
                ended.add(episode.ended(time, describeEnding(cause, places, left, now.cluster())));
            } else if (!partial) {
                ended.add(episode.ended(time, "it was cancelled, or ran between two readings"));
            } else if (episode.seen().plus(MAX_UNLISTED_TIME).isBefore(time)) {
                ended.add(episode.ended(episode.seen(), "unknown: Ray's lists were cut short"));
            } else {
                lasting.put(identity, episode);
            }
        });
        causes.forEach((identity, cause) -> lasting.computeIfAbsent(
                identity, key -> WaitingEpisode.begin(requireNonNull(present.get(key)), cause, time)));

        Map<String, RayNode> running = byKey(now.cluster().nodes(), RayNode::id);
        if (now.cluster().unknown().has(UnknownFields.NODES) && link != Continuity.AFTER_RESTART) {
            nodes.forEach(running::putIfAbsent);
        }
        return new Update(
                new EpisodeTracker(lasting, running, now.workloads(), left),
                Stream.concat(ended.stream().filter(EpisodeTracker::isWorthKeeping), lasting.values().stream())
                        .toList(),
                Lists.filter(ended, episode -> !isWorthKeeping(episode)),
                events(running, time, link));
    }

    /** By identity, why each pending workload waits, and the nodes on which the plan has room for it. */
    private static void diagnose(
            PlanAnalysis analysis, Map<String, WaitingEpisode.Cause> causes, Map<String, Set<String>> bound) {
        Map<String, List<Finding>> errors = analysis.findings().stream()
                .filter(finding -> finding.isError() && finding.workload() != null)
                .collect(Collectors.groupingBy(finding -> requireNonNull(finding.workload())));
        for (WorkloadOutcome outcome : analysis.plan().outcomes()) {
            if (outcome.workload().isPending()) {
                causes.put(
                        outcome.workload().identity(),
                        WaitingEpisode.Cause.of(analysis, outcome, errors.getOrDefault(outcome.name(), List.of())));
                bound.put(
                        outcome.workload().identity(),
                        analysis.plan().unitsByNode(outcome).keySet());
            }
        }
    }

    private static boolean isSubmittedAfter(Workload workload, Instant time) {
        Instant submitted = workload.liveMetadata().waitingSince();
        return submitted != null && submitted.isAfter(time);
    }

    private static boolean isWorthKeeping(WaitingEpisode episode) {
        return !episode.cause().rule().equals(WaitingEpisode.Cause.STARTING)
                || episode.length().compareTo(NORMAL_START_TIME) > 0;
    }

    private static Map<String, Integer> unitsByNode(@Nullable Workload workload) {
        Map<String, Integer> units = new HashMap<>();
        if (workload != null) {
            workload.runningOn().stream().filter(Objects::nonNull).forEach(node -> units.merge(node, 1, Integer::sum));
        }
        return units;
    }

    private List<Departure> departures(Map<String, Workload> present, Instant time) {
        List<Departure> all = new ArrayList<>(
                Lists.filter(departures, each -> each.time.plus(USAGE_LAG).isAfter(time)));
        for (Workload before : workloads) {
            Workload after = present.get(before.identity());
            if (after == null || !after.runningOn().equals(before.runningOn())) {
                Map<String, Integer> staying = unitsByNode(after);
                String words = code(before.name())
                        + (before.job() == null ? "" : " of job " + code(before.job()))
                        + (after == null ? " ended" : " gave up room");
                unitsByNode(before).forEach((node, units) -> {
                    if (staying.getOrDefault(node, 0) < units) {
                        all.add(new Departure(time, node, before.name(), words));
                    }
                });
            }
        }
        return all;
    }

    /** Says what came before the start on the same nodes. Ray does not say what made room. */
    private String describeEnding(
            WaitingEpisode.@Nullable Cause next, Set<String> places, List<Departure> left, Cluster cluster) {
        if (next != null && !next.rule().equals(WaitingEpisode.Cause.STARTING)) {
            return "the cause became " + code(next.rule());
        }
        List<String> before = new ArrayList<>();
        List<RayNode> added =
                Lists.filter(cluster.nodes(), node -> places.contains(node.id()) && !nodes.containsKey(node.id()));
        if (!added.isEmpty()) {
            before.add(Words.count(added.size(), "node") + " of "
                    + codes(added.stream().map(RayNode::group).distinct().toList(), 2) + " came");
        }
        left.stream()
                .filter(each -> places.contains(each.node))
                .map(Departure::description)
                .distinct()
                .forEach(before::add);
        return (next == null ? "it started" : "room came free")
                + (before.isEmpty() ? "" : " after " + Words.list(before, 3));
    }

    private List<ClusterEvent> events(Map<String, RayNode> running, Instant time, Continuity link) {
        if (link == Continuity.AFTER_RESTART) {
            return List.of(new ClusterEvent(
                    time,
                    ClusterEvent.Kind.RESTART,
                    "head",
                    "a new run of the cluster, with " + Words.count(running.size(), "node")));
        }
        List<ClusterEvent> events = new ArrayList<>();
        if (!nodes.isEmpty()) {
            Lists.filter(running.values(), node -> !nodes.containsKey(node.id()))
                    .forEach(node -> events.add(
                            new ClusterEvent(time, ClusterEvent.Kind.NODE_CAME, node.shortName(), node.group())));
            Lists.filter(nodes.values(), node -> !running.containsKey(node.id()))
                    .forEach(node -> events.add(
                            new ClusterEvent(time, ClusterEvent.Kind.NODE_WENT, node.shortName(), node.group())));
        }
        return events;
    }
}
