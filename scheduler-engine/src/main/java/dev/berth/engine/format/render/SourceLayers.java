package dev.berth.engine.format.render;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.format.document.DocumentParser;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.input.InputException;
import dev.berth.engine.text.SourceText;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** How one renderer lays the kept files over each other. */
interface SourceLayers {
    /** Where a path of a rendered object may be written, the place that wins first. */
    List<SourceValuePath> spots(DocumentValue object, List<PathStep> path);

    /** Where that path is written now, if the value there is the one that counts. */
    default Optional<SourceValuePath> written(DocumentValue object, List<PathStep> path) {
        return Lists.first(spots(object, path), spot -> spot.value().isPresent());
    }

    /**
     * Where to write that path.
     *
     * @param isShared whether another environment uses the file of this name
     */
    Optional<SourceValuePath> target(DocumentValue object, List<PathStep> path, Predicate<String> isShared);

    /** The documents of a kept file; none if it is no YAML, as a generator's script is not. */
    static List<DocumentValue> documents(SourceText file) {
        try {
            return isYaml(file) ? DocumentParser.parse(file) : List.of();
        } catch (InputException other) {
            return List.of();
        }
    }

    static boolean isYaml(SourceText file) {
        return file.name().matches("(?is).*(\\.ya?ml|\\.json|kustomization)");
    }
}
