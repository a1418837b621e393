package dev.berth.engine.format.tree;

import static dev.berth.engine.source.Words.quote;

import dev.berth.engine.source.Limits;
import dev.berth.engine.source.SourceText;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Assembles values from a parser's events, resolving merge keys and holding the limits. */
final class TreeBuilder {
    private static final int SMALL_MAPPING = 12;

    private static final class Open {
        final Value collection;

        @Nullable
        Value pendingKey;

        Open(Value collection) {
            this.collection = collection;
        }
    }

    private final SourceText source;
    private final boolean keeps;
    private final Deque<Open> open = new ArrayDeque<>();
    private final List<Value> documents = new ArrayList<>();
    private long values;

    private TreeBuilder(SourceText source, boolean keeps) {
        this.source = source;
        this.keeps = keeps;
    }

    static TreeBuilder keeping(SourceText source) {
        return new TreeBuilder(source, true);
    }

    /** Holds the limits and drops every value, so that it needs no memory for them. */
    static TreeBuilder counting(SourceText source) {
        return new TreeBuilder(source, false);
    }

    List<Value> documents() {
        return documents;
    }

    Value scalar(String text, boolean quoted, int start, int end) {
        Value scalar = new Value(source, Value.Form.SCALAR, start, end);
        scalar.text = text;
        scalar.delimited = quoted;
        add(scalar, 1);
        return scalar;
    }

    void alias(Value anchor, int start, int end) {
        Value alias = anchor.aliasAt(start, end);
        if (open.stream().anyMatch(each -> each.collection.equals(anchor))) {
            throw alias.refuse("This alias stands inside its own anchor.");
        }
        add(alias, anchor.weight);
    }

    Value begin(Value.Form form, boolean bracketed, int start) {
        Value collection = new Value(source, form, start, start + 1);
        collection.delimited = bracketed;
        collection.children = new ArrayList<>(4);
        if (open.size() >= Limits.NESTING) {
            throw collection.refuse("This is nested more than " + Limits.NESTING + " levels deep.");
        }
        open.push(new Open(collection));
        return collection;
    }

    void finish(int end) {
        Value collection = open.pop().collection;
        List<Value> children = collection.children;
        collection.end = collection.delimited || children.isEmpty() ? end : children.get(children.size() - 1).entryEnd;
        collection.entryEnd = collection.end;
        if (collection.isMapping()) {
            refuseRepeatedKeys(children);
            merge(collection);
        }
        add(collection, 1);
    }

    private void add(Value value, int weight) {
        Open top = open.peek();
        if (top != null && top.collection.isMapping()) {
            Value key = top.pendingKey;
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
        if (values > Limits.VALUES) {
            throw value.refuse("This file holds more than " + Limits.VALUES + " values once its aliases are expanded.");
        }
        if (top != null) {
            value.parent = top.collection;
            top.collection.weight += value.weight;
        }
        if (keeps) {
            (top == null ? documents : top.collection.children).add(value);
        }
    }

    private static void refuseRepeatedKeys(List<Value> entries) {
        Set<String> seen = entries.size() > SMALL_MAPPING ? new HashSet<>() : null;
        for (int at = 0; at < entries.size(); at++) {
            Value entry = entries.get(at);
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

    private static void merge(Value mapping) {
        Value merge = mapping.entry("<<");
        if (merge == null) {
            return;
        }
        mapping.children.remove(merge);
        Set<String> present = mapping.children.stream().map(Value::key).collect(Collectors.toCollection(HashSet::new));
        List<Value> inherited = new ArrayList<>();
        for (Value base : merge.isList() ? merge.items() : List.of(merge)) {
            base.entries().stream().filter(entry -> present.add(entry.key())).forEach(inherited::add);
        }
        mapping.children.addAll(0, inherited);
    }
}
