package dev.berth.views.builder;

import static dev.berth.engine.source.Words.code;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.label.Clause;
import dev.berth.engine.source.InputException;
import dev.berth.engine.source.Location;
import dev.berth.engine.source.Quantity;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One workload as the rows of a form. Keys that the form has no field for pass through untouched. */
final class Form {
    /** A clause; its values stand between commas. */
    static final class ClauseRow {
        String key = "";
        boolean negated;
        String values = "";

        List<String> valueList() {
            return Arrays.stream(values.split(","))
                    .map(String::strip)
                    .filter(value -> !value.isEmpty())
                    .toList();
        }

        /** Empty until it has a key and a value. */
        Optional<Clause> clause() {
            return key.isBlank() || valueList().isEmpty()
                    ? Optional.empty()
                    : Optional.of(new Clause(key.strip(), Clause.write(negated, valueList()), null));
        }
    }

    /** An amount of a resource, as typed. */
    static final class ResourceRow {
        String name;
        String amount;

        ResourceRow(String name, String amount) {
            this.name = name;
            this.amount = amount;
        }
    }

    /** What one unit needs, or each of several equal bundles. */
    static final class Part {
        int copies = 1;
        final List<ResourceRow> resources = new ArrayList<>();
        final List<ClauseRow> clauses = new ArrayList<>();

        Map<String, Object> amounts() {
            Map<String, Object> amounts = new LinkedHashMap<>();
            resources.stream()
                    .filter(row -> !row.name.isBlank() && !row.amount.isBlank())
                    .forEach(row -> putOnce(amounts, row.name.strip(), number(row.amount)));
            return amounts;
        }
    }

    String kind;
    /** Name, count, strategy and the like, by their keys. */
    final Map<String, String> scalars = new LinkedHashMap<>();

    final List<Part> parts = new ArrayList<>();
    final List<List<ClauseRow>> fallbacks = new ArrayList<>();
    Map<String, Object> base;

    Form(String kind, Map<String, Object> base) {
        this.kind = kind;
        this.base = base;
    }

    static Map<String, Object> selector(List<ClauseRow> rows) {
        Map<String, Object> selector = new LinkedHashMap<>();
        rows.forEach(row -> row.clause().ifPresent(clause -> putOnce(selector, clause.key(), clause.text())));
        return selector;
    }

    private static void putOnce(Map<String, Object> mapping, String key, Object value) {
        if (mapping.put(key, value) != null) {
            throw new InputException(
                    Location.startOf(""),
                    code(key) + " is given twice, and Ray takes a key once. Put its values in one row.");
        }
    }

    static Object number(String typed) {
        String text = typed.strip();
        return text.matches("\\d{1,15}(\\.\\d{1,6})?") ? Quantity.plain(Double.parseDouble(text)) : text;
    }

    /** A Serve deployment has bundles only if its text gives it some. */
    boolean hasBundles() {
        return kind.equals("placement_group")
                || kind.equals("request_resources")
                || base.containsKey("placement_group_bundles")
                || base.get("label_selector") instanceof List;
    }

    boolean hasSelector() {
        return !kind.equals("tpu_slice");
    }

    boolean hasFallbacks() {
        return !hasBundles() && List.of("task", "actor", "serve_deployment").contains(kind);
    }

    List<String> scalarKeys() {
        return switch (kind) {
            case "task", "actor" -> List.of("name", "count");
            case "placement_group" -> List.of("name", "strategy");
            case "serve_deployment" ->
                base.containsKey("autoscaling_config") ? List.of("name") : List.of("name", "num_replicas");
            case "train" -> List.of("name", "num_workers", "placement_strategy");
            case "tpu_slice" -> List.of("name", "accelerator_version", "topology", "num_slices");
            case "job" -> List.of("name", "entrypoint");
            default -> List.of("name");
        };
    }

    /** Becomes another kind, with the name, the first part's needs and what else carries over. */
    void become(String other) {
        String name = scalars.getOrDefault("name", "");
        kind = other;
        base = new LinkedHashMap<>(Map.of("name", name));
        base.put("kind", other);
        scalars.keySet().retainAll(Set.of("name"));
        parts.subList(Math.min(1, parts.size()), parts.size()).clear();
        if (parts.isEmpty()) {
            parts.add(new Part());
        }
        parts.get(0).copies = 1;
        if (parts.get(0).resources.stream().allMatch(row -> row.name.isBlank() || row.amount.isBlank())) {
            parts.get(0).resources.add(new ResourceRow(Resources.CPU, "1"));
        }
        if (other.equals("tpu_slice")) {
            scalars.putAll(Map.of("accelerator_version", "v6e", "topology", "4x4"));
            parts.get(0).resources.clear();
            parts.get(0).resources.add(new ResourceRow(Resources.TPU, "4"));
        }
        if (other.equals("job")) {
            scalars.put("entrypoint", "python main.py");
        }
    }
}
