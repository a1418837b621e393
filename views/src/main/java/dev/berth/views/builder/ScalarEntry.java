package dev.berth.views.builder;

import static java.util.stream.Collectors.joining;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.format.kind.SchemaKey;
import dev.berth.engine.format.kind.SchemaValueShape;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.jspecify.annotations.Nullable;

/** A form entry for a key that fits one control: a text, a number, a flag or a comma-separated list. */
final class ScalarEntry extends FormEntry {
    final SchemaValueShape shape;
    final StringProperty text = new SimpleStringProperty("");

    ScalarEntry(SchemaKey key, @Nullable Object value) {
        super(key);
        shape = SchemaValueShape.of(key);
        show(value);
    }

    void show(@Nullable Object value) {
        text.set(
                value instanceof List<?> list
                        ? list.stream().map(String::valueOf).collect(joining(", "))
                        : Objects.toString(value, ""));
    }

    @Override
    Map<String, Object> values() {
        String typed = text.get().strip();
        return unlessEmpty(
                switch (shape) {
                    case FLAG -> typed.equalsIgnoreCase("true") ? true : null;
                    case NUMBER -> number(typed);
                    case NUMBERS ->
                        split(typed).size() == 1
                                ? number(split(typed).get(0))
                                : Lists.map(split(typed), FormEntry::number);
                    case WORDS ->
                        split(typed).stream()
                                .<@Nullable String>map(word -> word.equals("null") ? null : word)
                                .toList();
                    default -> typed;
                });
    }
}
