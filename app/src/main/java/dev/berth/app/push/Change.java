package dev.berth.app.push;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.Objects;
import java.util.stream.Stream;

/** One thing that a push changes, as the journal keeps it: the changed fields alone. */
record Change(
        String title,

        @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = JsonTypeInfo.As.EXTERNAL_PROPERTY, property = "kind")
        @JsonSubTypes({
            @JsonSubTypes.Type(name = "WORKER_GROUP", value = Target.WorkerGroup.class),
            @JsonSubTypes.Type(name = "SERVE", value = Target.Serve.class),
            @JsonSubTypes.Type(name = "REQUEST", value = Target.Request.class),
            @JsonSubTypes.Type(name = "GROUP", value = Target.Group.class),
            @JsonSubTypes.Type(name = "SLICE", value = Target.Slice.class),
            @JsonSubTypes.Type(name = "JOB", value = Target.Job.class)
        })
        Target target,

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

    Change {
        // Jackson leaves null what a damaged entry lacks.
        Stream.of(title, target, state).forEach(Objects::requireNonNull);
        if (!before.isObject() || !after.isObject()) {
            throw new IllegalArgumentException("The changed fields are missing.");
        }
    }

    Change(String title, Target target, JsonNode before, JsonNode after) {
        this(title, target, before, after, State.PENDING);
    }

    Change in(State other) {
        return new Change(title, target, before, after, other);
    }

    Change from(JsonNode exact) {
        return new Change(title, target, exact, after, state);
    }

    Change reversed() {
        return new Change(title, target, after, before, state);
    }

    Change on(Target other) {
        return new Change(title, other, before, after, state);
    }

    /** A job's command and variables may hold secrets, and undo does not need them. */
    Change forJournal() {
        return target instanceof Target.Job job ? on(new Target.Job(job.name(), null, job.started())) : this;
    }
}
