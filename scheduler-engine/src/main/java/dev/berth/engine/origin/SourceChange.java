package dev.berth.engine.origin;

import java.util.List;
import java.util.Map;

/** A change to what a file says, in no format's terms. Values are strings, numbers, booleans, lists and maps. */
public sealed interface SourceChange {
    Origin at();

    /** Gives a value another. */
    record Replace(Origin at, Object value) implements SourceChange {}

    /** Gives an entry another key. */
    record Rename(Origin at, String key) implements SourceChange {}

    /** Takes an entry or an item out. */
    record Remove(Origin at) implements SourceChange {}

    /** Sets a field of this owner alone. */
    record Put(Origin at, Field field, Object value) implements SourceChange {}

    /** Adds entries to a field of this owner alone, such as labels to a node type's. */
    record Extend(Origin at, Field field, Map<String, ?> entries) implements SourceChange {}

    /** Adds clauses to each bundle's selector, which is {@code present} now. */
    record Select(Origin at, List<Map<String, String>> present, List<Map<String, String>> added)
            implements SourceChange {}

    /** Lists a group's bundles in another order, each with its selector. */
    record Reorder(Origin at, List<Integer> order) implements SourceChange {}

    /** Writes other arguments in the place of some fields. */
    record Rewrite(Origin at, List<Field> dropped, Map<String, Object> arguments) implements SourceChange {}
}
