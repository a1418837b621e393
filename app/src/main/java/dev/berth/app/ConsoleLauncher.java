package dev.berth.app;

import dev.berth.app.live.dashboard.DashboardClient;
import dev.berth.app.project.LocalProjectReader;
import dev.berth.app.push.HttpClusterGateway;
import dev.berth.app.store.DataFolderLocator;
import dev.berth.app.store.FileConsoleStateStore;
import dev.berth.app.store.LocalTextFiles;
import dev.berth.service.failure.InternalFaultLog;
import dev.berth.views.services.ConsoleServices;
import dev.berth.views.services.ConsoleThreads;
import dev.berth.views.services.FilePicker;
import dev.berth.views.shell.ConsoleWindow;
import dev.berth.views.shell.NativeFilePicker;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.logging.Logger;
import javafx.application.Application;
import javafx.application.Platform;
import javafx.stage.Stage;

/** Starts JavaFX, and wires the console to the disk and the network. */
public final class ConsoleLauncher {
    /**
     * The logger on which {@link #open} sets a filter to hide a JavaFX warning. It is kept in a field, because a logger
     * that nothing refers to may be garbage collected, and the filter would be lost with it.
     */
    private static final Logger JAVAFX_LOG = Logger.getLogger("javafx");

    private ConsoleLauncher() {}

    /**
     * Opens the console and blocks until its window is closed. Returns the reason if it cannot open, and otherwise
     * empty.
     */
    static Optional<String> open(List<Path> files, Map<String, String> environment) {
        // JavaFX warns when it is loaded from the class path, but a single runnable jar has no other place for it.
        JAVAFX_LOG.setFilter(
                entry -> !String.valueOf(entry.getMessage()).startsWith("Unsupported JavaFX configuration"));
        System.setProperty("prism.lcdtext", "false");
        ExecutorService writer = Executors.newSingleThreadExecutor(ConsoleLauncher::daemon);
        ConsoleThreads threads = new ConsoleThreads(
                Platform::runLater,
                ConsoleThreads.lowPriorityThread("berth-planner"),
                writer,
                Executors.newCachedThreadPool(ConsoleLauncher::daemon));
        // Read the settings once now, so that the JSON library loads while the toolkit starts.
        writer.execute(() -> new FileConsoleStateStore(DataFolderLocator.of(environment)).settings());
        CompletableFuture<Optional<String>> closed = new CompletableFuture<>();
        try {
            Platform.startup(() -> {
                try {
                    show(files, environment, threads, () -> closed.complete(Optional.empty()));
                } catch (RuntimeException fault) {
                    closed.complete(Optional.of("The console could not start. " + InternalFaultLog.report(fault)));
                }
            });
        } catch (RuntimeException | LinkageError noToolkit) {
            return Optional.of("JavaFX could not start: " + noToolkit.getMessage()
                    + ". It needs a display that it can open, a jar built for this processor and, on Linux, GTK 3. "
                    + ConsolePrerequisites.USE_COMMANDS);
        }
        Optional<String> failure = closed.join();
        // Wait for the queued file writes, so that the last settings are saved before the process exits.
        CompletableFuture.runAsync(() -> {}, writer).join();
        return failure;
    }

    private static void show(
            List<Path> files, Map<String, String> environment, ConsoleThreads threads, Runnable onClosed) {
        Stage stage = new Stage();
        ConsoleWindow window =
                new ConsoleWindow(stage, createServices(environment, new NativeFilePicker(stage), threads), files);
        Thread.setDefaultUncaughtExceptionHandler((thread, fault) -> {
            String message = InternalFaultLog.report(fault);
            Platform.runLater(() -> window.showNotice(message + " Your text is safe."));
        });
        stage.setOnHidden(hidden -> onClosed.run());
        window.show();
    }

    public static ConsoleServices createServices(
            Map<String, String> environment, FilePicker picker, ConsoleThreads threads) {
        return new ConsoleServices(
                new LocalTextFiles(),
                new FileConsoleStateStore(DataFolderLocator.of(environment)),
                new HttpClusterGateway(environment, DashboardClient.TIMEOUT),
                new LocalProjectReader(environment),
                picker,
                ConsoleLauncher::browse,
                threads);
    }

    /**
     * Opens an address in the user's browser. JavaFX offers that only through an {@link Application}, so this creates a
     * dummy one, which need not be launched.
     */
    private static void browse(String address) {
        new Application() {
            @Override
            public void start(Stage unused) {}
        }.getHostServices().showDocument(address);
    }

    private static Thread daemon(Runnable work) {
        Thread thread = new Thread(work, "berth-worker");
        thread.setDaemon(true);
        return thread;
    }
}
