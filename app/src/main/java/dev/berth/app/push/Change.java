package dev.berth.app.push;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * One thing that a push changes, as the journal keeps it: the changed fields alone.
 *
 * @param target what is changed, in the terms of its kind
 */
record Change(Kind kind, String title, ObjectNode target, JsonNode before, JsonNode after, State state) {
    /** In the order in which they are applied: Kubernetes first, so that the rest can launch by it. */
    enum Kind {
        WORKER_GROUP,
        SERVE,
        REQUEST,
        GROUP,
        SLICE,
        JOB
    }

    /** How far a change got. */
    enum State {
        PENDING("not applied"),
        SENT("sent, outcome unknown"),
        APPLIED("applied"),
        REFUSED("refused, not applied"),
        UNDONE("undone");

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
        Stream.of(kind, title, target, state).forEach(Objects::requireNonNull);
        if (!before.isObject() || !after.isObject()) {
            throw new IllegalArgumentException("The changed fields are missing.");
        }
    }

    Change(Kind kind, String title, ObjectNode target, JsonNode before, JsonNode after) {
        this(kind, title, target, before, after, State.PENDING);
    }

    Change in(State other) {
        return new Change(kind, title, target, before, after, other);
    }

    Change from(JsonNode exact) {
        return new Change(kind, title, target, exact, after, state);
    }

    Change noting(String key, JsonNode value) {
        return new Change(kind, title, target.deepCopy().set(key, value), before, after, state);
    }

    String name() {
        return target.path("name").asText();
    }

    /** A job's command may hold a secret, and undo does not need it. */
    Change forJournal() {
        return new Change(kind, title, target.deepCopy().without("entrypoint"), before, after, state);
    }
}
