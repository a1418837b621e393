package dev.berth.engine.label;

import dev.berth.engine.origin.Origin;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One key and value of a label selector, such as {@code zone=in(a,b)}. Mirrors {@code LabelConstraint} in Ray's
 * {@code src/ray/common/scheduling/label_selector.h}. Equality compares the key and the text, and ignores where the
 * clause was written.
 */
public final class Clause {
    private final String key;
    private final String text;
    private final boolean negated;
    private final List<String> values;
    private final @Nullable Origin origin;

    /**
     * Parses {@code text} as Ray's C++ core does. That is cruder than the validation in Python: whitespace is not
     * trimmed.
     */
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

    /**
     * Returns the selector value that matches these label values, or excludes them if {@code negated}, such as
     * {@code !in(a,b)}.
     */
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

    /**
     * Returns whether a node with these labels satisfies the clause. A node that lacks the key satisfies a negated
     * clause.
     */
    public boolean matches(Map<String, String> labels) {
        String value = labels.get(key);
        return (value != null && values.contains(value)) != negated();
    }

    public boolean isMisread() {
        return !intended().equals(text);
    }

    /**
     * Returns the text that the author meant. It differs from the written text for {@code in(a, b)} and {@code (a,b)},
     * which Ray accepts but misreads.
     */
    public String intended() {
        if (!text.endsWith(")")) {
            return text;
        }
        String compact = text.replace(" ", "");
        if (compact.startsWith("(")) {
            return "in" + compact;
        }
        return compact.startsWith("!(") ? "!in" + compact.substring(1) : compact;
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
