package dev.berth.engine.format.python.eval;

import static dev.berth.engine.source.Words.code;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A value, with the place where it was written.
 *
 * @param raw a {@code Long}, {@code Double}, {@code Boolean}, {@code String}, {@link Seq}, {@link Dict}, {@link Unknown} or {@link Thing}, or {@link #NONE}
 */
public record Val(Object raw, Place at) {
    public static final Object NONE = Constant.NONE;
    private static final int MOST_ALTERNATIVES = 4;

    private enum Constant {
        NONE
    }

    public static Val none(Place at) {
        return new Val(NONE, at);
    }

    /** The reason says what it comes from, such as "the result of `load`". */
    public static Val unknown(String reason, Place at) {
        return new Unknown(reason, at).val();
    }

    public static Val list(List<Val> items, Place at) {
        return new Val(new Seq(items, 0), at);
    }

    public boolean isNone() {
        return raw instanceof Constant;
    }

    public <T> @Nullable T as(Class<T> type) {
        return type.isInstance(raw) ? type.cast(raw) : null;
    }

    /** The program's own function behind this, if there is one. */
    public @Nullable Func function() {
        return raw instanceof Thing thing ? thing.function() : null;
    }

    /** This, unless something unknown has replaced it. */
    Val or(@Nullable Unknown other) {
        return other == null ? this : anyOf(List.of(this, other.spread()), other);
    }

    /** Why this is not known; null if it is. Another library's attribute is not. */
    public @Nullable Unknown doubt() {
        return raw instanceof Library library ? new Unknown(code(library.name()), at) : as(Unknown.class);
    }

    /** Null if that is unknown. */
    public @Nullable Boolean truth() {
        if (raw instanceof Seq seq) {
            return seq.open != null ? null : !seq.items.isEmpty();
        }
        if (raw instanceof Dict dict) {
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
    public Unknown whyUnsure() {
        Unknown open = raw instanceof Seq seq ? seq.open : raw instanceof Dict dict ? dict.open : doubt();
        return open != null ? open : new Unknown("an expression that Berth does not evaluate", at);
    }

    /** One value for what may be any of several. */
    static Val anyOf(List<Val> values, Unknown why) {
        Map<Object, Val> distinct = new LinkedHashMap<>();
        values.forEach(value -> distinct.putIfAbsent(value.raw, value));
        if (distinct.size() == 1) {
            return values.get(0);
        }
        List<Val> maybe = distinct.values().stream()
                .flatMap(value -> value.raw instanceof Unknown open ? open.maybe().stream() : Stream.of(value))
                .limit(MOST_ALTERNATIVES)
                .toList();
        return why.among(maybe);
    }
}
