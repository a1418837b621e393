package dev.berth.views.capacity;

import dev.berth.engine.capacity.Progress;
import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.source.InputException;
import dev.berth.engine.source.Lists;
import dev.berth.engine.source.SourceText;
import dev.berth.views.model.Result;
import dev.berth.views.model.Workbench;
import dev.berth.views.widget.Ui;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.geometry.Pos;
import javafx.scene.control.Button;
import javafx.scene.control.ProgressBar;
import javafx.scene.layout.HBox;
import org.jspecify.annotations.Nullable;

/** A button that starts a long search beside the planner, with its progress and a way to cancel it. */
final class SearchBar extends HBox {
    private final Workbench bench;
    private final Button start;
    private final ProgressBar bar = new ProgressBar(0);
    private final Button cancel = Ui.button("Cancel", null, this::cancel, "quiet");
    private AtomicBoolean cancelled = new AtomicBoolean();
    private @Nullable Result searched;

    /** {@code outdated} is told when the inputs are no longer those that were searched. */
    SearchBar(Workbench bench, Button start, Runnable outdated) {
        super(8, start);
        this.bench = bench;
        this.start = start;
        setAlignment(Pos.CENTER_LEFT);
        start.setMinWidth(USE_PREF_SIZE);
        getChildren().addAll(bar, cancel);
        busy(false);
        bench.planning.result().addListener((property, before, after) -> {
            if (searched != null
                    && (after == null
                            || !texts(after).equals(texts(searched))
                            || !after.analysis()
                                    .scenario()
                                    .rules()
                                    .equals(searched.analysis().scenario().rules()))) {
                searched = null;
                cancel();
                outdated.run();
            }
        });
    }

    private static List<String> texts(Result result) {
        return Lists.map(result.sources(), SourceText::text);
    }

    private void busy(boolean on) {
        start.setDisable(on);
        Stream.of(bar, cancel).forEach(node -> Ui.show(node, on));
    }

    private void cancel() {
        cancelled.set(true);
        busy(false);
    }

    <T> void run(BiFunction<DryRun, Progress, T> search, Consumer<T> answer, Consumer<String> refusal) {
        cancel();
        Result asked = bench.planning.result().get();
        if (asked == null) {
            refusal.accept("Nothing is planned yet.");
            return;
        }
        searched = asked;
        AtomicBoolean mine = new AtomicBoolean();
        cancelled = mine;
        bar.setProgress(-1);
        busy(true);
        Executor ui = bench.outside.threads().ui();
        AtomicInteger percent = new AtomicInteger();
        Progress progress = new Progress(mine::get, done -> {
            if (percent.getAndSet((int) (done * 100)) != (int) (done * 100)) {
                ui.execute(() -> bar.setProgress(done));
            }
        });
        bench.outside.threads().network().execute(() -> {
            Runnable report;
            try {
                T found = search.apply(asked.run(), progress);
                report = () -> answer.accept(found);
            } catch (RuntimeException failed) {
                report = () -> refusal.accept(
                        failed instanceof InputException
                                ? String.valueOf(failed.getMessage())
                                : "Berth has a fault here: " + failed);
            }
            Runnable ending = report;
            ui.execute(() -> {
                if (!mine.get()) {
                    busy(false);
                    ending.run();
                }
            });
        });
    }

@Override
public void requestFocus() {
    start.requestFocus();
}
}
