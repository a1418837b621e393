package dev.berth.views.picture;

import dev.berth.views.state.planning.ShownPlan;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javafx.application.Platform;
import org.jspecify.annotations.Nullable;

/** Works out a picture's newest state: at once for a small plan, else off the FX thread, where a newer request overtakes one that waits. */
public final class LatestOnlyWorker<T> {
    private static final int MOST_AT_ONCE = 300;

    /** Not the planner's thread, so that a picture follows its window while a plan is made. */
    static final Executor WORKER = Executors.newSingleThreadExecutor(work -> {
        Thread thread = new Thread(work, "pictures");
        thread.setDaemon(true);
        return thread;
    });

    private final Consumer<T> receiver;
    private final AtomicLong asked = new AtomicLong();
    private long received;

    public LatestOnlyWorker(Consumer<T> receiver) {
        this.receiver = receiver;
    }

    public static boolean isLarge(@Nullable ShownPlan result) {
        return result != null && result.cards().size() + result.order().size() > MOST_AT_ONCE;
    }

    public void compute(boolean large, Supplier<T> work) {
        long turn = asked.incrementAndGet();
        if (!large) {
            receive(turn, work.get());
            return;
        }
        WORKER.execute(() -> {
            if (turn == asked.get()) {
                T value = work.get();
                Platform.runLater(() -> receive(turn, value));
            }
        });
    }

    /** Drops what is under way. */
    public void cancel() {
        received = asked.incrementAndGet();
    }

    private void receive(long turn, T value) {
        if (turn > received) {
            received = turn;
            receiver.accept(value);
        }
    }
}
