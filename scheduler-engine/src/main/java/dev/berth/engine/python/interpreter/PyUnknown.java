package dev.berth.engine.python.interpreter;

import java.util.List;

/**
 * What cannot be known without running the program, with where and why it became so.
 *
 * @param maybe values that it may have
 * @param member it is an attribute of something unknown, such as an actor's method
 */
public record PyUnknown(String reason, ValuePlace at, List<TracedValue> maybe, boolean member) {
    public PyUnknown(String reason, ValuePlace at) {
        this(reason, at, List.of(), false);
    }

    public TracedValue val() {
        return new TracedValue(this, at);
    }

    /** What is computed from this. */
    public TracedValue spread() {
        return new PyUnknown(reason, at).val();
    }

    /** What is computed from this, with values that it may have. */
    public TracedValue among(List<TracedValue> values) {
        return new PyUnknown(reason, at, values, false).val();
    }
}
