package dev.berth.app.push;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.app.live.Dashboard;
import dev.berth.app.live.Json;
import dev.berth.engine.workload.Scenario;
import dev.berth.views.port.ClusterException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** A submitted job. Undoing it stops it; what it has done stays done. */
record JobApplier(Dashboard dashboard) implements Applier {
    static boolean hasEnded(JsonNode job) {
        return Set.of("SUCCEEDED", "FAILED", "STOPPED")
                .contains(job.path("status").asText());
    }

    private Optional<JsonNode> job(Change change) {
        try {
            return Optional.of(dashboard.get(dashboard.route("api", "jobs", change.name())));
        } catch (ClusterException failed) {
            if (failed.status() == 404) {
                return Optional.empty();
            }
            throw failed;
        }
    }

    @Override
    public JsonNode current(Change change) {
        return job(change).filter(job -> !hasEnded(job)).isPresent() ? change.after() : Json.object();
    }

    @Override
    public void write(Change change, JsonNode from, JsonNode to) {
        if (to.isEmpty()) {
            dashboard.send("POST", dashboard.route("api", "jobs", change.name(), "stop"), Json.object());
        } else {
            // The id is chosen here, so that a repeated request cannot run the job twice.
            ObjectNode request = Json.object()
                    .put("submission_id", change.name())
                    .put("entrypoint", change.target().path("entrypoint").asText());
            dashboard.send(
                    "POST",
                    dashboard.route("api", "jobs", ""),
                    request.setAll(((ObjectNode) to).deepCopy().<ObjectNode>without("submission_id")));
        }
    }

    @Override
    public Effect effect(Change change, JsonNode written, Supplier<Scenario> live) {
        JsonNode job = job(change).orElse(Json.object());
        String status = job.path("status").asText("unknown").toLowerCase(Locale.ROOT);
        if (written.isEmpty()) {
            return hasEnded(job)
                    ? Effect.done(status)
                    : Effect.pending("still " + status + "; Ray cannot stop a job that has no node yet");
        }
        String node = job.path("driver_node_id").asText("");
        if (!node.isEmpty() && !status.equals("pending")) {
            return new Effect(true, !status.equals("failed"), status, List.of(node));
        }
        return hasEnded(job) ? Effect.failed(status) : Effect.pending("still " + status);
    }
}
