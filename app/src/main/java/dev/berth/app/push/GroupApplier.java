package dev.berth.app.push;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.app.live.Dashboard;
import dev.berth.app.live.Json;
import dev.berth.engine.source.Value;
import dev.berth.engine.workload.Scenario;
import dev.berth.views.port.ClusterException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** A detached placement group, or the groups of a slice reservation: one for each slice's head, and one for the workers. */
record GroupApplier(Dashboard dashboard, Duration headWait) implements Applier {
    static String headName(String name, int slice) {
        return name + "-head-" + slice;
    }

    /** The groups that exist under the change's names. Half a reservation counts, so that undo can remove it. */
    private List<JsonNode> existing(Change change) {
        Set<String> names = new HashSet<>(Set.of(change.name()));
        change.target()
                .path("heads")
                .forEach(head -> names.add(head.path("name").asText()));
        Dashboard.Rows list = dashboard.list("placement_groups", "state != REMOVED");
        if (!list.complete()) {
            throw new ClusterException(
                    "Ray's list of placement groups was cut short, so Berth cannot tell whether "
                            + Value.quote(change.name()) + " exists.",
                    409);
        }
        return list.rows().stream()
                .filter(row -> names.contains(row.path("name").asText())
                        && row.path("is_detached").asBoolean()
                        && !row.path("state").asText().equals("REMOVED"))
                .toList();
    }

    @Override
    public JsonNode current(Change change) {
        List<JsonNode> groups = existing(change);
        if (groups.isEmpty()) {
            return Json.object();
        }
        List<JsonNode> bundles = groups.get(0)
                .path("bundles")
                .valueStream()
                .map(bundle -> bundle.path("unit_resources"))
                .toList();
        return change.kind() == Change.Kind.SLICE
                ? change.after()
                : ((ObjectNode) change.after())
                        .deepCopy()
                        .set("bundles", Json.array().addAll(bundles));
    }

    @Override
    public void write(Change change, JsonNode from, JsonNode to) {
        ChangeJob job = new ChangeJob(dashboard);
        if (to.isEmpty()) {
            job.run(
                    "remove_groups",
                    Json.tree(Map.of(
                            "names",
                            existing(change).stream()
                                    .map(row -> row.path("name").asText())
                                    .toList())),
                    Duration.ZERO);
        } else if (change.kind() == Change.Kind.GROUP) {
            job.run("create_group", change.target().deepCopy().setAll((ObjectNode) to), Duration.ZERO);
        } else {
            job.run(
                    "reserve_slices",
                    change.target()
                            .deepCopy()
                            .put("timeout", Math.max(10, headWait.toSeconds()))
                            .setAll((ObjectNode) to),
                    headWait);
        }
    }

    @Override
    public Effect effect(Change change, JsonNode written, Supplier<Scenario> live) {
        if (written.isEmpty()) {
            return existing(change).isEmpty() ? Effect.done("removed") : Effect.pending("still there");
        }
        return Effect.of(live.get().workload(change.name()));
    }
}
