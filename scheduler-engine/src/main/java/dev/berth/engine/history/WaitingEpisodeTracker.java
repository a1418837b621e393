package dev.berth.engine.history;

import static dev.berth.engine.wording.Words.code;
import static dev.berth.engine.wording.Words.codes;
import static java.util.Objects.requireNonNull;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.FieldsWithUnknownValues;
import dev.berth.engine.cluster.RayNode;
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

/**
 * Compares each snapshot of a cluster with the one before, to find when workloads begin and stop waiting and when nodes
 * come and go. It is immutable, so the caller can keep the old tracker if storing a snapshot fails.
 */
public final class WaitingEpisodeTracker {
    /**
     * Whether a cluster snapshot directly follows the previous one, follows a gap in the recording, or follows a
     * restart of Ray.
     */
    public enum Continuity {
        NEXT,
        AFTER_GAP,
        AFTER_RESTART
    }

    /**
     * What changed with one snapshot of the cluster. An episode is a period in which one workload waited.
     *
     * @param tracker the tracker to use for the next snapshot
     * @param episodes the episodes that began, continued or ended
     * @param dropped the episodes that turned out to be normal start-up time, and should be deleted
     */
    public record Update(
            WaitingEpisodeTracker tracker,
            List<WaitingEpisode> episodes,
            List<WaitingEpisode> dropped,
            List<ClusterEvent> events) {}

    /** A workload that released resources on a node, which may explain why another workload then started there. */
    private record Departure(Instant time, String node, String workload, String description) {}

    /** A workload that has room and starts within this time is not recorded as having waited. */
    private static final Duration NORMAL_START_TIME = Duration.ofSeconds(30);

    /**
     * How long the tracker remembers that a workload released resources. Ray reports usage late, so a waiting workload
     * may start several snapshots after its resources were freed.
     */
    private static final Duration USAGE_LAG = Duration.ofSeconds(30);

    /** How long a wait is taken to continue while its workload is missing from Ray's truncated lists. */
    private static final Duration MAX_UNLISTED_TIME = Duration.ofMinutes(5);

    private final Map<String, WaitingEpisode> openEpisodes;
    private final Map<String, RayNode> nodes;
    private final List<Workload> workloads;
    private final List<Departure> departures;

    private WaitingEpisodeTracker(
            Map<String, WaitingEpisode> openEpisodes,
            Map<String, RayNode> nodes,
            List<Workload> workloads,
            List<Departure> departures) {
        this.openEpisodes = openEpisodes;
        this.nodes = nodes;
        this.workloads = workloads;
        this.departures = departures;
    }

    /**
     * Returns a tracker that continues a recording from the waits that have not ended and the last known nodes. Both
     * lists are empty for a new recording.
     */
    public static WaitingEpisodeTracker resuming(List<WaitingEpisode> open, List<RayNode> nodes) {
        return new WaitingEpisodeTracker(
                byKey(open, WaitingEpisode::identity), byKey(nodes, RayNode::id), List.of(), List.of());
    }

    private static <T> Map<String, T> byKey(Collection<T> items, Function<T, String> key) {
        Map<String, T> all = new LinkedHashMap<>();
        items.forEach(item -> all.put(key.apply(item), item));
        return all;
    }

