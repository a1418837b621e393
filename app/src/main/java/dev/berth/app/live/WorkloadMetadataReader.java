package dev.berth.app.live;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.engine.workload.LiveWorkloadMetadata;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Whose work a row of Ray's lists is, and how old. */
final class WorkloadMetadataReader {
    /** The actor that runs a submitted job's entrypoint is named after the submission. */
    static final String SUPERVISOR_PREFIX = "_ray_internal_job_actor_";

    /** Ray gives metadata no meaning; these are the keys under which people put a name, the likeliest first. */
    private static final List<String> SUBMITTER_KEYS =
            List.of("submitter", "submitted_by", "user", "username", "owner", "author", "email");

    /** A name or an email address. It has no `:` or `=`, so it is not a login with its password. */
    private static final Pattern SUBMITTER_NAME = Pattern.compile("(?U)[\\w .@+'-]{1,64}");

    private final Map<String, LiveWorkloadMetadata> byJobId = new HashMap<>();
    private final Map<String, LiveWorkloadMetadata> bySubmission = new HashMap<>();
    private final Map<String, JsonNode> creationTasksByActorId = new HashMap<>();

    /** @param creationTasksByActorId the tasks that create actors, which alone have an actor's times */
    WorkloadMetadataReader(JsonNode jobs, List<JsonNode> creations) {
        for (JsonNode job : jobs) {
            String submission = job.path("submission_id").textValue();
            String id = job.path("job_id").asText("");
            String outline = EntrypointRedactor.outline(job.path("entrypoint").asText(""));
            LiveWorkloadMetadata owner = new LiveWorkloadMetadata(
                    null,
                    submission != null ? submission : "driver-" + id,
                    submitter(job.path("metadata")),
                    outline.isEmpty() ? null : outline,
                    null,
                    null);
            if (!id.isEmpty()) {
                byJobId.put(id, owner);
            }
            if (submission != null) {
                bySubmission.put(submission, owner);
            }
        }
        creations.stream()
                .sorted(Comparator.comparingInt(
                        task -> task.path("attempt_number").asInt()))
                .forEach(task -> this.creationTasksByActorId.put(task.path("actor_id").asText(), task));
    }

    private static @Nullable String submitter(JsonNode metadata) {
        return SUBMITTER_KEYS.stream()
                .flatMap(key ->
                        metadata.propertyStream().filter(entry -> entry.getKey().equalsIgnoreCase(key)))
                .map(entry -> entry.getValue().asText())
                .filter(SUBMITTER_NAME.asMatchPredicate())
                .findFirst()
                .orElse(null);
    }

    LiveWorkloadMetadata ownerOf(JsonNode row) {
        String name = row.path("name").asText("");
        if (name.startsWith(SUPERVISOR_PREFIX)) {
            String submission = name.substring(SUPERVISOR_PREFIX.length());
            return bySubmission.getOrDefault(
                    submission, new LiveWorkloadMetadata(null, submission, null, null, null, null));
        }
        return byJobId.getOrDefault(
                row.path(row.has("creator_job_id") ? "creator_job_id" : "job_id")
                        .asText(),
                LiveWorkloadMetadata.NONE);
    }

    LiveWorkloadMetadata ofPlacementGroup(JsonNode row, @Nullable String id) {
        long received = row.at("/stats/creation_request_received_ns").asLong() / 1_000_000;
        long latency = row.at("/stats/end_to_end_creation_latency_us").asLong() / 1_000;
        // Ray does not say when a group that is placed again lost its node.
        return ownerOf(row)
                .of(
                        id,
                        Json.has(row, "state", "CREATED") && received > 0 ? time(received + latency) : null,
                        Json.has(row, "state", "PENDING") ? time(received) : null);
    }

    /** Of tasks or actors that are alike. */
    LiveWorkloadMetadata ofTasksOrActors(List<JsonNode> rows, String id) {
        LongStream.Builder started = LongStream.builder();
        LongStream.Builder submitted = LongStream.builder();
        for (JsonNode row : rows) {
            JsonNode task = row.has("task_id")
                    ? row
                    : creationTasksByActorId.getOrDefault(row.path("actor_id").asText(), Json.object());
            if (!row.path("node_id").asText("").isEmpty()) {
                started.add(task.path("start_time_ms").asLong());
            } else if (!Json.has(row, "state", "RESTARTING")
                    && task.path("attempt_number").asInt() == 0) {
                submitted.add(task.path("creation_time_ms").asLong());
            }
        }
        return ownerOf(rows.get(0)).of(id, earliest(started.build()), earliest(submitted.build()));
    }

    static @Nullable Instant earliest(LongStream millis) {
        return time(millis.filter(each -> each > 0).min().orElse(0));
    }

    private static @Nullable Instant time(long millis) {
        return millis > 0 ? Instant.ofEpochSecond(millis / 1000) : null;
    }
}
