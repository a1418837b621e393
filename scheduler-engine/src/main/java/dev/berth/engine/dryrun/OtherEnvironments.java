package dev.berth.engine.dryrun;

import static java.util.Objects.requireNonNull;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.format.document.FileResolver;
import dev.berth.engine.input.InputException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The environments of a project besides the one at hand. Each is gathered only once an edit is checked against it. */
public final class OtherEnvironments {
    public static final OtherEnvironments NONE = new OtherEnvironments(Map::of);

    private final Supplier<Map<String, Supplier<DryRunInputs>>> finder;
    private final Map<String, DryRunInputs> gathered = new HashMap<>();
    private final Map<String, List<String>> usersByFile = new HashMap<>();
    private @Nullable Map<String, Supplier<DryRunInputs>> byName;

    /** @param finder gives each environment's inputs by its name; both may throw {@link InputException} */
    public OtherEnvironments(Supplier<Map<String, Supplier<DryRunInputs>>> finder) {
        this.finder = finder;
    }

    /** The names of those that may read a file, given by its {@link FileResolver#identity}. */
    public synchronized List<String> thatMayUse(String file) {
        return usersByFile.computeIfAbsent(file, key -> Lists.filter(all().keySet(), name -> mayUse(name, file)));
    }

    private boolean mayUse(String name, String file) {
        try {
            return inputsOf(name).mayUse(file);
        } catch (InputException unreadable) {
            return true;
        }
    }

    public synchronized DryRunInputs inputsOf(String name) {
        return gathered.computeIfAbsent(
                name, key -> requireNonNull(all().get(name)).get());
    }

    private Map<String, Supplier<DryRunInputs>> all() {
        if (byName == null) {
            byName = finder.get();
        }
        return byName;
    }
}
