package dev.berth.app.push;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.Objects;
import java.util.stream.Stream;

/** One thing that a push changes, as the journal keeps it: the changed fields alone. */
record ClusterChange(
        String title,

        @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = JsonTypeInfo.As.EXTERNAL_PROPERTY, property = "kind")
        @JsonSubTypes({
            @JsonSubTypes.Type(name = "WORKER_GROUP", value = ChangeTarget.WorkerGroup.class),
            @JsonSubTypes.Type(name = "SERVE", value = ChangeTarget.ServeDeployment.class),
            @JsonSubTypes.Type(name = "REQUEST", value = ChangeTarget.ResourceRequest.class),
            @JsonSubTypes.Type(name = "GROUP", value = ChangeTarget.PlacementGroup.class),
            @JsonSubTypes.Type(name = "SLICE", value = ChangeTarget.SliceReservation.class),
            @JsonSubTypes.Type(name = "JOB", value = ChangeTarget.Job.class)
        })
        ChangeTarget target,

        JsonNode before,
        JsonNode after,
        State state) {

    /** How far a change got. */
    enum State {
        PENDING("not applied"),
        SENT("sent, outcome unknown"),
        APPLIED("applied"),
        REFUSED("refused, not applied"),
        UNDONE("undone"),
        FORGOTTEN("forgotten");

        final String phrase;

        State(String phrase) {
            this.phrase = phrase;
        }

        boolean mayBeInEffect() {
            return this == SENT || this == APPLIED;
        }
    }

    ClusterChange {
        // Jackson leaves null what a damaged entry lacks.
        Stream.of(title, target, state).forEach(Objects::requireNonNull);
        if (!before.isObject() || !after.isObject()) {
            throw new IllegalArgumentException("The changed fields are missing.");
        }
    }

    ClusterChange(String title, ChangeTarget target, JsonNode before, JsonNode after) {
        this(title, target, before, after, State.PENDING);
    }

    ClusterChange withState(State other) {
        return new ClusterChange(title, target, before, after, other);
    }

    ClusterChange withBefore(JsonNode exact) {
        return new ClusterChange(title, target, exact, after, state);
    }

    ClusterChange reversed() {
        return new ClusterChange(title, target, after, before, state);
    }

    ClusterChange withTarget(ChangeTarget other) {
        return new ClusterChange(title, other, before, after, state);
    }

    /** A job's command and variables may hold secrets, and undo does not need them. */
    ClusterChange forJournal() {
        return target instanceof ChangeTarget.Job job
                ? withTarget(new ChangeTarget.Job(job.name(), null, job.started()))
                : this;
    }
}
