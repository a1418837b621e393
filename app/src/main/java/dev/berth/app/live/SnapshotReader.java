package dev.berth.app.live;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.UnknownFields;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.format.scenario.LiveScenario;
import dev.berth.engine.workload.Scenario;
import dev.berth.service.live.ClusterException;
import dev.berth.service.live.Snapshot;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads a cluster's routes into one scenario. */
public final class SnapshotReader {
    private final DashboardClient dashboard;
    private final Set<String> unknown = new TreeSet<>(Set.of(UnknownFields.NODE_TYPES));

    private final Set<ClusterReading.Gap> gaps = EnumSet.noneOf(ClusterReading.Gap.class);

    private SnapshotReader(DashboardClient dashboard) {
        this.dashboard = dashboard;
    }

    public static ClusterReading read(DashboardClient dashboard, @Nullable ObjectNode rayCluster) {
        return new SnapshotReader(dashboard).read(rayCluster);
    }

    /** The cluster as it runs now, with no manifest and no draft. */
    public static Scenario readRunningScenario(DashboardClient dashboard) {
        return read(dashboard, null).snapshot().running().scenario();
    }

    private ClusterReading read(@Nullable ObjectNode rayCluster) {
        JsonNode version = dashboard.version();
        Instant taken = Instant.now();
        // Unfiltered, because Ray counts the nodes that it cuts off as filtered out.
        DashboardClient.StateList list = list("nodes");
        recordGapIf(!list.complete(), ClusterReading.Gap.NODES, UnknownFields.NODES);
        List<JsonNode> alive = list.rows().stream()
                .filter(row -> Json.has(row, "state", "ALIVE"))
                .sorted(Comparator.<JsonNode, Boolean>comparing(
                                row -> !row.path("is_head_node").asBoolean())
                        .thenComparingLong(row -> row.path("start_time_ms").asLong())
                        .thenComparing(row -> row.path("node_id").asText()))
                .toList();
        JsonNode summary =
                readUnlessRouteFails(dashboard::nodeSummary).orElse(Json.object()).path("data");
        JsonNode usage = summary.path("nodeLogicalResources");
        if (nodeIds(alive).stream()
                .anyMatch(id -> NodeUsageParser.unavailableResources(usage.path(id).asText("")).isEmpty())) {
            gaps.add(ClusterReading.Gap.USAGE);
        }
        Optional<String> statusText = readUnlessRouteFails(() -> dashboard
                .get(dashboard.route("api", "cluster_status").addQueryParameter("format", "1"))
                .at("/data/clusterStatus")
                .asText(""));
        RayStatusParser status = new RayStatusParser(statusText.orElse(""));
        Optional<Boolean> v1 = readUnlessRouteFails(() -> dashboard
                .get(dashboard.route("api", "cluster_status"))
                .at("/data/clusterStatus")
                .isObject());
        recordGapIf(statusText.isEmpty() || v1.isEmpty(), ClusterReading.Gap.STATUS, UnknownFields.WORKLOADS);
        recordGapIf(gaps.contains(ClusterReading.Gap.STATUS), ClusterReading.Gap.STATUS, "autoscaler");
        DashboardClient.StateList groupList = list("placement_groups", "state != REMOVED");
        List<JsonNode> groups = Lists.filter(groupList.rows(), group -> !Json.has(group, "state", "REMOVED"));
        DashboardClient.StateList actors = actors();
        DashboardClient.StateList tasks = list("tasks", "type = NORMAL_TASK", "state != FINISHED", "state != FAILED");
        Optional<JsonNode> serve = readUnlessRouteFails(this::serve);
        boolean replicasUnseen = !actors.complete() || LiveServeReader.isReplicaGroupMissing(actors.rows(), groups);
        recordGapIf(
                serve.isEmpty() || (!groupList.complete() && replicasUnseen),
                ClusterReading.Gap.SERVE,
                UnknownFields.WORKLOADS);
        boolean singlesWhole = actors.complete() && tasks.complete();
        long waiting = groups.stream()
                .filter(group -> !Json.has(group, "state", "CREATED"))
                .count();
        // Ray's status counts all that is pending, so it tells whether a list lacks what competes for new nodes.
        boolean groupsUnseen = !groupList.complete() && status.pendingGroupCount() > waiting;
        recordGapIf(
                groupsUnseen || (!singlesWhole && status.hasPendingTasksOrActors()),
                ClusterReading.Gap.PENDING,
                UnknownFields.WORKLOADS);

        Set<String> listed = nodeIds(list.rows());
        LiveScenario live = new LiveScenario(dashboard.address());
        WorkloadMetadataReader jobs = new WorkloadMetadataReader(
                readOrDefault(dashboard::jobs, Json.array()),
                actors.rows().isEmpty()
                        ? List.of()
                        : readOrDefault(
                                () -> dashboard
                                        .list("tasks", "type = ACTOR_CREATION_TASK")
                                        .rows(),
                                List.of()));
        LiveWorkloadReader work = new LiveWorkloadReader(
                live, nodeIds(alive), jobs, id -> !list.complete() && !id.isEmpty() && !listed.contains(id));
        work.addPlacementGroups(groups, status);
        Map<String, JsonNode> groupsByName = new HashMap<>();
        groups.forEach(group -> groupsByName.put(group.path("name").asText(""), group));
        serve.ifPresent(answer -> new LiveServeReader(live, work, groupsByName).addAll(answer.path("applications")));
        work.addTasksOrActors("actor", actors.rows(), "PENDING_CREATION");
        work.addTasksOrActors("task", tasks.rows(), "PENDING_NODE_ASSIGNMENT");
        work.addResourceRequest(status.requestedBundles());
        if (!work.isComplete() || !singlesWhole || !groupList.complete()) {
            unknown.add(UnknownFields.WORKLOADS);
        }
        ResourcesHeldByNode holdings = new ResourcesHeldByNode(groups, actors.rows());
        Map<String, String> names = LiveNodeReader.displayNames(alive, summary.path("summary"));
        alive.forEach(row -> LiveNodeReader.add(live, row, names, usage, holdings));
        Cluster.Scaling scaling = gaps.contains(ClusterReading.Gap.STATUS) || !v1.orElse(false)
                ? Cluster.Scaling.V2
                : status.namesNodeTypes() ? Cluster.Scaling.V1 : Cluster.Scaling.NONE;
        live.finish(
                version.path("ray_version").asText(),
                scaling,
                unknown,
                status.stuckLaunches(),
                taken.truncatedTo(ChronoUnit.SECONDS));
        Snapshot snapshot = new Snapshot(
                live,
                rayCluster == null ? null : KubeRayClient.asInput(rayCluster),
                version.path("session_name").asText(),
                taken,
                LiveNodeReader.head(alive, summary.path("summary")).orElse(null),
                rayCluster == null ? null : rayCluster.at("/metadata/uid").textValue());
        return new ClusterReading(snapshot, serve.orElse(Json.object()), gaps);
    }

