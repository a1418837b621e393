package dev.berth.engine.format.tree;

import dev.berth.engine.source.Change;
import dev.berth.engine.source.Location;
import dev.berth.engine.source.TextEdit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The place of a value that another language gave, and how to change it there. Such values go through the same readers. */
public interface Foreign {
    Location location();

    boolean covers(String file, int offset);

    List<TextEdit> edits(Value at, Change change);

    /** A scalar; one that is not {@code quoted} may be a null. */
    default Value scalar(@Nullable String key, String text, boolean quoted) {
        Value value = made(key, Value.Form.SCALAR, List.of());
        value.text = text;
        value.delimited = quoted;
        return value;
    }

    default Value mapping(@Nullable String key, List<Value> entries) {
        return made(key, Value.Form.MAPPING, entries);
    }

    default Value list(@Nullable String key, List<Value> items) {
        return made(key, Value.Form.LIST, items);
    }

    private Value made(@Nullable String key, Value.Form form, List<Value> children) {
        Value value = new Value(Documents.NO_TEXT, form, 0, 0);
        value.foreign = this;
        value.key = key;
        value.children = children;
        // A child from a YAML file stays where it is there.
        children.stream().filter(child -> child.foreign != null).forEach(child -> child.parent = value);
        return value;
    }
}
