package dev.berth.engine.format.python.eval;

import java.util.List;

/**
 * What cannot be known without running the program, with where and why it became so.
 *
 * @param maybe values that it may have
 * @param member it is an attribute of something unknown, such as an actor's method
 */
public record Unknown(String reason, Place at, List<Val> maybe, boolean member) {
    public Unknown(String reason, Place at) {
        this(reason, at, List.of(), false);
    }

    public Val val() {
        return new Val(this, at);
    }

    /** What is computed from this. */
    public Val spread() {
        return new Unknown(reason, at).val();
    }

    /** What is computed from this, with values that it may have. */
    public Val among(List<Val> values) {
        return new Unknown(reason, at, values, false).val();
    }
}
