package dev.berth.engine.format.document;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.input.Quantity;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A mapping under construction that leaves out what is absent. */
public final class MapBuilder {
    private final Map<String, Object> map = new LinkedHashMap<>();

    public MapBuilder put(String key, @Nullable Object value) {
        if (value != null) {
            map.put(
                    key,
                    value instanceof Double amount
                            ? Quantity.plain(amount)
                            : value instanceof MapBuilder inner ? inner.map : value);
        }
        return this;
    }

    public MapBuilder putIf(boolean wanted, String key, @Nullable Object value) {
        return wanted ? put(key, value) : this;
    }

    /** Leaves out an empty mapping or list too. */
    public MapBuilder putSome(String key, Object collection) {
        return putIf(
                !(collection instanceof Map<?, ?> entries ? entries.isEmpty() : ((Collection<?>) collection).isEmpty()),
                key,
                collection);
    }

    /** A list with one mapping for each item. */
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
}
