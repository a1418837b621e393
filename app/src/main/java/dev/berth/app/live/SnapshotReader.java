package dev.berth.app.live;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.Unknowns;
import dev.berth.engine.format.scenario.LiveScenario;
import dev.berth.engine.source.Lists;
import dev.berth.engine.workload.Scenario;
import dev.berth.port.ClusterException;
import dev.berth.port.Snapshot;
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
    private final Dashboard dashboard;
    private final Set<String> unknown = new TreeSet<>(Set.of(Unknowns.NODE_TYPES));

    private final Set<Reading.Gap> gaps = EnumSet.noneOf(Reading.Gap.class);

    private SnapshotReader(Dashboard dashboard) {
        this.dashboard = dashboard;
    }

    public static Reading read(Dashboard dashboard, @Nullable ObjectNode rayCluster) {
        return new SnapshotReader(dashboard).read(rayCluster);
    }

    /** The cluster as it runs now, with no manifest and no draft. */
    public static Scenario running(Dashboard dashboard) {
        return read(dashboard, null).snapshot().running().scenario();
    }

    private Reading read(@Nullable ObjectNode rayCluster) {
        JsonNode version = dashboard.version();
        Instant taken = Instant.now();
        // Unfiltered, because Ray counts the nodes that it cuts off as filtered out.
        Dashboard.Rows list = list("nodes");
        lacks(!list.complete(), Reading.Gap.NODES, Unknowns.NODES);
        List<JsonNode> alive = list.rows().stream()
                .filter(row -> Json.has(row, "state", "ALIVE"))
                .sorted(Comparator.<JsonNode, Boolean>comparing(
                                row -> !row.path("is_head_node").asBoolean())
                        .thenComparingLong(row -> row.path("start_time_ms").asLong())
                        .thenComparing(row -> row.path("node_id").asText()))
                .toList();
        JsonNode summary =
                optional(dashboard::nodeSummary).orElse(Json.object()).path("data");
        JsonNode usage = summary.path("nodeLogicalResources");
        if (ids(alive).stream()
                .anyMatch(id -> UsageText.taken(usage.path(id).asText("")).isEmpty())) {
            gaps.add(Reading.Gap.USAGE);
        }
        Optional<String> statusText = optional(() -> dashboard
                .get(dashboard.route("api", "cluster_status").addQueryParameter("format", "1"))
                .at("/data/clusterStatus")
                .asText(""));
        StatusText status = new StatusText(statusText.orElse(""));
        Optional<Boolean> v1 = optional(() -> dashboard
                .get(dashboard.route("api", "cluster_status"))
                .at("/data/clusterStatus")
                .isObject());
        lacks(statusText.isEmpty() || v1.isEmpty(), Reading.Gap.STATUS, Unknowns.WORKLOADS);
        lacks(gaps.contains(Reading.Gap.STATUS), Reading.Gap.STATUS, "autoscaler");
        Dashboard.Rows groupList = list("placement_groups", "state != REMOVED");
        List<JsonNode> groups = Lists.filter(groupList.rows(), group -> !Json.has(group, "state", "REMOVED"));
        Dashboard.Rows actors = actors();
        Dashboard.Rows tasks = list("tasks", "type = NORMAL_TASK", "state != FINISHED", "state != FAILED");
        Optional<JsonNode> serve = optional(this::serve);
        boolean replicasUnseen = !actors.complete() || LiveServe.lacksAReplicasGroup(actors.rows(), groups);
        lacks(serve.isEmpty() || (!groupList.complete() && replicasUnseen), Reading.Gap.SERVE, Unknowns.WORKLOADS);
        boolean singlesWhole = actors.complete() && tasks.complete();
        long waiting = groups.stream()
                .filter(group -> !Json.has(group, "state", "CREATED"))
                .count();
        // Ray's status counts all that is pending, so it tells whether a list lacks what competes for new nodes.
        boolean groupsUnseen = !groupList.complete() && status.pendingGroups() > waiting;
        lacks(groupsUnseen || (!singlesWhole && status.hasPendingSingles()), Reading.Gap.PENDING, Unknowns.WORKLOADS);

        Set<String> listed = ids(list.rows());
        LiveScenario live = new LiveScenario(dashboard.address());
        Jobs jobs = new Jobs(
                orElse(dashboard::jobs, Json.array()),
                actors.rows().isEmpty()
                        ? List.of()
                        : orElse(
                                () -> dashboard
                                        .list("tasks", "type = ACTOR_CREATION_TASK")
                                        .rows(),
                                List.of()));
        LiveWork work =
                new LiveWork(live, ids(alive), jobs, id -> !list.complete() && !id.isEmpty() && !listed.contains(id));
        work.addGroups(groups, status);
        Map<String, JsonNode> groupsByName = new HashMap<>();
        groups.forEach(group -> groupsByName.put(group.path("name").asText(""), group));
        serve.ifPresent(answer -> new LiveServe(live, work, groupsByName).addAll(answer.path("applications")));
        work.addSingles("actor", actors.rows(), "PENDING_CREATION");
        work.addSingles("task", tasks.rows(), "PENDING_NODE_ASSIGNMENT");
        work.addRequest(status.requested());
        if (!work.isComplete() || !singlesWhole || !groupList.complete()) {
            unknown.add(Unknowns.WORKLOADS);
        }
        Holdings holdings = new Holdings(groups, actors.rows());
        Map<String, String> names = LiveNodes.names(alive, summary.path("summary"));
        alive.forEach(row -> LiveNodes.add(live, row, names, usage, holdings));
        Cluster.Scaling scaling = gaps.contains(Reading.Gap.STATUS) || !v1.orElse(false)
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
                rayCluster == null ? null : Kubernetes.asInput(rayCluster),
                version.path("session_name").asText(),
                taken,
                LiveNodes.head(alive, summary.path("summary")).orElse(null),
                rayCluster == null ? null : rayCluster.at("/metadata/uid").textValue());
        return new Reading(snapshot, serve.orElse(Json.object()), gaps);
    }

    private void lacks(boolean lacking, Reading.Gap gap, String field) {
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
    private Dashboard.Rows actors() {
        Map<String, JsonNode> byId = new TreeMap<>();
        boolean complete = true;
        for (String state : List.of("PENDING_CREATION", "RESTARTING", "ALIVE")) {
            Dashboard.Rows list = list("actors", "state = " + state);
            list.rows().forEach(row -> byId.put(row.path("actor_id").asText(), row));
            complete &= list.complete();
        }
        return new Dashboard.Rows(List.copyOf(byId.values()), complete);
    }

    private static Set<String> ids(List<JsonNode> nodes) {
        return nodes.stream().map(row -> row.path("node_id").asText()).collect(Collectors.toSet());
    }

    private Dashboard.Rows list(String name, String... filters) {
        return optional(() -> dashboard.list(name, filters)).orElse(new Dashboard.Rows(List.of(), false));
    }

    /** For names and ages, on which no plan rests. */
    private static <T> T orElse(Supplier<T> route, T nothing) {
        try {
            return route.get();
        } catch (ClusterException failed) {
            return nothing;
        }
    }

    /** One route that fails leaves its part unknown; a cluster that is gone, or a token that is refused, ends the read. */
    private static <T> Optional<T> optional(Supplier<T> route) {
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
