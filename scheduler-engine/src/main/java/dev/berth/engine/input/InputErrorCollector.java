package dev.berth.engine.input;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** Reads on past a refused part, so that all of a file's errors are told at once. */
public final class InputErrorCollector {
    private InputErrorCollector() {}

    /** Reads every item, then throws if any was refused. */
    public static <T, R> List<R> map(Collection<T> items, Function<T, R> read) {
        List<R> results = new ArrayList<>(items.size());
        each(items, item -> results.add(read.apply(item)));
        return results;
    }

    public static <T> void each(Collection<T> items, Consumer<T> read) {
        Map<String, InputException> found = new LinkedHashMap<>();
        for (T item : items) {
            try {
                read.accept(item);
            } catch (InputException refused) {
                // An alias repeats its anchor's faults.
                refused.all().forEach(each -> found.putIfAbsent(each.describe(), each));
                if (found.size() >= InputLimits.ERRORS) {
                    break;
                }
            }
        }
        if (!found.isEmpty()) {
            List<InputException> all =
                    found.values().stream().limit(InputLimits.ERRORS).toList();
            throw all.get(0).and(all.subList(1, all.size()));
        }
    }

    /** Runs every step, then throws if any was refused. */
    public static void all(Runnable... steps) {
        each(List.of(steps), Runnable::run);
    }
}
