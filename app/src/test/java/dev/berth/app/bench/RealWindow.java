package dev.berth.app.bench;

import dev.berth.app.ConsoleLauncher;
import dev.berth.views.services.ConsoleThreads;
import dev.berth.views.shell.ConsoleWindow;
import dev.berth.views.shell.NativeFilePicker;
import dev.berth.views.workbench.ApplicationModels;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import javafx.application.Platform;
import javafx.stage.Stage;

/** A console in a real window, on a data folder of its own. */
final class RealWindow {
    private RealWindow() {}

    static ApplicationModels open(Path file) throws IOException {
        Map<String, String> environment =
                Map.of("BERTH_HOME", Files.createTempDirectory("berth").toString());
        CompletableFuture<ConsoleWindow> started = new CompletableFuture<>();
        Platform.startup(() -> {
            Stage stage = new Stage();
            ConsoleThreads threads = new ConsoleThreads(
                    Platform::runLater,
                    ConsoleThreads.lowPriorityThread("berth-planner"),
                    Executors.newSingleThreadExecutor(),
                    Executors.newCachedThreadPool());
            ConsoleWindow shell = new ConsoleWindow(
                    stage,
                    ConsoleLauncher.createServices(environment, new NativeFilePicker(stage), threads),
                    List.of(file));
            shell.show();
            started.complete(shell);
        });
        return started.join().workbench();
    }

    static <T> T onFx(Supplier<T> question) {
        return CompletableFuture.supplyAsync(question, Platform::runLater).join();
    }

    /** Waits for something that the window makes after its first frame. */
    static <T> T awaited(Supplier<T> question) {
        T answer = onFx(question);
        for (; answer == null; answer = onFx(question)) {
            LockSupport.parkNanos(1_000_000);
        }
        return answer;
    }
}
