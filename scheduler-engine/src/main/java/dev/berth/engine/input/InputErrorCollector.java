package dev.berth.engine.input;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** Keeps reading after an {@link InputException}, so that all errors in a file are reported together. */
public final class InputErrorCollector {
    private InputErrorCollector() {}

    /** Applies {@code read} to every item, then throws one exception with all input errors if there were any. */
    public static <T, R> List<R> map(Collection<T> items, Function<T, R> read) {
        List<R> results = new ArrayList<>(items.size());
        each(items, item -> results.add(read.apply(item)));
        return results;
    }

    public static <T> void each(Collection<T> items, Consumer<T> read) {
        Map<String, InputException> errors = new LinkedHashMap<>();
        for (T item : items) {
            try {
                read.accept(item);
            } catch (InputException refused) {
                // A YAML alias repeats the errors of its anchor, so drop duplicates.
                refused.all().forEach(error -> errors.putIfAbsent(error.describe(), error));
                if (errors.size() >= InputLimits.ERRORS) {
                    break;
                }
            }
        }
        if (!errors.isEmpty()) {
            List<InputException> all =
                    errors.values().stream().limit(InputLimits.ERRORS).toList();
            throw all.get(0).withFurtherErrors(all.subList(1, all.size()));
        }
    }

    /** Runs every step, then throws one exception with all input errors if there were any. */
    public static void all(Runnable... steps) {
        each(List.of(steps), Runnable::run);
    }
}
