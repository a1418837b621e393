package dev.berth.engine.format.document;

import static dev.berth.engine.wording.Words.quote;

import dev.berth.engine.input.InputLimits;
import dev.berth.engine.text.SourceText;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Assembles values from a parser's events, resolving merge keys and holding the limits. */
final class DocumentBuilder {
    private static final int SMALL_MAPPING = 12;

    private static final class Open {
        final DocumentValue collection;

        @Nullable
        DocumentValue pendingKey;

        Open(DocumentValue collection) {
            this.collection = collection;
        }
    }

    private final SourceText source;
    private final boolean keeps;
    private final Deque<Open> open = new ArrayDeque<>();
    private final List<DocumentValue> documents = new ArrayList<>();
    private long values;

    private DocumentBuilder(SourceText source, boolean keeps) {
        this.source = source;
        this.keeps = keeps;
    }

    static DocumentBuilder keeping(SourceText source) {
        return new DocumentBuilder(source, true);
    }

    /** Holds the limits and drops every value, so that it needs no memory for them. */
    static DocumentBuilder counting(SourceText source) {
        return new DocumentBuilder(source, false);
    }

    List<DocumentValue> documents() {
        return documents;
    }

    DocumentValue scalar(String text, boolean quoted, int start, int end) {
        DocumentValue scalar = new DocumentValue(source, DocumentValue.Form.SCALAR, start, end);
        scalar.text = text;
        scalar.delimited = quoted;
        add(scalar, 1);
        return scalar;
    }

    void alias(DocumentValue anchor, int start, int end) {
        DocumentValue alias = anchor.aliasAt(start, end);
        if (open.stream().anyMatch(each -> each.collection.equals(anchor))) {
            throw alias.refuse("This alias stands inside its own anchor.");
        }
        add(alias, anchor.weight);
    }

    DocumentValue begin(DocumentValue.Form form, boolean bracketed, int start) {
        DocumentValue collection = new DocumentValue(source, form, start, start + 1);
        collection.delimited = bracketed;
        collection.children = new ArrayList<>(4);
        if (open.size() >= InputLimits.NESTING) {
            throw collection.refuse("This is nested more than " + InputLimits.NESTING + " levels deep.");
        }
        open.push(new Open(collection));
        return collection;
    }

    void finish(int end) {
        DocumentValue collection = open.pop().collection;
        List<DocumentValue> children = collection.children;
        collection.end = collection.delimited || children.isEmpty() ? end : children.get(children.size() - 1).entryEnd;
        collection.entryEnd = collection.end;
        if (collection.isMapping()) {
            refuseRepeatedKeys(children);
            merge(collection);
        }
        add(collection, 1);
    }

    private void add(DocumentValue value, int weight) {
        Open top = open.peek();
        if (top != null && top.collection.isMapping()) {
            DocumentValue key = top.pendingKey;
            if (key == null) {
                if (!value.isScalar()) {
                    throw value.refuse("A key must be plain text.");
                }
                top.pendingKey = value;
                return;
            }
            top.pendingKey = null;
            value.key = key.text;
            value.entryStart = key.entryStart;
            value.keyEnd = key.entryEnd;
        }
        values += weight;
        if (values > InputLimits.VALUES) {
            throw value.refuse(
                    "This file holds more than " + InputLimits.VALUES + " values once its aliases are expanded.");
        }
        if (top != null) {
            value.parent = top.collection;
            top.collection.weight += value.weight;
        }
        if (keeps) {
            (top == null ? documents : top.collection.children).add(value);
        }
    }

    private static void refuseRepeatedKeys(List<DocumentValue> entries) {
        Set<String> seen = entries.size() > SMALL_MAPPING ? new HashSet<>() : null;
        for (int at = 0; at < entries.size(); at++) {
            DocumentValue entry = entries.get(at);
            if (seen != null && seen.add(entry.key())) {
                continue;
            }
            for (int before = 0; before < at; before++) {
                if (entries.get(before).key().equals(entry.key())) {
                    throw entry.refuse("The key " + quote(entry.key()) + " is given twice, first on line "
                            + entries.get(before).location().line() + ". Keep one.");
                }
            }
        }
    }

    private static void merge(DocumentValue mapping) {
        DocumentValue merge = mapping.entry("<<");
        if (merge == null) {
            return;
        }
        mapping.children.remove(merge);
        Set<String> present =
                mapping.children.stream().map(DocumentValue::key).collect(Collectors.toCollection(HashSet::new));
        List<DocumentValue> inherited = new ArrayList<>();
        for (DocumentValue base : merge.isList() ? merge.items() : List.of(merge)) {
            base.entries().stream().filter(entry -> present.add(entry.key())).forEach(inherited::add);
        }
        mapping.children.addAll(0, inherited);
    }
}
