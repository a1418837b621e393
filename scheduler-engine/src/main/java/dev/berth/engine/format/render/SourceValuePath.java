package dev.berth.engine.format.render;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.edit.TextEdit;
import dev.berth.engine.format.document.DocumentEdits;
import dev.berth.engine.format.document.DocumentValue;
import java.util.List;
import java.util.Optional;

/**
 * A place in one of the user's files where a rendered value is or could be set, given as a path from one of that file's
 * values.
 */
record SourceValuePath(DocumentValue from, List<PathStep> path) {
    Optional<DocumentValue> value() {
        return PathStep.follow(from, path);
    }

    Optional<DocumentValue> parent() {
        return path.isEmpty() ? Optional.empty() : PathStep.follow(from, path.subList(0, path.size() - 1));
    }

    String file() {
        return from.location().file();
    }

    /**
     * Returns the edit that writes a value here, creating missing mappings along the path. Returns empty if a list item
     * along the path is missing.
     */
    Optional<TextEdit> put(Object wanted) {
        if (from.isNull() && !path.isEmpty() && path.stream().allMatch(step -> step.key() != null)) {
            return Optional.of(DocumentEdits.putInEmptyDocument(from, Lists.map(path, PathStep::token), wanted));
        }
        // If the path ends in a key, write from the enclosing mapping. That copies a value that comes from an alias,
        // instead of changing its anchor.
        boolean endsInKey = !path.isEmpty() && path.get(path.size() - 1).key() != null;
        if (value().isPresent() && !endsInKey) {
            return value().map(old -> DocumentEdits.set(old, wanted));
        }
        int keysFrom = path.size();
        while (keysFrom > 0 && path.get(keysFrom - 1).key() != null) {
            keysFrom--;
        }
        if (keysFrom == path.size()) {
            return parent().filter(DocumentValue::isList).map(list -> DocumentEdits.append(list, wanted));
        }
        List<String> keys = Lists.map(PathStep.after(path, keysFrom), PathStep::token);
        return PathStep.follow(from, path.subList(0, keysFrom))
                .filter(DocumentValue::isMapping)
                .map(mapping -> DocumentEdits.put(mapping, keys, wanted));
    }
}
