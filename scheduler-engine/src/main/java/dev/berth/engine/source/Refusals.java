package dev.berth.engine.source;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** Reads on past a refused part, so that all of a file's errors are told at once. */
public final class Refusals {
    private final Map<String, InputException> found = new LinkedHashMap<>();

    /** Reads every item, then throws if any was refused. */
    public static <T, R> List<R> map(Collection<T> items, Function<T, R> read) {
        Refusals refusals = new Refusals();
        List<R> results = new ArrayList<>(items.size());
        items.forEach(item -> refusals.attempt(() -> results.add(read.apply(item))));
        refusals.throwIfAny();
        return results;
    }

    public static <T> void each(Collection<T> items, Consumer<T> read) {
        Refusals refusals = new Refusals();
        items.forEach(item -> refusals.attempt(() -> read.accept(item)));
        refusals.throwIfAny();
    }

    /** Runs every step, then throws if any was refused. */
    public static void all(Runnable... steps) {
        each(List.of(steps), Runnable::run);
    }

    private void attempt(Runnable step) {
        if (found.size() < Limits.ERRORS) {
            try {
                step.run();
            } catch (InputException refused) {
                // An alias repeats its anchor's faults.
                refused.all().forEach(each -> found.putIfAbsent(each.describe(), each));
            }
        }
    }

    private void throwIfAny() {
        if (!found.isEmpty()) {
            List<InputException> all =
                    found.values().stream().limit(Limits.ERRORS).toList();
            throw all.get(0).and(all.subList(1, all.size()));
        }
    }
}
