package dev.berth.views.builder;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.format.kind.Key;
import dev.berth.engine.format.kind.Kind;
import dev.berth.engine.format.kind.Kinds;
import dev.berth.engine.format.tree.Fields;
import dev.berth.engine.label.Clause;
import dev.berth.engine.source.Field;
import dev.berth.views.builder.Form.ClauseRow;
import dev.berth.views.builder.Form.Part;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Between a form and the keys of its kind. A value goes back under the key that it came from. */
final class FormMapping {
    private static final Map<String, Field> OWN_OPTIONS = new TreeMap<>(
            Map.of(Resources.CPU, Field.NUM_CPUS, Resources.GPU, Field.NUM_GPUS, Resources.MEMORY, Field.MEMORY));

    private FormMapping() {}

    static Form read(Kind<?> kind, Map<String, Object> workload) {
        Form form = new Form(kind, workload);
        Key.names(form.scalarKeys()).stream()
                .filter(key -> workload.get(key) != null)
                .forEach(key -> form.scalars.put(key, String.valueOf(workload.get(key))));
        if (form.hasBundles()) {
            readBundles(form);
            return form;
        }
        Fields amounts = new Fields();
        OWN_OPTIONS.forEach((name, field) -> amounts.put(name, form.get(field)));
        form.parts.add(part(amounts.putAll(map(form.get(Field.RESOURCES))).map(), form.get(Field.LABEL_SELECTOR)));
        list(form.get(Field.FALLBACK_STRATEGY))
                .forEach(fallback -> form.fallbacks.add(rows(map(fallback).get("label_selector"))));
        return form;
    }

    /** A kind without bundles lists its units by their selectors. */
    private static Field selectorsField(Form form) {
        return form.has(Field.BUNDLES) ? Field.BUNDLE_LABEL_SELECTOR : Field.LABEL_SELECTOR;
    }

    private static void readBundles(Form form) {
        List<Object> selectors = list(form.get(selectorsField(form)));
        List<Object> bundles = form.has(Field.BUNDLES)
                ? list(form.get(Field.BUNDLES))
                : Collections.nCopies(selectors.size(), map(form.get(Field.RESOURCES)));
        List<Object> last = List.of();
        for (int at = 0; at < bundles.size(); at++) {
            List<Object> bundle = List.of(
                    bundles.get(at), selectors.isEmpty() ? Map.of() : map(selectors.get(at % selectors.size())));
            if (bundle.equals(last)) {
                form.parts.get(form.parts.size() - 1).copies++;
            } else {
                form.parts.add(part(map(bundle.get(0)), bundle.get(1)));
            }
            last = bundle;
        }
    }

    static Map<String, Object> write(Form form) {
        Map<String, Object> workload = new LinkedHashMap<>(form.base);
        for (Key key : form.scalarKeys()) {
            String typed = form.scalars.getOrDefault(key.name(), "").strip();
            set(
                    workload,
                    List.of(key.name()),
                    typed.isEmpty() ? null : key.field() == Field.COUNT ? Form.number(typed) : typed);
        }
        BiConsumer<Field, @Nullable Object> put =
                (field, value) -> set(workload, form.kind.paths().getOrDefault(field, List.of()), value);
        if (form.hasBundles()) {
            writeBundles(form, put);
        } else {
            writeUnit(form, put);
        }
        form.kind.complete(form.base, workload);
        return workload;
    }

    private static void writeUnit(Form form, BiConsumer<Field, @Nullable Object> put) {
        Map<String, Object> amounts = form.parts.get(0).amounts();
        // Only tasks and actors take CPU and GPU among their `resources`.
        boolean usesOwn = !form.has(Field.SCHEDULING_STRATEGY)
                || (form.get(Field.RESOURCES) == null
                        && OWN_OPTIONS.values().stream().anyMatch(field -> form.get(field) != null));
        OWN_OPTIONS.forEach((name, field) -> {
            if (form.has(field) && (usesOwn || form.get(field) != null)) {
                put.accept(field, amounts.remove(name));
            }
        });
        put.accept(Field.RESOURCES, amounts);
        put.accept(Field.LABEL_SELECTOR, Form.selector(form.parts.get(0).clauses));
        put.accept(
                Field.FALLBACK_STRATEGY,
                form.fallbacks.stream()
                        .map(rows -> Map.of("label_selector", Form.selector(rows)))
                        .toList());
    }

    private static void writeBundles(Form form, BiConsumer<Field, @Nullable Object> put) {
        List<Part> each = form.parts.stream()
                .flatMap(part -> Collections.nCopies(part.copies, part).stream())
                .toList();
        List<Map<String, Object>> selectors =
                each.stream().map(part -> Form.selector(part.clauses)).toList();
        put.accept(Field.BUNDLES, each.stream().map(Part::amounts).toList());
        if (!form.has(Field.BUNDLES)) {
            put.accept(Field.RESOURCES, each.isEmpty() ? null : each.get(0).amounts());
            put.accept(Field.COUNT, each.size());
        }
        boolean oneForAll =
                form.kind.equals(Kinds.SERVE) && selectors.stream().distinct().count() == 1;
        put.accept(
                selectorsField(form),
                selectors.stream().allMatch(Map::isEmpty) ? null : oneForAll ? selectors.subList(0, 1) : selectors);
    }

    /** What is empty is left out, unless it was typed so: an empty {@code resources} means something. */
    private static void set(Map<String, Object> owner, List<String> path, @Nullable Object given) {
        if (path.isEmpty()) {
            return;
        }
        String key = path.get(0);
        Map<String, Object> inner = map(owner.get(key));
        set(inner, path.subList(1, path.size()), given);
        Object value = path.size() == 1 ? given : inner;
        if (value == null || (!value.equals(owner.get(key)) && (value.equals(Map.of()) || value.equals(List.of())))) {
            owner.remove(key);
        } else {
            owner.put(key, value);
        }
    }

    private static Part part(Map<String, Object> amounts, @Nullable Object selector) {
        Part part = new Part();
        amounts.forEach((name, amount) -> part.resources.add(new Form.ResourceRow(name, String.valueOf(amount))));
        part.clauses.addAll(rows(selector));
        return part;
    }

    private static List<ClauseRow> rows(@Nullable Object selector) {
        List<ClauseRow> rows = new ArrayList<>();
        map(selector).forEach((key, text) -> {
            Clause clause = new Clause(key, String.valueOf(text), null);
            ClauseRow row = new ClauseRow();
            row.key = key;
            row.negated = clause.negated();
            row.values = String.join(",", clause.values());
            rows.add(row);
        });
        return rows;
    }

    static Map<String, Object> map(@Nullable Object value) {
        Map<String, Object> copy = new LinkedHashMap<>();
        if (value instanceof Map<?, ?> map) {
            map.forEach((key, each) -> copy.put(key.toString(), each));
        }
        return copy;
    }

    private static List<Object> list(@Nullable Object value) {
        return value instanceof List<?> list ? new ArrayList<>(list) : List.of();
    }
}
