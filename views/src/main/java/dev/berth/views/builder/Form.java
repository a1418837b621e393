package dev.berth.views.builder;

import static dev.berth.engine.source.Words.code;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.format.kind.Key;
import dev.berth.engine.format.kind.Kind;
import dev.berth.engine.format.kind.Kinds;
import dev.berth.engine.format.tree.Fields;
import dev.berth.engine.label.Clause;
import dev.berth.engine.source.Field;
import dev.berth.engine.source.InputException;
import dev.berth.engine.source.Location;
import dev.berth.engine.source.Quantity;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One workload as the rows of a form. Keys that the form has no field for pass through untouched. */
final class Form {
    /** A clause; its values stand between commas. */
    static final class ClauseRow {
        String key = "";
        boolean negated;
        String values = "";

        List<String> valueList() {
            return Arrays.stream(values.split(","))
                    .map(String::strip)
                    .filter(value -> !value.isEmpty())
                    .toList();
        }

        /** Empty until it has a key and a value. */
        Optional<Clause> clause() {
            return key.isBlank() || valueList().isEmpty()
                    ? Optional.empty()
                    : Optional.of(new Clause(key.strip(), Clause.write(negated, valueList()), null));
        }
    }

    /** An amount of a resource, as typed. */
    static final class ResourceRow {
        String name;
        String amount;

        ResourceRow(String name, String amount) {
            this.name = name;
            this.amount = amount;
        }
    }

    /** What one unit needs, or each of several equal bundles. */
    static final class Part {
        int copies = 1;
        final List<ResourceRow> resources = new ArrayList<>();
        final List<ClauseRow> clauses = new ArrayList<>();

        Map<String, Object> amounts() {
            Map<String, Object> amounts = new LinkedHashMap<>();
            resources.stream()
                    .filter(row -> !row.name.isBlank() && !row.amount.isBlank())
                    .forEach(row -> putOnce(amounts, row.name.strip(), number(row.amount)));
            return amounts;
        }
    }

    Kind<?> kind;
    /** Name, count, strategy and the like, by their keys. */
    final Map<String, String> scalars = new LinkedHashMap<>();

    final List<Part> parts = new ArrayList<>();
    final List<List<ClauseRow>> fallbacks = new ArrayList<>();
    Map<String, Object> base;

    Form(Kind<?> kind, Map<String, Object> base) {
        this.kind = kind;
        this.base = base;
    }

    static Map<String, Object> selector(List<ClauseRow> rows) {
        Map<String, Object> selector = new LinkedHashMap<>();
        rows.forEach(row -> row.clause().ifPresent(clause -> putOnce(selector, clause.key(), clause.text())));
        return selector;
    }

    private static void putOnce(Map<String, Object> mapping, String key, Object value) {
        if (mapping.put(key, value) != null) {
            throw new InputException(
                    Location.startOf(""),
                    code(key) + " is given twice, and Ray takes a key once. Put its values in one row.");
        }
    }

    static Object number(String typed) {
        String text = typed.strip();
        return text.matches("\\d{1,15}(\\.\\d{1,6})?") ? Quantity.plain(Double.parseDouble(text)) : text;
    }

    boolean has(Field field) {
        return kind.paths().containsKey(field);
    }

    /** The workload's value for a field; null if it has none. */
    @Nullable
    Object get(Field field) {
        Object at = has(field) ? base : null;
        for (String key : kind.paths().getOrDefault(field, List.of())) {
            at = at instanceof Map<?, ?> map ? map.get(key) : null;
        }
        return at;
    }

    /** A kind that can do without bundles has them only if its text gives some, or a selector for each unit. */
    boolean hasBundles() {
        return !has(Field.RESOURCES) || get(Field.BUNDLES) != null || get(Field.LABEL_SELECTOR) instanceof List;
    }

    boolean hasSelector() {
        return has(Field.LABEL_SELECTOR) || has(Field.BUNDLE_LABEL_SELECTOR);
    }

    boolean hasFallbacks() {
        return !hasBundles() && has(Field.FALLBACK_STRATEGY);
    }

    /** What autoscales has no count of its own. */
    List<Key> scalarKeys() {
        return kind.keys().stream()
                .filter(key -> !key.title().isEmpty()
                        && !(key.field() == Field.COUNT && base.containsKey("autoscaling_config")))
                .toList();
    }

    /** Becomes another kind, with the name, the first part's needs and what else carries over. */
    void become(String other) {
        kind = Kinds.named(other);
        base = new Fields()
                .put("name", scalars.getOrDefault("name", ""))
                .put("kind", other)
                .putAll(new TreeMap<>(kind.starter()))
                .map();
        Form fresh = FormMapping.read(kind, base);
        scalars.clear();
        scalars.putAll(fresh.scalars);
        Part first = parts.isEmpty() ? new Part() : get(Field.RESOURCES) == null ? parts.get(0) : fresh.parts.get(0);
        first.copies = 1;
        if (first.resources.stream().allMatch(row -> row.name.isBlank() || row.amount.isBlank())) {
            first.resources.add(new ResourceRow(Resources.CPU, "1"));
        }
        parts.clear();
        parts.add(first);
    }
}
