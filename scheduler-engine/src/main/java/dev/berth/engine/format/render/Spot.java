package dev.berth.engine.format.render;

import dev.berth.engine.format.tree.Edits;
import dev.berth.engine.format.tree.Value;
import dev.berth.engine.source.Lists;
import dev.berth.engine.source.TextEdit;
import java.util.List;
import java.util.Optional;

/** A place in a kept file where a rendered value may be written: a path from one of its values. */
record Spot(Value from, List<Step> path) {
    Optional<Value> value() {
        return Step.follow(from, path);
    }

    Optional<Value> parent() {
        return path.isEmpty() ? Optional.empty() : Step.follow(from, path.subList(0, path.size() - 1));
    }

    String file() {
        return from.location().file();
    }

    /** Writes a value here, with the mappings on the way; empty if an item on the way is missing. */
    Optional<TextEdit> put(Object wanted) {
        if (from.isNull() && !path.isEmpty() && path.stream().allMatch(step -> step.key() != null)) {
            return Optional.of(Edits.start(from, Lists.map(path, Step::token), wanted));
        }
        // A path of keys is written from the mapping down, which copies what an alias brings instead of changing its
        // anchor.
        boolean endsInKey = !path.isEmpty() && path.get(path.size() - 1).key() != null;
        if (value().isPresent() && !endsInKey) {
            return value().map(old -> Edits.set(old, wanted));
        }
        int keysFrom = path.size();
        while (keysFrom > 0 && path.get(keysFrom - 1).key() != null) {
            keysFrom--;
        }
        if (keysFrom == path.size()) {
            return parent().filter(Value::isList).map(list -> Edits.append(list, wanted));
        }
        List<String> keys = Lists.map(Step.after(path, keysFrom), Step::token);
        return Step.follow(from, path.subList(0, keysFrom))
                .filter(Value::isMapping)
                .map(mapping -> Edits.put(mapping, keys, wanted));
    }
}
