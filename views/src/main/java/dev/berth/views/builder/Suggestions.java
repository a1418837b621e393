package dev.berth.views.builder;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.explain.evidence.Catalog;
import dev.berth.engine.finding.Rule;
import dev.berth.engine.format.kind.Key;
import dev.berth.engine.format.kind.KeyShape;
import dev.berth.engine.label.Labels;
import dev.berth.engine.source.Lists;
import dev.berth.engine.tpu.Generation;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Workload;
import dev.berth.views.model.Result;
import dev.berth.views.model.Workbench;
import dev.berth.views.widget.PickField;
import dev.berth.views.widget.PickField.Pick;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** What the form's fields suggest, from the cluster and from the keys' descriptors. */
record Suggestions(Workbench bench, Form form) {
    private static final List<String> COUNTS = List.of("1", "2", "4", "8", "16", "32");

    private Optional<Catalog> catalog() {
        return bench.planning.current().map(Result::catalog);
    }

    static List<Pick> counts() {
        return PickField.of(COUNTS);
    }

    /** Empty for a key whose value is free text. */
    Optional<Supplier<List<Pick>>> of(Scalar scalar) {
        Key key = scalar.key;
        Supplier<Collection<String>> values = switch (key.name()) {
            case "topology", "subslice_topology" -> this::topologies;
            case "accelerator_type" -> () -> values(Labels.ACCELERATOR_TYPE);
            case "node_id" -> () -> values(Labels.NODE_ID);
            case "placement_group" -> () -> workloads(workload -> workload.demand() instanceof Demand.Gangs);
            case "until" -> () -> workloads(workload -> true);
            case "ignore" -> Rule::ids;
            default ->
                key.choices().isEmpty()
                        ? scalar.shape == KeyShape.NUMBER || scalar.shape == KeyShape.NUMBERS ? () -> COUNTS : null
                        : key::choices;
        };
        return Optional.ofNullable(values)
                .map(found -> () -> scalar.shape == KeyShape.WORDS
                        ? Lists.map(found.get(), value -> toggle(scalar.text.get(), value, "", ", "))
                        : PickField.of(found.get()));
    }

    private List<String> topologies() {
        return Generation.ofVersion(form.text("accelerator_version"))
                .or(() -> Generation.ofAcceleratorType(form.text("accelerator_type")))
                .map(Generation::topologies)
                .orElse(List.of());
    }

    private List<String> workloads(Predicate<Workload> suits) {
        return catalog().stream()
                .flatMap(catalog -> catalog.scenario().workloads().stream())
                .filter(suits)
                .map(Workload::name)
                .filter(name -> !name.equals(form.text("name")))
                .toList();
    }

    private Set<String> values(String label) {
        return catalog().map(catalog -> catalog.values(label).keySet()).orElse(Set.of());
    }

    List<Pick> labelKeys() {
        return PickField.of(catalog().map(Catalog::keys).orElse(Set.of()));
    }

    List<Pick> labelValues(Clauses.Row row) {
        return catalog().stream()
                .flatMap(catalog -> catalog.values(row.key.strip()).entrySet().stream())
                .map(value -> toggle(row.values, value.getKey(), " (" + Catalog.phrase(value.getValue()) + ")", ","))
                .toList();
    }

    /** Picking a value adds it to those of the field, or takes it out again. */
    private static Pick toggle(String typed, String value, String note, String separator) {
        List<String> then = new ArrayList<>(Entry.split(typed));
        boolean had = then.remove(value);
        if (!had) {
            then.add(value);
        }
        return new Pick((had ? "✓ " : "") + value + note, String.join(separator, then));
    }

    List<Pick> resources() {
        return PickField.of(bench.planning.current().map(Result::resourceNames).orElse(Set.of()));
    }

    static List<Pick> amounts(String resource) {
        return PickField.of(
                resource.equals(Resources.MEMORY)
                        ? List.of("1Gi", "4Gi", "16Gi", "64Gi")
                        : List.of("0.25", "0.5", "1", "2", "4", "8"));
    }
}
