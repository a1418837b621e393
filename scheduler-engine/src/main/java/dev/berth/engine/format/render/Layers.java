package dev.berth.engine.format.render;

import dev.berth.engine.format.tree.Documents;
import dev.berth.engine.format.tree.Value;
import dev.berth.engine.source.InputException;
import dev.berth.engine.source.SourceText;
import java.util.List;
import java.util.Optional;

/** How one renderer lays the kept files over each other. */
interface Layers {
    /** Where a path of a rendered object may be written, the place that wins first. */
    List<Spot> spots(Value object, List<Step> path);

    /** Where to write that path. */
    Optional<Spot> target(Value object, List<Step> path);

    /** The documents of a kept file; none if it is no YAML, as a generator's script is not. */
    static List<Value> documents(SourceText file) {
        try {
            return file.name().matches("(?is).*(\\.ya?ml|\\.json|kustomization)") ? Documents.parse(file) : List.of();
        } catch (InputException other) {
            return List.of();
        }
    }
}
