package dev.berth.views.picture;

import dev.berth.views.services.ConsoleThreads;
import dev.berth.views.state.planning.ShownPlan;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javafx.application.Platform;
import org.jspecify.annotations.Nullable;

/**
 * Computes a value for a picture: immediately for a small plan, and on a background thread for a large one. A queued
 * request is skipped if a newer one has arrived.
 */
public final class LatestOnlyBackgroundTask<T> {
    private static final int MAX_ITEMS_ON_FX_THREAD = 300;

    /**
     * The pictures' own thread. It is separate from the planner's, so that a picture can be resized while a plan is
     * computed.
     */
    static final Executor WORKER = ConsoleThreads.lowPriorityThread("pictures");

    private final Consumer<T> receiver;
    private final AtomicLong latestRequest = new AtomicLong();
    private long latestDelivered;

    public LatestOnlyBackgroundTask(Consumer<T> receiver) {
        this.receiver = receiver;
    }

    public static boolean isLarge(@Nullable ShownPlan shownPlan) {
        return shownPlan != null
                && shownPlan.nodes().size() + shownPlan.workloadOrder().size() > MAX_ITEMS_ON_FX_THREAD;
    }

    public void compute(boolean large, Supplier<T> work) {
        long request = latestRequest.incrementAndGet();
        if (!large) {
            receive(request, work.get());
            return;
        }
        WORKER.execute(() -> {
            if (request == latestRequest.get()) {
                T value = work.get();
                Platform.runLater(() -> receive(request, value));
            }
        });
    }

    /** Discards the results of all requests made so far. */
    public void cancel() {
        latestDelivered = latestRequest.incrementAndGet();
    }

    private void receive(long request, T value) {
        if (request > latestDelivered) {
            latestDelivered = request;
            receiver.accept(value);
        }
    }
}
