package dev.berth.app.live;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.engine.cluster.Unknowns;
import dev.berth.engine.format.Fields;
import dev.berth.engine.format.FileResolver;
import dev.berth.engine.format.ScenarioReader;
import dev.berth.engine.source.SourceText;
import dev.berth.engine.source.YamlText;
import dev.berth.engine.workload.Scenario;
import dev.berth.views.port.ClusterException;
import dev.berth.views.port.Snapshot;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads a cluster's routes into one scenario. */
public final class SnapshotReader {
    private final Dashboard dashboard;
    private final Set<String> unknown = new TreeSet<>(Set.of(Unknowns.NODE_TYPES));

    private SnapshotReader(Dashboard dashboard) {
        this.dashboard = dashboard;
    }

    public static Snapshot read(Dashboard dashboard, @Nullable SourceText manifest) {
        return new SnapshotReader(dashboard).read(manifest);
    }

    /** The cluster as it runs now, with no manifest and no draft. */
    public static Scenario running(Dashboard dashboard) {
        return ScenarioReader.read(List.of(read(dashboard, null).running()), FileResolver.NONE);
    }

    private Snapshot read(@Nullable SourceText manifest) {
        JsonNode version = dashboard.version();
        // Unfiltered, because Ray counts the nodes that it cuts off as filtered out.
        Dashboard.Rows list = dashboard.list("nodes");
        if (!list.complete()) {
            unknown.add(Unknowns.NODES);
        }
        List<JsonNode> alive = list.rows().stream()
                .filter(row -> row.path("state").asText().equals("ALIVE"))
                .sorted(Comparator.<JsonNode, Boolean>comparing(
                                row -> !row.path("is_head_node").asBoolean())
                        .thenComparingLong(row -> row.path("start_time_ms").asLong())
                        .thenComparing(row -> row.path("node_id").asText()))
                .toList();
        JsonNode usage = optional(dashboard::nodeSummary).orElse(Json.object()).at("/data/nodeLogicalResources");
        StatusText status = new StatusText(optional(() -> dashboard
                        .get(dashboard.route("api", "cluster_status").addQueryParameter("format", "1"))
                        .at("/data/clusterStatus")
                        .asText(""))
                .orElse(""));
        boolean v1 = optional(() -> dashboard
                        .get(dashboard.route("api", "cluster_status"))
                        .at("/data/clusterStatus")
                        .isObject())
                .orElse(false);
        List<JsonNode> groups = rows("placement_groups", "state != REMOVED").stream()
                .filter(group -> !group.path("state").asText().equals("REMOVED"))
                .toList();
        List<JsonNode> actors = rows("actors", "state != DEAD");
        LiveWork work = work(alive, status, groups, actors);
        Holdings holdings = new Holdings(groups, actors);
        Fields cluster = new Fields()
                .put("ray_version", version.path("ray_version").asText())
                .put("autoscaler", !v1 ? "v2" : status.namesNodeTypes() ? "v1" : "none")
                .put("unknown", unknown)
                .putSome("stuck_launches", status.stuckLaunches())
                .put(
                        "nodes",
                        alive.stream()
                                .map(row -> LiveNodes.node(row, usage, holdings))
                                .toList());
        String text = YamlText.document(new Fields()
                .put("version", ScenarioReader.VERSION)
                .put("cluster", cluster.map())
                .put("workloads", work.workloads())
                .map());
        return new Snapshot(
                new SourceText(dashboard.address(), text),
                manifest,
                version.path("session_name").asText(),
                Instant.now());
    }

    private LiveWork work(List<JsonNode> alive, StatusText status, List<JsonNode> groups, List<JsonNode> actors) {
        LiveWork work = new LiveWork(
                alive.stream().map(row -> row.path("node_id").asText()).collect(Collectors.toSet()), status);
        work.addGroups(groups);
        try {
            work.addServe(dashboard.serve(), groups);
        } catch (ClusterException failed) {
            // A Ray without Serve installed answers 501.
            if (failed.status() != 501) {
                tolerate(failed);
                unknown.add(Unknowns.WORKLOADS);
            }
        }
        work.addSingles("actor", actors, "PENDING_CREATION");
        work.addSingles(
                "task",
                rows("tasks", "type = NORMAL_TASK", "state != FINISHED", "state != FAILED"),
                "PENDING_NODE_ASSIGNMENT");
        work.addRequest();
        if (!work.isComplete()) {
            unknown.add(Unknowns.WORKLOADS);
        }
        return work;
    }

    private List<JsonNode> rows(String name, String... filters) {
        Dashboard.Rows list =
                optional(() -> dashboard.list(name, filters)).orElse(new Dashboard.Rows(List.of(), false));
        if (!list.complete()) {
            unknown.add(Unknowns.WORKLOADS);
        }
        return list.rows();
    }

    private static <T> Optional<T> optional(Supplier<T> route) {
        try {
            return Optional.of(route.get());
        } catch (ClusterException failed) {
            tolerate(failed);
            return Optional.empty();
        }
    }

    /** One route that fails leaves its part unknown; a cluster that is gone, or a token that is refused, ends the read. */
    private static void tolerate(ClusterException failed) {
        if (failed.status() != 404 && failed.status() != 500 && failed.status() != 501) {
            throw failed;
        }
    }
}
