package dev.berth.engine.python;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.kind.ServeKind;
import dev.berth.engine.python.interpreter.Interpreter;
import dev.berth.engine.python.interpreter.PyDict;
import dev.berth.engine.python.interpreter.PyList;
import dev.berth.engine.python.interpreter.PyObject;
import dev.berth.engine.python.interpreter.PyUnknown;
import dev.berth.engine.python.interpreter.SyntaxNode;
import dev.berth.engine.python.interpreter.TracedValue;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns a program's values into those that the readers take, with a guess for each part that is unknown. */
final class ArgumentConverter {
    private static final int DEEPEST = 8;
    /** Where an amount cannot be left out. */
    private static final Set<String> AMOUNTS =
            Set.of("bundles", ServeKind.BUNDLES, "resources_per_worker", "resources_per_bundle");

    /** Each argument that is not wholly known, and why. */
    final Map<String, PyUnknown> unknown = new LinkedHashMap<>();

    private final boolean guesses;
    private final Collection<SyntaxNode> modules;

    /** Without {@code guesses}, what is unknown is left out even where it has a likely value. */
    ArgumentConverter(boolean guesses, Collection<SyntaxNode> modules) {
        this.modules = modules;
        this.guesses = guesses;
    }

    /** What is equal for equal values. */
    static Object shape(Interpreter run, TracedValue value, int depth) {
        run.work(1, value.at());
        if (depth < DEEPEST && value.raw() instanceof PyDict dict) {
            Map<Object, Object> shapes = new HashMap<>();
            dict.entries.forEach((key, entry) -> shapes.put(key, shape(run, entry.value(), depth + 1)));
            return List.of(shapes, dict.open == null);
        }
        return depth < DEEPEST && value.raw() instanceof PyList seq
                ? seq.items.stream().map(item -> shape(run, item, depth + 1)).toList()
                : value.raw() instanceof PyUnknown open ? open.at().location() : value.raw();
    }

    /** A copy that later changes by the program leave alone. */
    static TracedValue frozen(Interpreter run, TracedValue value, int depth) {
        run.work(1, value.at());
        if (depth < DEEPEST && value.raw() instanceof PyDict dict) {
            PyDict copy = new PyDict().putAll(dict);
            copy.entries.replaceAll(
                    (key, entry) -> new PyDict.Entry(frozen(run, entry.value(), depth + 1), entry.key()));
            return new TracedValue(copy, value.at());
        }
        return depth < DEEPEST && value.raw() instanceof PyList seq
                ? run.list(Lists.map(seq.items, item -> frozen(run, item, depth + 1)), seq.open, value.at())
                : value;
    }

    List<DocumentValue> entries(PyDict arguments) {
        List<DocumentValue> entries = new ArrayList<>();
        arguments.entries.forEach((key, entry) -> Optional.ofNullable(value(key.toString(), key.toString(), entry, 0))
                .ifPresent(entries::add));
        if (arguments.open != null && unknown.isEmpty()) {
            unknown.put("arguments", arguments.open);
        }
        return entries;
    }

    private @Nullable DocumentValue value(String field, @Nullable String key, PyDict.Entry entry, int depth) {
        TracedValue value = entry.value();
        PythonValueEditor text = new PythonValueEditor(entry, null, modules);
        boolean plain = depth < DEEPEST && !(value.raw() instanceof PyObject) && !(value.raw() instanceof PyUnknown);
        if (!plain) {
            PyUnknown why = value.whyUnsure();
            unknown.putIfAbsent(field, why);
            TracedValue likely = why.maybe().stream()
                    .filter(each -> guesses && !each.isNone() && each.doubt() == null)
                    .findFirst()
                    .orElse(null);
            return likely != null
                    ? value(
                            field,
                            key,
                            new PyDict.Entry(
                                    new TracedValue(likely.raw(), value.at().fixed()),
                                    entry.key().fixed()),
                            depth + 1)
                    : AMOUNTS.contains(field) ? least(key, depth, text) : null;
        }
        if (value.raw() instanceof PyDict dict) {
            List<DocumentValue> entries = new ArrayList<>();
            dict.entries.forEach((name, inner) -> Optional.ofNullable(value(field, name.toString(), inner, depth + 1))
                    .ifPresent(entries::add));
            Optional.ofNullable(dict.open).ifPresent(why -> unknown.putIfAbsent(field, why));
            return entries.isEmpty() && dict.open != null && AMOUNTS.contains(field)
                    ? least(key, depth, text)
                    : text.mapping(key, entries);
        }
        if (value.raw() instanceof PyList seq) {
            Optional.ofNullable(seq.open).ifPresent(why -> unknown.putIfAbsent(field, why));
            List<DocumentValue> items = seq.items.stream()
                    .map(item -> value(field, null, new PyDict.Entry(item, item.at()), depth + 1))
                    .filter(Objects::nonNull)
                    .toList();
            return items.isEmpty() && seq.open != null
                    ? value(field, key, new PyDict.Entry(seq.open.spread(), entry.key()), depth)
                    : text.list(key, items);
        }
        return text.scalar(
                key,
                value.isNone()
                        ? "null"
                        : value.raw() instanceof Double real
                                ? BigDecimal.valueOf(real).toPlainString()
                                : value.raw().toString(),
                value.raw() instanceof String);
    }

    /** A list of one bundle, a bundle of one CPU, or an amount of 1. */
    private static @Nullable DocumentValue least(@Nullable String key, int depth, PythonValueEditor text) {
        DocumentValue bundle = text.mapping(null, List.of(text.scalar(Resources.CPU, "1", false)));
        return key == null
                ? bundle
                : depth > 0
                        ? text.scalar(key, "1", false)
                        : key.endsWith("bundles") ? text.list(key, List.of(bundle)) : null;
    }
}
