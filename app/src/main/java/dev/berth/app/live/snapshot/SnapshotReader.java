package dev.berth.app.live.snapshot;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.app.live.dashboard.DashboardClient;
import dev.berth.app.live.http.Json;
import dev.berth.app.live.kubernetes.KubeRayClient;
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

/**
 * Reads the routes of a Ray dashboard and combines them into one snapshot, noting every part that it could not read.
 */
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

    /** Reads the cluster's current nodes and workloads, without node types from a manifest. */
    public static Scenario readRunningScenario(DashboardClient dashboard) {
        return read(dashboard, null).snapshot().running().scenario();
    }

    private ClusterReading read(@Nullable ObjectNode rayCluster) {
        JsonNode version = dashboard.version();
        Instant taken = Instant.now();
        // List the nodes without a filter. With one, Ray counts truncated rows as filtered out, which hides the
        // truncation.
        DashboardClient.StateList stateList = list("nodes");
        recordGapIf(!stateList.complete(), ClusterReading.Gap.NODES, UnknownFields.NODES);
        List<JsonNode> alive = stateList.rows().stream()
                .filter(row -> Json.has(row, "state", "ALIVE"))
                .sorted(Comparator.<JsonNode, Boolean>comparing(
                                row -> !row.path("is_head_node").asBoolean())
                        .thenComparingLong(row -> row.path("start_time_ms").asLong())
                        .thenComparing(row -> row.path("node_id").asText()))
                .toList();
        JsonNode summary = readUnlessRouteFails(dashboard::nodeSummary)
                .orElse(Json.object())
                .path("data");
        JsonNode usage = summary.path("nodeLogicalResources");
        if (nodeIds(alive).stream()
                .anyMatch(id -> NodeUsageParser.unavailableResources(
                                usage.path(id).asText(""))
                        .isEmpty())) {
            gaps.add(ClusterReading.Gap.USAGE);
        }
        Optional<String> statusText = readUnlessRouteFails(() -> dashboard
                .get(dashboard.route("api", "cluster_status").addQueryParameter("format", "1"))
                .at("/data/clusterStatus")
                .asText(""));
        RayStatusParser status = new RayStatusParser(statusText.orElse(""));
        Optional<Boolean> hasV1Status = readUnlessRouteFails(() -> dashboard
                .get(dashboard.route("api", "cluster_status"))
                .at("/data/clusterStatus")
                .isObject());
        recordGapIf(statusText.isEmpty() || hasV1Status.isEmpty(), ClusterReading.Gap.STATUS, UnknownFields.WORKLOADS);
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
        boolean tasksAndActorsComplete = actors.complete() && tasks.complete();
        long pendingGroupsListed = groups.stream()
                .filter(group -> !Json.has(group, "state", "CREATED"))
                .count();
        // `ray status` counts all pending demand, so it reveals whether an incomplete list omits work that competes for
        // new nodes.
        boolean groupsUnseen = !groupList.complete() && status.pendingGroupCount() > pendingGroupsListed;
        recordGapIf(
                groupsUnseen || (!tasksAndActorsComplete && status.hasPendingTasksOrActors()),
                ClusterReading.Gap.PENDING,
                UnknownFields.WORKLOADS);

        Set<String> listed = nodeIds(stateList.rows());
        LiveScenario live = new LiveScenario(dashboard.address());
        WorkloadMetadataReader metadataReader = new WorkloadMetadataReader(
                readOrDefault(dashboard::jobs, Json.array()),
                actors.rows().isEmpty()
                        ? List.of()
                        : readOrDefault(
                                () -> dashboard
                                        .list("tasks", "type = ACTOR_CREATION_TASK")
                                        .rows(),
                                List.of()));
        LiveWorkloadReader workloads = new LiveWorkloadReader(
                live,
                nodeIds(alive),
                metadataReader,
                id -> !stateList.complete() && !id.isEmpty() && !listed.contains(id));
        workloads.addPlacementGroups(groups, status);
        Map<String, JsonNode> groupsByName = new HashMap<>();
        groups.forEach(group -> groupsByName.put(group.path("name").asText(""), group));
        serve.ifPresent(
                answer -> new LiveServeReader(live, workloads, groupsByName).addAll(answer.path("applications")));
        workloads.addTasksOrActors("actor", actors.rows(), "PENDING_CREATION");
        workloads.addTasksOrActors("task", tasks.rows(), "PENDING_NODE_ASSIGNMENT");
        workloads.addResourceRequest(status.requestedBundles());
        if (!workloads.isComplete() || !tasksAndActorsComplete || !groupList.complete()) {
            unknown.add(UnknownFields.WORKLOADS);
        }
        ResourcesHeldByNode heldResources = new ResourcesHeldByNode(groups, actors.rows());
        Map<String, String> names = LiveNodeReader.displayNames(alive, summary.path("summary"));
        alive.forEach(row -> LiveNodeReader.add(live, row, names, usage, heldResources));
        Cluster.Scaling scaling = Cluster.Scaling.V2;
        if (!gaps.contains(ClusterReading.Gap.STATUS) && hasV1Status.orElse(false)) {
            scaling = status.namesNodeTypes() ? Cluster.Scaling.V1 : Cluster.Scaling.NONE;
        }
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

    /**
     * Lists the living actors with one request for each state, because only an {@code =} filter keeps dead actors from
     * filling the list. The states are read in lifecycle order, so that an actor that advances meanwhile is not missed.
     */
    private DashboardClient.StateList actors() {
        Map<String, JsonNode> byId = new TreeMap<>();
        boolean complete = true;
        for (String state : List.of("PENDING_CREATION", "RESTARTING", "ALIVE")) {
            DashboardClient.StateList stateList = list("actors", "state = " + state);
            stateList.rows().forEach(row -> byId.put(row.path("actor_id").asText(), row));
            complete &= stateList.complete();
        }
        return new DashboardClient.StateList(List.copyOf(byId.values()), complete);
    }

    private static Set<String> nodeIds(List<JsonNode> nodes) {
        return nodes.stream().map(row -> row.path("node_id").asText()).collect(Collectors.toSet());
    }

    private DashboardClient.StateList list(String name, String... filters) {
        return readUnlessRouteFails(() -> dashboard.list(name, filters))
                .orElse(new DashboardClient.StateList(List.of(), false));
    }

    /**
     * Reads a route that supplies only names and ages. No plan depends on those, so any failure just returns the
     * default.
     */
    private static <T> T readOrDefault(Supplier<T> route, T fallback) {
        try {
            return route.get();
        } catch (ClusterException failed) {
            return fallback;
        }
    }

    /**
     * Reads a route, and returns empty if only that route fails. Throws if the cluster is unreachable or refuses the
     * token.
     */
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
