package dev.berth.engine.python.value;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.python.syntax.PyValueLocation;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A Python value that cannot be known without running the program.
 *
 * @param reason a phrase that follows "depends on" in messages, such as "the result of `load`"
 * @param at where it became unknown
 * @param maybe candidates for what it could be. Every candidate that is a function or a mutable object of the program
 *     is kept, but only a few scalars
 * @param member whether it is an attribute of something unknown, such as an actor's method
 * @param library the Python package that produced it, if any
 * @param pieces for a string that is known in part, such as an f-string, its known and unknown pieces; otherwise empty
 */
public record PyUnknown(
        String reason,
        PyValueLocation at,
        List<TracedValue> maybe,
        boolean member,
        @Nullable String library,
        List<TracedValue> pieces)
        implements PyValue {
    private static final int MOST_SCALAR_GUESSES = 4;

    public PyUnknown(String reason, PyValueLocation at) {
        this(reason, at, List.of(), false, null);
    }

    private PyUnknown(
            String reason, PyValueLocation at, List<TracedValue> maybe, boolean member, @Nullable String library) {
        this(reason, at, maybe, member, library, List.of());
    }

    /** Returns a string that is unknown for this reason, and is made of these pieces. */
    public TracedValue madeOf(List<TracedValue> textPieces) {
        return new PyUnknown(reason, at, List.of(), false, library, List.copyOf(textPieces)).traced();
    }

    public TracedValue traced() {
        return new TracedValue(this, at);
    }

    /** Returns the result of a computation on this unknown value. It is unknown for the same reason, and has no candidate values. */
    public TracedValue spread() {
        return new PyUnknown(reason, at, List.of(), false, library).traced();
    }

    /** Returns an unknown attribute of this value. */
    public TracedValue asMember() {
        return new PyUnknown(reason, at, maybe, true, library).traced();
    }

    public PyUnknown madeBy(@Nullable String packageName) {
        return new PyUnknown(reason, at, maybe, member, packageName);
    }

    /** Returns an unknown value with this one's reason, and with {@code values} as the candidates for what it may be. */
    public TracedValue among(Collection<TracedValue> values) {
        Map<PyValue, TracedValue> distinct = new LinkedHashMap<>();
        Set<String> libraries = new HashSet<>();
        int scalars = 0;
        for (TracedValue value : values) {
            PyUnknown unknown = value.doubt();
            if (unknown != null) {
                libraries.add(requireNonNullElse(unknown.library, ""));
            }
            for (TracedValue each : value.value() instanceof PyUnknown inner ? inner.maybe : List.of(value)) {
                if (!each.isScalar() || (!distinct.containsKey(each.value()) && scalars++ < MOST_SCALAR_GUESSES)) {
                    distinct.putIfAbsent(each.value(), each);
                }
            }
        }
        String only = libraries.size() == 1 && !libraries.contains("")
                ? libraries.iterator().next()
                : null;
        return new PyUnknown(reason, at, List.copyOf(distinct.values()), false, libraries.isEmpty() ? library : only)
                .traced();
    }
}
