package dev.berth.app.push;

import static dev.berth.engine.wording.Words.quote;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.app.live.DashboardClient;
import dev.berth.app.live.Json;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.workload.PlacementGroup;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.Workload;
import dev.berth.service.live.ClusterException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A detached placement group, or the groups of a slice reservation: one for each slice's head, and one for the workers.
 * They go by id, since anyone may take a name that has come free.
 */
record PlacementGroupApplier(
        DashboardClient dashboard,
        Duration headWait,
        ChangeTarget.PlacementGroup group,
        @Nullable JsonNode heads) implements ChangeApplier {

    private static final String IDS = "ids";

    static String headName(String name, int slice) {
        return name + "-head-" + slice;
    }

    private List<String> groupIds(DashboardClient.StateList list) {
        if (group.ids() != null) {
            return group.ids();
        }
        if (group.job() != null) {
            return new RayApiJob(dashboard).groupsMadeBy(group.job());
        }
        // Journals of Berth 0.1 have neither the job nor the ids, and so go by name.
        if (!list.complete()) {
            throw new ClusterException(
                    "Ray's list of placement groups was cut short, so Berth cannot tell whether " + quote(group.name())
                            + " exists.",
                    409);
        }
        List<String> names = heads == null ? List.of() : heads.findValuesAsText("name");
        return list.rows().stream()
                .filter(row -> row.path("is_detached").asBoolean()
                        && exists(row)
                        && (isMainGroup(row) || names.contains(row.path("name").asText())))
                .filter(row -> !wasCreatedOutsideBerth(row))
                .map(PlacementGroupApplier::id)
                .toList();
    }

    /** Whether Ray says that something other than one of Berth's short jobs made the group. */
    private boolean wasCreatedOutsideBerth(JsonNode row) {
        String creator = row.path("creator_job_id").asText("");
        return !creator.isEmpty()
                && JobApplier.findJob(dashboard, creator)
                        .filter(job -> !job.path("submission_id").asText("").startsWith("berth-"))
                        .isPresent();
    }

    private static String id(JsonNode row) {
        return row.path("placement_group_id").asText();
    }

    private static boolean exists(JsonNode row) {
        return !Json.has(row, "state", "REMOVED");
    }

    private boolean isMainGroup(JsonNode row) {
        return Json.has(row, "name", group.name());
    }

    /** Those of the groups that exist; empty if Ray's list, in which removed groups stay for good, leaves that open. */
    private static Optional<List<JsonNode>> existingGroups(List<String> ids, DashboardClient.StateList list) {
        List<JsonNode> rows =
                list.rows().stream().filter(row -> ids.contains(id(row))).toList();
        return list.complete() || rows.size() == ids.size()
                ? Optional.of(rows.stream().filter(PlacementGroupApplier::exists).toList())
                : Optional.empty();
    }

    private DashboardClient.StateList listGroups() {
        return dashboard.list("placement_groups");
    }

    /** Half a reservation counts, so that undo removes it; and so does a group out of sight, which is safe to remove twice. */
    @Override
    public JsonNode readCurrent(ClusterChange change) {
        DashboardClient.StateList list = listGroups();
        Optional<List<JsonNode>> groups = existingGroups(groupIds(list), list);
        if (groups.isPresent() && groups.get().isEmpty()) {
            return Json.object();
        }
        if (group.job() != null || heads != null) {
            return change.after();
        }
        return change.after()
                .<ObjectNode>deepCopy()
                .set("bundles", Json.array().addAll(groups.orElseThrow().get(0).findValues("unit_resources")));
    }

    @Override
    public ClusterChange write(ClusterChange change, JsonNode from, JsonNode to) {
        RayApiJob job = new RayApiJob(dashboard);
        if (to.isEmpty()) {
            job.run("remove_groups", Json.tree(Map.of(IDS, groupIds(listGroups()))));
            return change;
        }
        String id = requireNonNull(group.job());
        ObjectNode arguments = Json.object().put("name", group.name()).setAll((ObjectNode) to);
        if (heads == null) {
            JsonNode made = job.run(id, "create_group", arguments, Duration.ZERO);
            return change.withTarget(new ChangeTarget.PlacementGroup(group.name(), id, Lists.map(made, JsonNode::asText)));
        }
        arguments.put("timeout", Math.max(10, headWait.toSeconds())).set("heads", heads);
        JsonNode made = job.run(id, "reserve_slices", arguments, headWait);
        return change.withTarget(new ChangeTarget.SliceReservation(group.name(), id, Lists.map(made, JsonNode::asText), heads));
    }

    @Override
    public UndoPreview previewUndo(ClusterChange change) {
        return UndoPreview.of("The actors and tasks inside it end."
                + (group.job() == null
                        ? " An earlier Berth journaled it without its id, so it is found by name, among the groups that Berth made."
                        : ""));
    }

    /** A snapshot identifies a group by the start of its id. */
    @Override
    public List<Workload> workloadsFreedByUndo(Scenario live) {
        List<String> ids = groupIds(listGroups());
        return Lists.filter(
                live.workloads(),
                work -> work.spec() instanceof PlacementGroup
                        && ids.stream().anyMatch(id -> id.startsWith(work.identity())));
    }

    /** A snapshot counts the work inside a group in its bundles, so the names come from Ray's lists. */
    @Override
    public List<String> namesStoppedByUndo(Scenario live) {
        List<String> ids = groupIds(listGroups());
        return Stream.of(
                        dashboard.list("actors", "state = ALIVE"),
                        dashboard.list("tasks", "type = NORMAL_TASK", "state != FINISHED", "state != FAILED"))
                .flatMap(list -> list.rows().stream())
                .filter(row -> ids.contains(row.path("placement_group_id").asText()))
                .map(row -> row.path(row.path("name").asText("").isEmpty() ? "class_name" : "name")
                        .asText())
                .distinct()
                .toList();
    }

    @Override
    public ObservedEffect observe(ClusterChange change, JsonNode written, Supplier<Scenario> live) {
        DashboardClient.StateList list = listGroups();
        List<String> ids = groupIds(list);
        Supplier<JsonNode> byJob = () -> new RayApiJob(dashboard).run("read_groups", Json.tree(Map.of(IDS, ids)));
        List<JsonNode> groups = existingGroups(ids, list)
                .orElseGet(() ->
                        byJob.get().valueStream().filter(PlacementGroupApplier::exists).toList());
        if (written.isEmpty()) {
            return groups.isEmpty() ? ObservedEffect.done("removed") : ObservedEffect.pending("still there");
        }
        return Lists.first(groups, row -> isMainGroup(row) && Json.has(row, "state", "CREATED"))
                .map(row -> new ObservedEffect(true, true, "runs", row.path("bundles").findValuesAsText("node_id")))
                .orElse(ObservedEffect.pending("still pending"));
    }
}
