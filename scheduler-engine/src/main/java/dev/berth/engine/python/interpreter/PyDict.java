package dev.berth.engine.python.interpreter;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A dict; also the variables of a scope, the attributes of an object, and the arguments of a call. */
public final class PyDict {
    /** A value, and the pair or argument that gave it its key. */
    public record Entry(TracedValue value, ValuePlace key) {}

    public final Map<Object, Entry> entries = new LinkedHashMap<>();
    /** Why it may hold other entries than these. */
    public @Nullable PyUnknown open;
    /** The braces or the arguments where a new entry would be written. */
    public @Nullable SyntaxNode written;
    /** The class whose attributes these are; empty for a dict. */
    public final String tag;

    final long born;

    PyDict(String tag, long born) {
        this.tag = tag;
        this.born = born;
    }

    /** One that the program cannot reach. */
    public PyDict() {
        this("", Long.MAX_VALUE);
    }

    public @Nullable TracedValue get(Object key) {
        Entry entry = entries.get(key);
        return entry == null ? null : entry.value;
    }

    /** Null for {@code None} too. */
    public @Nullable TracedValue given(String key) {
        TracedValue value = get(key);
        return value == null || value.isNone() ? null : value;
    }

    /** For a dict that is still being built. A change to one that the program has goes through {@link Run#set}. */
    public PyDict put(Object key, TracedValue value) {
        entries.put(key, new Entry(value, value.at()));
        return this;
    }

    public PyDict putAll(PyDict other) {
        entries.putAll(other.entries);
        open = other.open != null ? other.open : open;
        written = other.written != null ? other.written : written;
        return this;
    }

    /** A copy with these keys alone, and without those that are {@code None}. */
    public PyDict pick(Collection<String> keys) {
        PyDict picked = new PyDict().putAll(this);
        picked.entries
                .entrySet()
                .removeIf(entry -> !(entry.getKey() instanceof String key && keys.contains(key))
                        || entry.getValue().value.isNone());
        return picked;
    }
}
