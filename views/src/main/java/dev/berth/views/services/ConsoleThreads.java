package dev.berth.views.services;

import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Where work runs.
 *
 * @param planner one thread, because a plan is not thread-safe
 * @param files one thread, so that writes keep their order
 */
public record ConsoleThreads(Executor ui, Executor planner, Executor files, Executor network) {
    /** Does work beside the FX thread, which then hears what came of it. */
    public <T> void runInBackground(
            Executor on, Supplier<T> work, Consumer<T> answer, Consumer<RuntimeException> failure) {
        on.execute(() -> {
            try {
                T found = work.get();
                ui.execute(() -> answer.accept(found));
            } catch (RuntimeException failed) {
                ui.execute(() -> failure.accept(failed));
            }
        });
    }
}
