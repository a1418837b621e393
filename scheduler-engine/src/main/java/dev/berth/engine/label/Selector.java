package dev.berth.engine.label;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A label selector: clauses that a node must all satisfy. Equality ignores their order. Mirrors {@code LabelSelector}
 * in Ray's {@code src/ray/common/scheduling/label_selector.h}.
 */
public final class Selector {
    public static final Selector ANY = new Selector(List.of());

    private final List<Clause> clauses;
    private final int hash;

    public Selector(List<Clause> clauses) {
        this.clauses = List.copyOf(clauses);
        int sum = 0;
        for (Clause clause : clauses) {
            sum += clause.hashCode();
        }
        hash = sum;
    }

    public static Selector of(String key, String text) {
        return new Selector(List.of(new Clause(key, text, null)));
    }

    public List<Clause> clauses() {
        return clauses;
    }

    public boolean isEmpty() {
        return clauses.isEmpty();
    }

    public boolean hasKey(String key) {
        for (Clause clause : clauses) {
            if (clause.key().equals(key)) {
                return true;
            }
        }
        return false;
    }

    public boolean matches(Map<String, String> labels) {
        for (Clause clause : clauses) {
            if (!clause.matches(labels)) {
                return false;
            }
        }
        return true;
    }

    public Selector and(Selector other) {
        if (other.isEmpty() || equals(other)) {
            return this;
        }
        return new Selector(Stream.concat(clauses.stream(), other.clauses.stream())
                .distinct()
                .toList());
    }

    public Map<String, String> toMap() {
        Map<String, String> map = new LinkedHashMap<>();
        clauses.forEach(clause -> map.put(clause.key(), clause.text()));
        return map;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (this == other) {
            return true;
        }
        if (!(other instanceof Selector selector)
                || hash != selector.hash
                || clauses.size() != selector.clauses.size()) {
            return false;
        }
        for (int index = 0; index < clauses.size(); index++) {
            if (!clauses.get(index).equals(selector.clauses.get(index))) {
                return clauses.containsAll(selector.clauses);
            }
        }
        return true;
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return clauses.stream().map(Clause::toString).collect(Collectors.joining(","));
    }
}
