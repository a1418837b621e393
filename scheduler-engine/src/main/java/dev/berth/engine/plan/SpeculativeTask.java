package dev.berth.engine.plan;

import dev.berth.engine.collect.Lists;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

/**
 * Work that a spare thread may begin before its result is asked for. If none has, whoever asks does it, so the result
 * never depends on there being such a thread.
 */
public final class SpeculativeTask<T> {
    private final FutureTask<T> task;

    public SpeculativeTask(Supplier<T> work) {
        task = new FutureTask<>(work::get);
    }

    public SpeculativeTask<T> offerTo(Executor spare) {
        spare.execute(task);
        return this;
    }

    /** The results in order. What nobody has begun is done first, rather than waiting for what is under way. */
    public static <T> List<T> all(List<SpeculativeTask<T>> works) {
        works.forEach(each -> each.task.run());
        return Lists.map(works, SpeculativeTask::get);
    }

    /** Throws what the work threw. */
    public T get() {
        task.run();
        try {
            return task.get();
        } catch (ExecutionException failed) {
            if (failed.getCause() instanceof Error error) {
                throw error;
            }
            throw failed.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(failed);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }
}
