package dev.berth.engine.format.render;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.format.document.DocumentValue;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One step of a path through a document: a mapping key or a list item. An item is identified by its name if it has one,
 * and otherwise by its index.
 */
record PathStep(@Nullable String key, int index, @Nullable String name) {
    static PathStep to(String key) {
        return new PathStep(key, -1, null);
    }

    static List<PathStep> keys(String... keys) {
        return Lists.map(List.of(keys), PathStep::to);
    }

    static PathStep into(DocumentValue parent, int index) {
        DocumentValue child = children(parent).get(index);
        return parent.isMapping() ? to(child.key()) : new PathStep(null, index, nameOf(child));
    }

    static List<DocumentValue> children(DocumentValue value) {
        if (value.isMapping()) {
            return value.entries();
        }
        return value.isList() ? value.items() : List.of();
    }

    static @Nullable String nameOf(DocumentValue item) {
        String group = text(item, "groupName");
        return group != null ? group : text(item, "name");
    }

    /**
     * Returns the text of the scalar at a path of keys, or null if there is none. It never throws for a document of the
     * wrong shape.
     */
    static @Nullable String text(DocumentValue from, String... keys) {
        return follow(from, keys(keys))
                .filter(DocumentValue::isScalar)
                .map(DocumentValue::text)
                .orElse(null);
    }

    static Optional<DocumentValue> follow(DocumentValue from, List<PathStep> path) {
        Optional<DocumentValue> current = Optional.of(from);
        for (PathStep step : path) {
            current = current.flatMap(step::from);
        }
        return current;
    }

    static List<PathStep> join(List<PathStep> first, List<PathStep> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    static List<PathStep> after(List<PathStep> path, int count) {
        return path.subList(count, path.size());
    }

    Optional<DocumentValue> from(DocumentValue parent) {
        if (key != null) {
            return Optional.ofNullable(parent.isMapping() ? parent.entry(key) : null);
        }
        List<DocumentValue> items = parent.isList() ? parent.items() : List.of();
        return name != null
                ? Lists.first(items, item -> Objects.equals(name, nameOf(item)))
                : items.stream().skip(index).findFirst();
    }

    /** Returns this step as a segment of a JSON pointer: the key, or the item's index. */
    String token() {
        return key != null ? key : String.valueOf(index);
    }
}
