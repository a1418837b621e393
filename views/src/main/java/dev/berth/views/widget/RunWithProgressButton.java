package dev.berth.views.widget;

import dev.berth.engine.capacity.SearchProgress;
import dev.berth.engine.input.InputException;
import dev.berth.service.failure.FailureMessages;
import dev.berth.views.services.ConsoleThreads;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import javafx.geometry.Pos;
import javafx.scene.control.Button;
import javafx.scene.control.ProgressBar;
import javafx.scene.layout.HBox;

/** A button that starts a long job on a background thread, with a progress bar and a Cancel button. */
public class RunWithProgressButton extends HBox {
    private final ConsoleThreads threads;
    private final Button start;
    private final ProgressBar bar = new ProgressBar(0);
    private final Button cancel = Controls.button("Cancel", null, this::cancel, "quiet");
    private AtomicBoolean cancelled = new AtomicBoolean();

    public RunWithProgressButton(ConsoleThreads threads, Button start) {
        super(8, start);
        this.threads = threads;
        this.start = start;
        setAlignment(Pos.CENTER_LEFT);
        start.setMinWidth(USE_PREF_SIZE);
        getChildren().addAll(bar, cancel);
        setBusy(false);
    }

    private void setBusy(boolean on) {
        start.setDisable(on);
        Stream.of(bar, cancel).forEach(node -> Controls.setShown(node, on));
    }

    public final void cancel() {
        cancelled.set(true);
        setBusy(false);
    }

    public final <T> void run(Function<SearchProgress, T> work, Consumer<T> answer, Consumer<String> refusal) {
        cancel();
        AtomicBoolean thisJobCancelled = new AtomicBoolean();
        cancelled = thisJobCancelled;
        bar.setProgress(-1);
        setBusy(true);
        AtomicInteger percent = new AtomicInteger();
        SearchProgress progress = new SearchProgress(thisJobCancelled::get, done -> {
            if (percent.getAndSet((int) (done * 100)) != (int) (done * 100)) {
                threads.ui().execute(() -> bar.setProgress(done));
            }
        });
        threads.runInBackground(
                threads.network(),
                () -> work.apply(progress),
                found -> end(thisJobCancelled, () -> answer.accept(found)),
                failed -> end(
                        thisJobCancelled,
                        () -> refusal.accept(
                                failed instanceof InputException
                                        ? String.valueOf(failed.getMessage())
                                        : FailureMessages.describe(failed))));
    }

    private void end(AtomicBoolean wasCancelled, Runnable report) {
        if (!wasCancelled.get()) {
            setBusy(false);
            report.run();
        }
    }

    @Override
    public void requestFocus() {
        start.requestFocus();
    }
}