    private void recordGapIf(boolean lacking, ClusterReading.Gap gap, String field) {
        if (lacking) {
            gaps.add(gap);
            unknown.add(field);
        }
    }

    private JsonNode serve() {
        try {
            return dashboard.serve();
        } catch (ClusterException failed) {
            // A Ray without Serve installed answers 501.
            if (failed.status() == 501) {
                return Json.object();
            }
            throw failed;
        }
    }

    /** State by state, since only `=` keeps the dead from filling the list; in the order of a life, so that none slips between. */
    private DashboardClient.StateList actors() {
        Map<String, JsonNode> byId = new TreeMap<>();
        boolean complete = true;
        for (String state : List.of("PENDING_CREATION", "RESTARTING", "ALIVE")) {
            DashboardClient.StateList list = list("actors", "state = " + state);
            list.rows().forEach(row -> byId.put(row.path("actor_id").asText(), row));
            complete &= list.complete();
        }
        return new DashboardClient.StateList(List.copyOf(byId.values()), complete);
    }

    private static Set<String> nodeIds(List<JsonNode> nodes) {
        return nodes.stream().map(row -> row.path("node_id").asText()).collect(Collectors.toSet());
    }

    private DashboardClient.StateList list(String name, String... filters) {
        return readUnlessRouteFails(() -> dashboard.list(name, filters)).orElse(new DashboardClient.StateList(List.of(), false));
    }

    /** For names and ages, on which no plan rests. */
    private static <T> T readOrDefault(Supplier<T> route, T nothing) {
        try {
            return route.get();
        } catch (ClusterException failed) {
            return nothing;
        }
    }

    /** One route that fails leaves its part unknown; a cluster that is gone, or a token that is refused, ends the read. */
    private static <T> Optional<T> readUnlessRouteFails(Supplier<T> route) {
        try {
            return Optional.of(route.get());
        } catch (ClusterException failed) {
            if (failed.status() < 400 || failed.status() == 401 || failed.status() == 403) {
                throw failed;
            }
            return Optional.empty();
        }
    }
}
