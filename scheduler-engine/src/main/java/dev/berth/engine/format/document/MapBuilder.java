package dev.berth.engine.format.document;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.input.Quantity;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds an ordered map for writing as JSON or YAML, omitting null values. */
public final class MapBuilder {
    private final Map<String, Object> map = new LinkedHashMap<>();

    public MapBuilder put(String key, @Nullable Object value) {
        if (value != null) {
            map.put(key, plain(value));
        }
        return this;
    }

    public MapBuilder putIf(boolean wanted, String key, @Nullable Object value) {
        return wanted ? put(key, value) : this;
    }

    /** Adds a map or a collection, unless it is empty. */
    public MapBuilder putIfNotEmpty(String key, Object collection) {
        return putIf(
                !(collection instanceof Map<?, ?> entries ? entries.isEmpty() : ((Collection<?>) collection).isEmpty()),
                key,
                collection);
    }

    /** Adds a list with one mapping for each item. */
    public <T> MapBuilder putEach(String key, Iterable<T> items, Function<T, MapBuilder> mapper) {
        return put(key, Lists.map(items, item -> mapper.apply(item).map));
    }

    public MapBuilder putAll(Map<String, ?> others) {
        others.forEach(this::put);
        return this;
    }

    public Map<String, Object> map() {
        return map;
    }

    private static Object plain(Object value) {
        if (value instanceof Double amount) {
            return Quantity.plain(amount);
        }
        return value instanceof MapBuilder inner ? inner.map : value;
    }
}
