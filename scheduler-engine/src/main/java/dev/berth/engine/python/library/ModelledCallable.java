package dev.berth.engine.python.library;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.format.document.DocumentRewriter;
import dev.berth.engine.format.document.DocumentValue;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A function, class, method or command of a library.
 *
 * @param commands each as its leading words, such as {@code python -m launcher}
 * @param takesOverrides whether its command takes Hydra's {@code key=value}
 * @param condition unless it is true, the entry does not apply to a call
 * @param sets whether it is a builder's method, which stores its arguments in its object and returns that
 */
record ModelledCallable(
        String name,
        NamePatterns calls,
        List<List<String>> commands,
        boolean takesOverrides,
        Parameters parameters,
        @Nullable LibraryModelExpression condition,
        boolean sets,
        List<LibraryModelStep> steps,
        @Nullable LibraryModelExpression result,
        List<ModelledCallable> methods) {

    /**
     * The arguments that an entry takes, by their {@link #variableName}.
     *
     * @param defaults those that bear on placement
     * @param aliases for each other spelling, the argument that it means
     * @param ignored those that do not bear on placement
     */
    record Parameters(
            List<String> positional,
            Map<String, DocumentValue> defaults,
            Map<String, String> aliases,
            NamePatterns ignored) {
        static final Parameters NONE = new Parameters(List.of(), Map.of(), Map.of(), NamePatterns.NONE);

        /** Returns these with those of {@code more}, which win. */
        Parameters extendedBy(Parameters more) {
            Map<String, DocumentValue> allDefaults = new LinkedHashMap<>(defaults);
            allDefaults.putAll(more.defaults);
            Map<String, String> allAliases = new HashMap<>(aliases);
            allAliases.putAll(more.aliases);
            return new Parameters(
                    more.positional.isEmpty() ? positional : more.positional,
                    allDefaults,
                    allAliases,
                    ignored.and(more.ignored));
        }

        /** Returns the variable that an argument sets, however it is spelt. */
        String variableOf(String spelling) {
            String name = variableName(spelling);
            return aliases.getOrDefault(name, name);
        }

        boolean lists(String variable) {
            return defaults.containsKey(variable) || positional.contains(variable) || ignored.matches(variable);
        }

        /** Whether the argument is a flag that takes no value on a command line. */
        boolean isSwitch(String variable) {
            DocumentValue fallback = defaults.get(variable);
            return fallback != null && DocumentRewriter.toPlainValue(fallback) instanceof Boolean;
        }
    }

    /** Returns the name that expressions use for an argument, such as {@code trainer_nnodes} for {@code trainer.nnodes}. */
    static String variableName(String argument) {
        return argument.replace('.', '_').replace('-', '_');
    }

    Optional<ModelledCallable> method(String method) {
        return Lists.first(methods, each -> each.calls.matches(method));
    }
}
