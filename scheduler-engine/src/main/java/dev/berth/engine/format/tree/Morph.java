package dev.berth.engine.format.tree;

import static java.util.Objects.requireNonNull;

import dev.berth.engine.source.Quantity;
import dev.berth.engine.source.SourceText;
import dev.berth.engine.source.TextEdit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns a document into another by the smallest edits that it can find, so that comments and layout outside the change stay. */
public final class Morph {
    private static final int MOST_EDITS = 5000;

    private Morph() {}

    /** A value as maps, lists, strings, numbers, booleans and nulls. */
    public static @Nullable Object plain(Value value) {
        if (value.isMapping()) {
            Map<String, @Nullable Object> map = new LinkedHashMap<>();
            value.entries().forEach(entry -> map.put(entry.key(), plain(entry)));
            return map;
        }
        if (value.isList()) {
            List<@Nullable Object> list = new ArrayList<>();
            value.items().forEach(item -> list.add(plain(item)));
            return list;
        }
        if (value.isNull()) {
            return null;
        }
        String text = value.text();
        if (!value.delimited && text.matches("true|false")) {
            return Boolean.valueOf(text);
        }
        return !value.delimited && text.matches("-?(0|[1-9]\\d{0,14})(\\.\\d*[1-9])?")
                ? Quantity.plain(Double.parseDouble(text))
                : text;
    }

    /**
     * The text in which the value that {@code locate} finds is {@code wanted}.
     *
     * @throws InputException where aliases or merge keys tie the value to others
     */
    public static SourceText into(SourceText source, Function<SourceText, Value> locate, Object wanted) {
        SourceText text = source;
        Set<String> seen = new HashSet<>();
        for (int step = 0;
                step < MOST_EDITS
                        && seen.add(text.text().length() + "/" + text.text().hashCode());
                step++) {
            List<TextEdit> edits = nextEdits(locate.apply(text), wanted);
            if (edits.isEmpty()) {
                return text;
            }
            text = TextEdit.apply(text, edits);
        }
        throw locate.apply(source)
                .refuse(
                        "This shares values with others through an alias or a merge key, so Berth cannot change it alone. Edit the text instead.");
    }

    private static List<TextEdit> nextEdits(Value old, @Nullable Object wanted) {
        if (same(old, wanted)) {
            return List.of();
        }
        if (old.isAlias() && wanted != null) {
            return List.of(Edits.set(old, wanted));
        }
        if (old.isMapping() && !old.entries().isEmpty() && wanted instanceof Map<?, ?> map && !map.isEmpty()) {
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                Value own = old.entry(entry.getKey().toString());
                if (own == null || (!old.equals(own.parent) && !same(own, entry.getValue()))) {
                    return List.of(Edits.put(old, entry.getKey().toString(), entry.getValue()));
                }
                if (!same(own, entry.getValue())) {
                    return nextEdits(own, entry.getValue());
                }
            }
            Value extra = old.entries().stream()
                    .filter(entry -> !map.containsKey(entry.key()))
                    .findFirst()
                    .orElseThrow();
            if (!old.equals(extra.parent)) {
                throw extra.refuse(
                        "This comes from a merge key, so Berth cannot take it out here. Edit the text instead.");
            }
            return List.of(Edits.remove(extra));
        }
        if (old.isList()
                && !old.items().isEmpty()
                && old.items().stream().noneMatch(Value::isAlias)
                && wanted instanceof List<?> list
                && !list.isEmpty()) {
            List<Value> items = old.items();
            int at = IntStream.range(0, Math.min(items.size(), list.size()))
                    .filter(each -> !same(items.get(each), list.get(each)))
                    .findFirst()
                    .orElse(Math.min(items.size(), list.size()));
            if (items.size() > list.size()) {
                return List.of(Edits.removeItem(items.get(at)));
            }
            return at == items.size()
                    ? List.of(Edits.append(old, list.get(at)))
                    : nextEdits(items.get(at), list.get(at));
        }
        return List.of(Edits.set(old, requireNonNull(wanted)));
    }

    /** Equal as Berth reads them: {@code 16Gi} is its number of bytes, and an unquoted {@code 0} is the text "0". */
    private static boolean same(Value old, @Nullable Object wanted) {
        if (wanted instanceof Map<?, ?> map) {
            return old.isMapping()
                    && old.entries().size() == map.size()
                    && old.entries().stream()
                            .allMatch(entry -> map.containsKey(entry.key()) && same(entry, map.get(entry.key())));
        }
        if (wanted instanceof List<?> list) {
            return old.isList()
                    && old.items().size() == list.size()
                    && IntStream.range(0, list.size())
                            .allMatch(at -> same(old.items().get(at), list.get(at)));
        }
        if (wanted == null || !old.isScalar() || old.isNull()) {
            return wanted == null && old.isNull();
        }
        return wanted instanceof Number number
                ? Quantity.parse(old.text()).orElse(Double.NaN) == number.doubleValue()
                : old.text().equals(wanted.toString());
    }
}
