package dev.berth.engine.format.render;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.format.document.DocumentParser;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.input.InputException;
import dev.berth.engine.text.SourceText;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Describes how one renderer layers the user's files, so that a rendered value can be traced to the file that sets it.
 */
interface RendererSourceMapping {
    /**
     * Returns every place in the user's files that could set a path of a rendered object, the highest precedence first.
     */
    List<SourceValuePath> candidates(DocumentValue object, List<PathStep> path);

    /** Returns the place with the highest precedence that currently sets the path. */
    default Optional<SourceValuePath> written(DocumentValue object, List<PathStep> path) {
        return Lists.first(
                candidates(object, path), candidate -> candidate.value().isPresent());
    }

    /**
     * Returns the place where a new value for the path should be written.
     *
     * @param isShared tests whether another environment uses the file of a given name
     */
    Optional<SourceValuePath> target(DocumentValue object, List<PathStep> path, Predicate<String> isShared);

    /**
     * Parses one of the user's files. Returns no documents if it is not valid YAML, such as a script that a generator
     * includes.
     */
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
