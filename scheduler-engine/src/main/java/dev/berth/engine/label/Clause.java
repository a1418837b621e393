package dev.berth.engine.label;

import dev.berth.engine.origin.Origin;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One key of a selector. Two clauses are equal when their key and text are, wherever they were typed. */
public final class Clause {
    private final String key;
    private final String text;
    private final boolean negated;
    private final List<String> values;
    private final @Nullable Origin origin;

    /** Reads {@code text} as Ray's core does, which is cruder than the check in Python: nothing is trimmed. */
    public Clause(String key, String text, @Nullable Origin origin) {
        this.key = key;
        this.text = text;
        this.origin = origin;
        negated = text.startsWith("!");
        String body = negated ? text.substring(1) : text;
        values = body.startsWith("in(") && body.endsWith(")")
                ? List.of(body.substring(3, body.length() - 1).split(",", -1))
                : List.of(body);
    }

    /** The text that selects, or excludes, these values. */
    public static String write(boolean negated, Collection<String> values) {
        String list = String.join(",", values);
        return (negated ? "!" : "") + (values.size() > 1 ? "in(" + list + ")" : list);
    }

    public String key() {
        return key;
    }

    public String text() {
        return text;
    }

    public boolean negated() {
        return negated;
    }

    public List<String> values() {
        return values;
    }

    public @Nullable Origin origin() {
        return origin;
    }

    /** A node without the key passes a negated clause. */
    public boolean matches(Map<String, String> labels) {
        String value = labels.get(key);
        return (value != null && values.contains(value)) != negated();
    }

    public boolean isMisread() {
        return !intended().equals(text);
    }

    /** What the author meant: differs from the text for {@code in(a, b)} and {@code (a,b)}, which Ray misreads. */
    public String intended() {
        if (!text.endsWith(")")) {
            return text;
        }
        String tight = text.replace(" ", "");
        return tight.startsWith("(") ? "in" + tight : tight.startsWith("!(") ? "!in" + tight.substring(1) : tight;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Clause clause && key.equals(clause.key) && text.equals(clause.text);
    }

    @Override
    public int hashCode() {
        return 31 * key.hashCode() + text.hashCode();
    }

    @Override
    public String toString() {
        return key + "=" + text;
    }
}
