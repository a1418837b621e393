package dev.berth.engine.label;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * An inverted index from labels to the nodes that carry them. Nodes are numbered in the order in which they were added.
 */
public final class LabelIndex {
    /** In a node's set of unknown label keys, this wildcard means that all of its labels are unknown. */
    public static final String EVERY_KEY = "*";

    /**
     * The nodes that carry one label value. This is a list, not a bit set, because for a key such as the node id each
     * value belongs to one node.
     */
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

    /**
     * Returns the nodes that satisfy a clause. A node whose value for the key is unknown is included, because it might
     * match.
     */
    public BitSet matching(Clause clause) {
        BitSet nodes = new BitSet(size);
        Map<String, Postings> values = byKey.getOrDefault(clause.key(), Map.of());
        for (String value : clause.values()) {
            Postings postings = values.get(value);
            for (int index = 0; postings != null && index < postings.size; index++) {
                nodes.set(postings.nodes[index]);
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

    /** Returns each value of a label key, with how many of the nodes in {@code among} carry it. */
    public Map<String, Integer> values(String key, BitSet among) {
        Map<String, Integer> counts = new LinkedHashMap<>();
        byKey.getOrDefault(key, Map.of()).forEach((value, postings) -> {
            int count = 0;
            for (int index = 0; index < postings.size; index++) {
                count += among.get(postings.nodes[index]) ? 1 : 0;
            }
            if (count > 0) {
                counts.put(value, count);
            }
        });
        return counts;
    }
}
