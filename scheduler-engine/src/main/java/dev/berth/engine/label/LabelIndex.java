package dev.berth.engine.label;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** An inverted index from labels to the nodes that carry them, numbered in the order they were added. */
public final class LabelIndex {
    /** Stands for every key in a node's unknown keys. */
    public static final String EVERY_KEY = "*";

    /** A list rather than a bit set, because most values of a key like the node id belong to one node. */
    private static final class Postings {
        int[] nodes = new int[1];
        int size;

        void add(int node) {
            if (size == nodes.length) {
                nodes = Arrays.copyOf(nodes, size * 2);
            }
            nodes[size++] = node;
        }
    }

    private final Map<String, Map<String, Postings>> byKey = new LinkedHashMap<>();
    private final Map<String, BitSet> unknownByKey = new HashMap<>();
    private int size;

    public void add(Map<String, String> labels, Set<String> unknownKeys) {
        int node = size++;
        for (Map.Entry<String, String> label : labels.entrySet()) {
            byKey.computeIfAbsent(label.getKey(), key -> new LinkedHashMap<>())
                    .computeIfAbsent(label.getValue(), value -> new Postings())
                    .add(node);
        }
        for (String unknown : unknownKeys) {
            unknownByKey.computeIfAbsent(unknown, key -> new BitSet()).set(node);
        }
    }

    /** The nodes that pass a clause. An unknown label may be anything, so it passes. */
    public BitSet matching(Clause clause) {
        BitSet nodes = new BitSet(size);
        Map<String, Postings> values = byKey.getOrDefault(clause.key(), Map.of());
        for (String value : clause.values()) {
            Postings postings = values.get(value);
            for (int at = 0; postings != null && at < postings.size; at++) {
                nodes.set(postings.nodes[at]);
            }
        }
        if (clause.negated()) {
            nodes.flip(0, size);
        }
        for (String key : List.of(clause.key(), EVERY_KEY)) {
            BitSet unknown = unknownByKey.get(key);
            if (unknown != null && !clause.key().equals(Labels.NODE_ID)) {
                nodes.or(unknown);
            }
        }
        return nodes;
    }

    public Set<String> keys() {
        return Collections.unmodifiableSet(byKey.keySet());
    }

    /** Each value of a key, with the number of the nodes in {@code among} that carry it. */
    public Map<String, Integer> values(String key, BitSet among) {
        Map<String, Integer> counts = new LinkedHashMap<>();
        byKey.getOrDefault(key, Map.of()).forEach((value, postings) -> {
            int count = 0;
            for (int at = 0; at < postings.size; at++) {
                count += among.get(postings.nodes[at]) ? 1 : 0;
            }
            if (count > 0) {
                counts.put(value, count);
            }
        });
        return counts;
    }
}
