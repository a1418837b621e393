package dev.berth.app.push;

import static dev.berth.engine.source.Words.quote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.app.live.Dashboard;
import dev.berth.app.live.Json;
import dev.berth.engine.workload.Scenario;
import dev.berth.port.ClusterException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A detached placement group, or the groups of a slice reservation: one for each slice's head, and one for the workers.
 * They go by id, since anyone may take a name that has come free.
 */
record GroupApplier(Dashboard dashboard, Duration headWait) implements Applier {
    /** In a change's target: the job that makes the groups, journaled before it is sent. */
    static final String JOB = "job";

    private static final String IDS = "ids";

    static String headName(String name, int slice) {
        return name + "-head-" + slice;
    }

    /** Journals of Berth 0.1 have neither the job nor the ids. */
    private static boolean goesByName(Change change) {
        return !change.target().has(JOB);
    }

    private List<String> ids(Change change, Dashboard.Rows list) {
        if (change.target().has(IDS)) {
            return change.target().path(IDS).valueStream().map(JsonNode::asText).toList();
        }
        if (!goesByName(change)) {
            return new ChangeJob(dashboard)
                    .groupsMadeBy(change.target().path(JOB).asText());
        }
        if (!list.complete()) {
            throw new ClusterException(
                    "Ray's list of placement groups was cut short, so Berth cannot tell whether " + quote(change.name())
                            + " exists.",
                    409);
        }
        List<String> heads = change.target().path("heads").findValuesAsText("name");
        return list.rows().stream()
                .filter(row -> row.path("is_detached").asBoolean()
                        && exists(row)
                        && (isMain(row, change)
                                || heads.contains(row.path("name").asText())))
                .map(GroupApplier::id)
                .toList();
    }

    private static String id(JsonNode row) {
        return row.path("placement_group_id").asText();
    }

    private static boolean exists(JsonNode row) {
        return !row.path("state").asText().equals("REMOVED");
    }

    private static boolean isMain(JsonNode row, Change change) {
        return row.path("name").asText().equals(change.name());
    }

    /** Those of the groups that exist; empty if Ray's list, in which removed groups stay for good, leaves that open. */
    private static Optional<List<JsonNode>> existing(List<String> ids, Dashboard.Rows list) {
        List<JsonNode> rows =
                list.rows().stream().filter(row -> ids.contains(id(row))).toList();
        return list.complete() || rows.size() == ids.size()
                ? Optional.of(rows.stream().filter(GroupApplier::exists).toList())
                : Optional.empty();
    }

    private Dashboard.Rows list() {
        return dashboard.list("placement_groups");
    }

    /** Half a reservation counts, so that undo removes it; and so does a group out of sight, which is safe to remove twice. */
    @Override
    public JsonNode current(Change change) {
        Dashboard.Rows list = list();
        Optional<List<JsonNode>> groups = existing(ids(change, list), list);
        if (groups.isPresent() && groups.get().isEmpty()) {
            return Json.object();
        }
        if (!goesByName(change) || change.kind() == Change.Kind.SLICE) {
            return change.after();
        }
        return change.after()
                .<ObjectNode>deepCopy()
                .set("bundles", Json.array().addAll(groups.orElseThrow().get(0).findValues("unit_resources")));
    }

    @Override
    public Change write(Change change, JsonNode from, JsonNode to) {
        ChangeJob job = new ChangeJob(dashboard);
        if (to.isEmpty()) {
            job.run("remove_groups", Json.tree(Map.of(IDS, ids(change, list()))));
            return change;
        }
        String id = change.target().path(JOB).asText();
        ObjectNode arguments =
                change.target().deepCopy().<ObjectNode>without(JOB).setAll((ObjectNode) to);
        return change.noting(
                IDS,
                change.kind() == Change.Kind.GROUP
                        ? job.run(id, "create_group", arguments, Duration.ZERO)
                        : job.run(
                                id,
                                "reserve_slices",
                                arguments.put("timeout", Math.max(10, headWait.toSeconds())),
                                headWait));
    }

    @Override
    public Reversal reversal(Change change) {
        return Reversal.of("The actors and tasks inside it end."
                + (goesByName(change)
                        ? " An earlier Berth journaled it without its id, so it is found by name: if someone has made it anew since, theirs is removed."
                        : ""));
    }

    @Override
    public Effect effect(Change change, JsonNode written, Supplier<Scenario> live) {
        Dashboard.Rows list = list();
        List<String> ids = ids(change, list);
        List<JsonNode> groups = existing(ids, list)
                .orElseGet(() -> new ChangeJob(dashboard)
                        .run("read_groups", Json.tree(Map.of(IDS, ids)))
                        .valueStream()
                        .filter(GroupApplier::exists)
                        .toList());
        if (written.isEmpty()) {
            return groups.isEmpty() ? Effect.done("removed") : Effect.pending("still there");
        }
        return groups.stream()
                .filter(row -> isMain(row, change) && row.path("state").asText().equals("CREATED"))
                .findFirst()
                .map(row -> new Effect(true, true, "runs", row.path("bundles").findValuesAsText("node_id")))
                .orElse(Effect.pending("still pending"));
    }
}
