package dev.berth.views.builder;

import static java.util.Objects.requireNonNull;

import dev.berth.engine.format.kind.Key;
import dev.berth.engine.format.kind.KeyShape;
import dev.berth.engine.source.Field;
import dev.berth.engine.source.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A mapping, with an entry for each of its keys. An entry that is as it was read leaves its keys as they were typed. */
final class Section extends Entry {
    final List<Entry> entries = new ArrayList<>();

    /** What stands in place of the mapping, for a key that also takes a plain choice. */
    final Scalar word;

    private final Map<String, Object> typed;
    private final Map<Entry, Map<String, Object>> asRead = new HashMap<>();

    /** @param oneForAll whether a list of one selector stands for every bundle, as in Serve */
    Section(Key key, List<Key> keys, @Nullable Object value, boolean oneForAll) {
        super(key);
        typed = map(value);
        word = new Scalar(Key.of(key.name(), Key.TEXT).suggesting(key.choices()), value instanceof Map ? null : value);
        List<Key> left = new ArrayList<>(keys);
        // Those that take in their neighbours come first.
        List<Entry> made = new ArrayList<>();
        for (Set<KeyShape> shapes :
                List.of(EnumSet.of(KeyShape.RESOURCES, KeyShape.BUNDLES), EnumSet.allOf(KeyShape.class))) {
            for (Key each : keys) {
                if (left.contains(each) && shapes.contains(KeyShape.of(each))) {
                    made.add(entry(each, keys, oneForAll));
                    left.removeAll(made.get(made.size() - 1).keys());
                }
            }
        }
        made.sort(Comparator.<Entry, Boolean>comparing(entry -> !(entry instanceof Scalar))
                .thenComparing(entry -> keys.indexOf(entry.key)));
        for (Entry entry : made) {
            entry.shown = isBasic(entry) || entry.keys().stream().anyMatch(each -> typed.get(each.name()) != null);
            entries.add(entry);
            asRead.put(entry, entry.values());
        }
    }

    private Entry entry(Key each, List<Key> siblings, boolean oneForAll) {
        Object value = typed.get(each.name());
        return switch (KeyShape.of(each)) {
            case TEXT, NUMBER, FLAG, WORDS, NUMBERS -> new Scalar(each, value);
            case RESOURCES -> Pairs.ofResources(each, siblings, typed);
            case PAIRS -> new Pairs(each, false, value);
            case SELECTOR -> new Clauses(each, value);
            case BUNDLES ->
                new Bundles(
                        each,
                        Lists.first(siblings, other -> KeyShape.of(other) == KeyShape.SELECTORS)
                                .orElseThrow(),
                        typed,
                        oneForAll);
            case SELECTORS, SELECTOR_OR_SELECTORS -> new Bundles(each, each, typed, false);
            case MAPPING -> new Section(each, each.parts(), value, oneForAll);
            case MAPPINGS -> new Sections(each, value, oneForAll);
        };
    }

    /** Whether it is shown though it is empty. */
    boolean isBasic(Entry entry) {
        Field field = entry.key.field();
        return entry.key.required()
                || !entry.key.title().isEmpty()
                || field == Field.RESOURCES
                || field == Field.LABEL_SELECTOR
                || entry.key.name().equals("bundles");
    }

    /** Shows an entry, with a first row to fill in. */
    void add(Entry entry) {
        entry.shown = true;
        word.text.set("");
        if (entry instanceof Bundles bundles && bundles.parts.isEmpty()) {
            bundles.add();
        } else if (entry instanceof Sections list && list.items.isEmpty()) {
            list.add();
        } else if (entry instanceof Pairs pairs && pairs.rows.isEmpty()) {
            pairs.rows.add(new Pairs.Row("", ""));
        } else if (entry instanceof Clauses clauses && clauses.rows.isEmpty()) {
            clauses.rows.add(new Clauses.Row());
        } else if (entry instanceof Scalar flag && flag.shape == KeyShape.FLAG) {
            flag.show(true);
        }
    }

    Optional<Entry> find(String name) {
        return Lists.first(entries, entry -> Key.names(entry.keys()).contains(name));
    }

    /** The keys that were typed here and that no descriptor names. They stay. */
    List<String> others() {
        return Lists.filter(
                typed.keySet(), name -> !name.equals("kind") && find(name).isEmpty());
    }

    Map<String, Object> mapping() {
        Map<String, Object> mapping = new LinkedHashMap<>(typed);
        for (Entry entry : entries) {
            Map<String, Object> values = entry.shown ? entry.values() : Map.of();
            Map<String, Object> read = requireNonNull(asRead.get(entry));
            for (String name : Key.names(entry.keys())) {
                boolean removed = !entry.shown && typed.get(name) != null;
                if (removed || !Objects.equals(values.get(name), read.get(name))) {
                    mapping.compute(name, (same, old) -> values.get(name));
                }
            }
        }
        return mapping;
    }

    @Override
    Stream<Entry> all() {
        return Stream.concat(Stream.of(this), entries.stream().flatMap(Entry::all));
    }

    @Override
    Map<String, Object> values() {
        Map<String, Object> mapping = mapping();
        return mapping.isEmpty() ? word.values() : unlessEmpty(mapping);
    }
}
