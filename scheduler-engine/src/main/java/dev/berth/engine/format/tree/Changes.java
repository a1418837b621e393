package dev.berth.engine.format.tree;

import dev.berth.engine.source.Change;
import dev.berth.engine.source.Field;
import dev.berth.engine.source.TextEdit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Turns a change into edits of YAML or JSON. */
final class Changes {
    private Changes() {}

    static List<TextEdit> edits(Value at, Change change) {
        if (change instanceof Change.Replace replace) {
            return List.of(Edits.set(at, replace.value()));
        } else if (change instanceof Change.Rename rename) {
            return List.of(Edits.rename(at, rename.key()));
        } else if (change instanceof Change.Remove) {
            return List.of(at.key == null ? Edits.removeItem(at) : Edits.remove(at));
        } else if (change instanceof Change.Reorder reorder) {
            return reorder(at, reorder.order());
        } else if (change instanceof Change.Rewrite rewrite) {
            return Edits.replaceEntries(
                    at, rewrite.dropped().stream().map(at::spelling).toList(), rewrite.arguments());
        } else if (change instanceof Change.Put put) {
            return Edits.confinedTo(at, List.of(Edits.put(at, at.path(put.field()), put.value())));
        }
        return Edits.confinedTo(
                at, change instanceof Change.Extend extend ? extend(at, extend) : select(at, (Change.Select) change));
    }

    private static List<TextEdit> extend(Value owner, Change.Extend change) {
        Map<String, Object> entries = new LinkedHashMap<>(change.entries());
        if (owner.has("template")) {
            // Kubernetes wants a group's amounts as text.
            entries.replaceAll((key, value) -> value.toString());
        }
        List<String> path = owner.path(change.field());
        Value holder = owner.get(path.subList(0, path.size() - 1).toArray(String[]::new));
        return holder == null
                ? List.of(Edits.put(owner, path, entries))
                : Edits.putAllUnder(holder, owner.spelling(change.field()), entries);
    }

    private static List<TextEdit> select(Value owner, Change.Select change) {
        List<Map<String, String>> added = change.added();
        String key = owner.spelling(Field.BUNDLE_LABEL_SELECTOR);
        boolean alike = added.stream().distinct().count() == 1;
        Value given = owner.get(key);
        if (alike && (given == null ? key.equals("label_selector") : given.isMapping())) {
            return Edits.putAllUnder(owner, key, added.get(0));
        }
        if (given != null
                && given.isList()
                && (alike
                        || (given.items().size() == added.size()
                                && given.items().stream().noneMatch(Value::isAlias)))) {
            return IntStream.range(0, given.items().size())
                    .boxed()
                    .flatMap(at -> Edits.putAll(given.items().get(at), added.get(at)).stream())
                    .toList();
        }
        List<Map<String, String>> whole = new ArrayList<>();
        // Serve takes one selector for all bundles.
        for (int at = 0; at < (alike && key.startsWith("placement_group") ? 1 : added.size()); at++) {
            whole.add(new LinkedHashMap<>(change.present().get(at)));
            whole.get(at).putAll(added.get(at));
        }
        return List.of(Edits.put(owner, key, whole));
    }

    private static List<TextEdit> reorder(Value owner, List<Integer> order) {
        List<TextEdit> edits = new ArrayList<>();
        for (Field field : List.of(Field.BUNDLES, Field.BUNDLE_LABEL_SELECTOR)) {
            List<Value> items = owner.find(owner.spelling(field))
                    .filter(Value::isList)
                    .map(Value::items)
                    .orElse(List.of());
            for (int at = 0; at < order.size() && items.size() == order.size(); at++) {
                edits.addAll(Edits.swapIn(items.get(at), items.get(order.get(at))));
            }
        }
        return edits;
    }
}
