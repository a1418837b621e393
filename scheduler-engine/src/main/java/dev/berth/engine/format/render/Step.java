package dev.berth.engine.format.render;

import dev.berth.engine.format.tree.Value;
import dev.berth.engine.source.Lists;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One step down a document: to a key, or to an item, which is known by its name where it has one. */
record Step(@Nullable String key, int index, @Nullable String name) {
    static Step to(String key) {
        return new Step(key, -1, null);
    }

    static List<Step> keys(String... keys) {
        return Lists.map(List.of(keys), Step::to);
    }

    static Step into(Value parent, int index) {
        Value child = children(parent).get(index);
        return parent.isMapping() ? to(child.key()) : new Step(null, index, nameOf(child));
    }

    static List<Value> children(Value value) {
        return value.isMapping() ? value.entries() : value.isList() ? value.items() : List.of();
    }

    static @Nullable String nameOf(Value item) {
        String group = text(item, "groupName");
        return group != null ? group : text(item, "name");
    }

    /** The scalar at a path, in a document of any shape. */
    static @Nullable String text(Value from, String... keys) {
        return follow(from, keys(keys)).filter(Value::isScalar).map(Value::text).orElse(null);
    }

    static Optional<Value> follow(Value from, List<Step> path) {
        Optional<Value> at = Optional.of(from);
        for (Step step : path) {
            at = at.flatMap(step::from);
        }
        return at;
    }

    static List<Step> join(List<Step> first, List<Step> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    static List<Step> after(List<Step> path, int count) {
        return path.subList(count, path.size());
    }

    Optional<Value> from(Value parent) {
        if (key != null) {
            return Optional.ofNullable(parent.isMapping() ? parent.entry(key) : null);
        }
        List<Value> items = parent.isList() ? parent.items() : List.of();
        return name != null
                ? Lists.first(items, item -> Objects.equals(name, nameOf(item)))
                : items.stream().skip(index).findFirst();
    }

    /** As a JSON pointer names it. */
    String token() {
        return key != null ? key : String.valueOf(index);
    }
}