    /**
     * Compares a snapshot of the cluster with the previous one. {@code analysis} is costly, and is called only if some
     * workload is pending.
     */
    public Update next(Scenario now, Supplier<PlanAnalysis> analysis, Instant time, Continuity continuity) {
        boolean partial = now.cluster().unknown().has(FieldsWithUnknownValues.WORKLOADS)
                || now.cluster().unknown().has(FieldsWithUnknownValues.NODES);
        Map<String, Workload> present = byKey(now.workloads(), Workload::identity);
        List<Departure> recentDepartures =
                continuity == Continuity.NEXT && !partial ? departures(present, time) : List.of();
        Map<String, WaitingEpisode.Cause> causes = new LinkedHashMap<>();
        Map<String, Set<String>> plannedNodes = new HashMap<>();
        if (now.workloads().stream().anyMatch(Workload::isPending)) {
            diagnose(analysis.get(), causes, plannedNodes);
        }

        Map<String, WaitingEpisode> stillOpen = new LinkedHashMap<>();
        List<WaitingEpisode> ended = new ArrayList<>();
        openEpisodes.forEach((identity, episode) -> {
            Workload workload = present.get(identity);
            WaitingEpisode.Cause cause = causes.get(identity);
            if (continuity == Continuity.AFTER_RESTART) {
                ended.add(episode.ended(episode.seen(), "the head restarted"));
            } else if (workload != null
                    && cause != null
                    && (cause.rule().equals(episode.cause().rule())
                            || cause.rule().equals(RuleId.INCOMPLETE_SNAPSHOT.id()))
                    && (continuity == Continuity.NEXT || !isSubmittedAfter(workload, episode.seen()))) {
                // Keep the earlier explanation of the wait if it names a workload that has just left the cluster. Ray
                // still reports that workload's resources as used, so the new explanation could not say who holds them.
                boolean lags = recentDepartures.stream()
                        .anyMatch(each -> episode.cause().message().contains(code(each.workload)));
                stillOpen.put(identity, episode.seenAt(time, lags ? episode.cause() : cause));
            } else if (continuity == Continuity.AFTER_GAP) {
                ended.add(episode.ended(episode.seen(), "unknown: it ended or changed during a gap in the recording"));
            } else if (workload != null) {
                Set<String> nodeIds = plannedNodes.getOrDefault(
                        identity, unitsByNode(workload).keySet());
                ended.add(episode.ended(time, describeEnding(cause, nodeIds, recentDepartures, now.cluster())));
            } else if (!partial) {
                ended.add(episode.ended(time, WaitingEpisode.LEFT_THE_CLUSTER));
            } else if (episode.seen().plus(MAX_UNLISTED_TIME).isBefore(time)) {
                ended.add(episode.ended(episode.seen(), "unknown: Ray returned truncated lists"));
            } else {
                stillOpen.put(identity, episode);
            }
        });
        causes.forEach((identity, cause) -> stillOpen.computeIfAbsent(
                identity, key -> WaitingEpisode.begin(requireNonNull(present.get(key)), cause, time)));

        Map<String, RayNode> running = byKey(now.cluster().nodes(), RayNode::id);
        if (now.cluster().unknown().has(FieldsWithUnknownValues.NODES) && continuity != Continuity.AFTER_RESTART) {
            nodes.forEach(running::putIfAbsent);
        }
        return new Update(
                new WaitingEpisodeTracker(stillOpen, running, now.workloads(), recentDepartures),
                Stream.concat(ended.stream().filter(WaitingEpisodeTracker::isWorthKeeping), stillOpen.values().stream())
                        .toList(),
                Lists.filter(ended, episode -> !isWorthKeeping(episode)),
                events(running, time, continuity));
    }

    /**
     * Fills two maps, both keyed by workload identity: {@code causes} with why each pending workload waits, and
     * {@code plannedNodes} with the nodes on which the plan has room for it.
     */
    private static void diagnose(
            PlanAnalysis analysis, Map<String, WaitingEpisode.Cause> causes, Map<String, Set<String>> plannedNodes) {
        Map<String, List<Finding>> errors = analysis.findings().stream()
                .filter(finding -> finding.isError() && finding.workload() != null)
                .collect(Collectors.groupingBy(finding -> requireNonNull(finding.workload())));
        for (WorkloadOutcome outcome : analysis.plan().outcomes()) {
            if (outcome.workload().isPending()) {
                causes.put(
                        outcome.workload().identity(),
                        WaitingEpisode.Cause.of(analysis, outcome, errors.getOrDefault(outcome.name(), List.of())));
                plannedNodes.put(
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
                String description = code(before.name())
                        + (before.job() == null ? "" : " of job " + code(before.job()))
                        + (after == null ? " ended" : " released resources");
                unitsByNode(before).forEach((node, units) -> {
                    if (staying.getOrDefault(node, 0) < units) {
                        all.add(new Departure(time, node, before.name(), description));
                    }
                });
            }
        }
        return all;
    }

    /**
     * Describes how a workload's wait ended. Ray does not report what made room, so this names the nodes that arrived
     * and the workloads that left the same nodes just before.
     */
    private String describeEnding(
            WaitingEpisode.@Nullable Cause next,
            Set<String> nodeIds,
            List<Departure> recentDepartures,
            Cluster cluster) {
        if (next != null && !next.rule().equals(WaitingEpisode.Cause.STARTING)) {
            return "the cause became " + code(next.rule());
        }
        List<String> before = new ArrayList<>();
        List<RayNode> added =
                Lists.filter(cluster.nodes(), node -> nodeIds.contains(node.id()) && !nodes.containsKey(node.id()));
        if (!added.isEmpty()) {
            before.add(Words.count(added.size(), "node") + " of "
                    + codes(added.stream().map(RayNode::group).distinct().toList(), 2) + " joined");
        }
        recentDepartures.stream()
                .filter(each -> nodeIds.contains(each.node))
                .map(Departure::description)
                .distinct()
                .forEach(before::add);
        return (next == null ? "it started" : "resources became free")
                + (before.isEmpty() ? "" : " after " + Words.list(before, 3));
    }

    private List<ClusterEvent> events(Map<String, RayNode> running, Instant time, Continuity continuity) {
        if (continuity == Continuity.AFTER_RESTART) {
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
