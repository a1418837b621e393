package dev.berth.engine.format.document;

import dev.berth.engine.edit.TextEdit;
import dev.berth.engine.origin.Field;
import dev.berth.engine.origin.SourceChange;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Turns a change into edits of YAML or JSON. */
final class ChangeTranslator {
    private ChangeTranslator() {}

    static List<TextEdit> edits(DocumentValue at, SourceChange change) {
        if (change instanceof SourceChange.Replace replace) {
            return List.of(DocumentEdits.set(at, replace.value()));
        } else if (change instanceof SourceChange.Rename rename) {
            return List.of(DocumentEdits.rename(at, rename.key()));
        } else if (change instanceof SourceChange.Remove) {
            return List.of(at.key == null ? DocumentEdits.removeItem(at) : DocumentEdits.remove(at));
        } else if (change instanceof SourceChange.Reorder reorder) {
            return reorder(at, reorder.order());
        } else if (change instanceof SourceChange.Rewrite rewrite) {
            return DocumentEdits.replaceEntries(
                    at, rewrite.dropped().stream().map(at::spelling).toList(), rewrite.arguments());
        } else if (change instanceof SourceChange.Put put) {
            return DocumentEdits.confinedTo(at, List.of(DocumentEdits.put(at, at.path(put.field()), put.value())));
        }
        return DocumentEdits.confinedTo(
                at,
                change instanceof SourceChange.Extend extend
                        ? extend(at, extend)
                        : select(at, (SourceChange.Select) change));
    }

    private static List<TextEdit> extend(DocumentValue owner, SourceChange.Extend change) {
        Map<String, Object> entries = new LinkedHashMap<>(change.entries());
        if (owner.has("template")) {
            // Kubernetes wants a group's amounts as text.
            entries.replaceAll((key, value) -> value.toString());
        }
        List<String> path = owner.path(change.field());
        DocumentValue holder = owner.get(path.subList(0, path.size() - 1).toArray(String[]::new));
        return holder == null
                ? List.of(DocumentEdits.put(owner, path, entries))
                : DocumentEdits.putAllUnder(holder, owner.spelling(change.field()), entries);
    }

    private static List<TextEdit> select(DocumentValue owner, SourceChange.Select change) {
        List<Map<String, String>> added = change.added();
        String key = owner.spelling(Field.BUNDLE_LABEL_SELECTOR);
        boolean alike = added.stream().distinct().count() == 1;
        DocumentValue given = owner.get(key);
        if (alike && (given == null ? key.equals("label_selector") : given.isMapping())) {
            return DocumentEdits.putAllUnder(owner, key, added.get(0));
        }
        if (given != null
                && given.isList()
                && (alike
                        || (given.items().size() == added.size()
                                && given.items().stream().noneMatch(DocumentValue::isAlias)))) {
            return IntStream.range(0, given.items().size())
                    .boxed()
                    .flatMap(at -> DocumentEdits.putAll(given.items().get(at), added.get(at)).stream())
                    .toList();
        }
        List<Map<String, String>> whole = new ArrayList<>();
        // Serve takes one selector for all bundles.
        for (int at = 0; at < (alike && key.startsWith("placement_group") ? 1 : added.size()); at++) {
            whole.add(new LinkedHashMap<>(change.present().get(at)));
            whole.get(at).putAll(added.get(at));
        }
        return List.of(DocumentEdits.put(owner, key, whole));
    }

    private static List<TextEdit> reorder(DocumentValue owner, List<Integer> order) {
        List<TextEdit> edits = new ArrayList<>();
        for (Field field : List.of(Field.BUNDLES, Field.BUNDLE_LABEL_SELECTOR)) {
            List<DocumentValue> items = owner.find(owner.spelling(field))
                    .filter(DocumentValue::isList)
                    .map(DocumentValue::items)
                    .orElse(List.of());
            for (int at = 0; at < order.size() && items.size() == order.size(); at++) {
                edits.addAll(DocumentEdits.swapIn(items.get(at), items.get(order.get(at))));
            }
        }
        return edits;
    }
}
