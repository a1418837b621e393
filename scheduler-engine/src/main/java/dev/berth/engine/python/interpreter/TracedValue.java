package dev.berth.engine.python.interpreter;

import static dev.berth.engine.wording.Words.code;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A value, with the place where it was written.
 *
 * @param raw a {@code Long}, {@code Double}, {@code Boolean}, {@code String}, {@link PyList}, {@link PyDict}, {@link PyUnknown} or {@link PyObject}, or {@link #NONE}
 */
public record TracedValue(Object raw, ValuePlace at) {
    public static final Object NONE = Constant.NONE;
    private static final int MOST_ALTERNATIVES = 4;

    private enum Constant {
        NONE
    }

    public static TracedValue none(ValuePlace at) {
        return new TracedValue(NONE, at);
    }

    /** The reason says what it comes from, such as "the result of `load`". */
    public static TracedValue unknown(String reason, ValuePlace at) {
        return new PyUnknown(reason, at).val();
    }

    public static TracedValue list(List<TracedValue> items, ValuePlace at) {
        return new TracedValue(new PyList(items, 0), at);
    }

    public boolean isNone() {
        return raw instanceof Constant;
    }

    public <T> @Nullable T as(Class<T> type) {
        return type.isInstance(raw) ? type.cast(raw) : null;
    }

    /** The program's own function behind this, if there is one. */
    public @Nullable PyFunction function() {
        return raw instanceof PyObject thing ? thing.function() : null;
    }

    /** This, unless something unknown has replaced it. */
    TracedValue or(@Nullable PyUnknown other) {
        return other == null ? this : anyOf(List.of(this, other.spread()), other);
    }

    /** Why this is not known; null if it is. Another library's attribute is not. */
    public @Nullable PyUnknown doubt() {
        return raw instanceof LibraryMember library ? new PyUnknown(code(library.name()), at) : as(PyUnknown.class);
    }

    /** Null if that is unknown. */
    public @Nullable Boolean truth() {
        if (raw instanceof PyList seq) {
            return seq.open != null ? null : !seq.items.isEmpty();
        }
        if (raw instanceof PyDict dict) {
            return !dict.entries.isEmpty() ? Boolean.TRUE : dict.open != null ? null : Boolean.FALSE;
        }
        return doubt() != null
                ? null
                : !(isNone()
                        || raw.equals(false)
                        || raw.equals("")
                        || (raw instanceof Number number && number.doubleValue() == 0));
    }

    /** Why {@link #truth} is unknown. */
    public PyUnknown whyUnsure() {
        PyUnknown open = raw instanceof PyList seq ? seq.open : raw instanceof PyDict dict ? dict.open : doubt();
        return open != null ? open : new PyUnknown("an expression that Berth does not evaluate", at);
    }

    /** One value for what may be any of several. */
    static TracedValue anyOf(List<TracedValue> values, PyUnknown why) {
        Map<Object, TracedValue> distinct = new LinkedHashMap<>();
        values.forEach(value -> distinct.putIfAbsent(value.raw, value));
        if (distinct.size() == 1) {
            return values.get(0);
        }
        List<TracedValue> maybe = distinct.values().stream()
                .flatMap(value -> value.raw instanceof PyUnknown open ? open.maybe().stream() : Stream.of(value))
                .limit(MOST_ALTERNATIVES)
                .toList();
        return why.among(maybe);
    }
}
