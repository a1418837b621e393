package dev.berth.views.services;

import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The executors on which the console runs its work.
 *
 * @param ui runs work on the FX thread
 * @param planner a single thread, because a plan is not thread-safe
 * @param files a single thread, so that writes keep their order
 * @param network a pool, for requests and other slow work
 */
public record ConsoleThreads(Executor ui, Executor planner, Executor files, Executor network) {
    /** Returns one thread for long computations. Its priority is low, so that it gives way to the window's thread. */
    @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on the priority.
    public static Executor lowPriorityThread(String name) {
        return Executors.newSingleThreadExecutor(work -> {
            Thread thread = new Thread(work, name);
            thread.setDaemon(true);
            thread.setPriority(Thread.MIN_PRIORITY);
            return thread;
        });
    }

    /**
     * Runs {@code work} on the executor {@code executor}, and then passes its result or its exception to a callback on the FX
     * thread.
     */
    public <T> void runInBackground(
            Executor executor, Supplier<T> work, Consumer<T> answer, Consumer<RuntimeException> failure) {
        executor.execute(() -> {
            try {
                T found = work.get();
                ui.execute(() -> answer.accept(found));
            } catch (RuntimeException failed) {
                ui.execute(() -> failure.accept(failed));
            }
        });
    }
}
