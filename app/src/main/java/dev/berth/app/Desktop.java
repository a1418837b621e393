package dev.berth.app;

import dev.berth.app.live.Dashboard;
import dev.berth.app.project.LocalProjects;
import dev.berth.app.push.RayClusters;
import dev.berth.app.store.FolderStore;
import dev.berth.app.store.Home;
import dev.berth.app.store.LocalDisk;
import dev.berth.views.model.FilePicker;
import dev.berth.views.model.Outside;
import dev.berth.views.model.Threads;
import dev.berth.views.shell.NativeFilePicker;
import dev.berth.views.shell.Shell;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.logging.Level;
import java.util.logging.Logger;
import javafx.application.Platform;
import javafx.stage.Stage;

/** Starts JavaFX, and wires the console to the disk and the network. */
public final class Desktop {
    /** Held, because the log manager forgets a logger's filter along with the logger. */
    private static final Logger JAVAFX_LOG = Logger.getLogger("javafx");

    private static final String NO_DISPLAY =
            "There is no display to open the console on. `berth plan FILE...` gives the same answers as text.";

    private Desktop() {}

    /** Returns when the window is closed, or at once with the reason why it cannot open. */
    static Optional<String> open(List<Path> files, Map<String, String> environment) {
        if (System.getProperty("os.name", "").equals("Linux")
                && environment.getOrDefault("DISPLAY", "").isEmpty()) {
            return Optional.of(NO_DISPLAY);
        }
        // JavaFX objects to the class path, which is where one jar for every Java must put it.
        JAVAFX_LOG.setFilter(
                entry -> !String.valueOf(entry.getMessage()).startsWith("Unsupported JavaFX configuration"));
        System.setProperty("prism.lcdtext", "false");
        ExecutorService writer = Executors.newSingleThreadExecutor(Desktop::daemon);
        Threads threads = new Threads(
                Platform::runLater,
                Executors.newSingleThreadExecutor(Desktop::daemon),
                writer,
                Executors.newCachedThreadPool(Desktop::daemon));
        // The first read loads the JSON library, which can happen while the toolkit starts.
        writer.execute(() -> new FolderStore(Home.of(environment)).settings());
        CompletableFuture<Optional<String>> closed = new CompletableFuture<>();
        try {
            Platform.startup(() -> {
                try {
                    show(files, environment, threads, () -> closed.complete(Optional.empty()));
                } catch (RuntimeException fault) {
                    closed.complete(Optional.of("The console could not start: " + fault));
                }
            });
        } catch (RuntimeException | LinkageError noToolkit) {
            return Optional.of(NO_DISPLAY + " (On Linux the console needs GTK 3.)");
        }
        Optional<String> failure = closed.join();
        // The last settings may still be on their way to the disk.
        CompletableFuture.runAsync(() -> {}, writer).join();
        return failure;
    }

    private static void show(List<Path> files, Map<String, String> environment, Threads threads, Runnable onClosed) {
        Stage stage = new Stage();
        Shell shell = new Shell(stage, outside(environment, new NativeFilePicker(stage), threads), files);
        Thread.setDefaultUncaughtExceptionHandler((thread, fault) -> {
            JAVAFX_LOG.log(Level.SEVERE, "A fault in Berth", fault);
            Platform.runLater(() -> shell.bench()
                    .notice
                    .set("Berth has a fault here, which is worth reporting: "
                            + fault.getClass().getSimpleName() + ". Your text is safe."));
        });
        stage.setOnHidden(hidden -> onClosed.run());
        shell.show();
    }

    public static Outside outside(Map<String, String> environment, FilePicker picker, Threads threads) {
        return new Outside(
                new LocalDisk(),
                new FolderStore(Home.of(environment)),
                new RayClusters(environment, Dashboard.TIMEOUT),
                new LocalProjects(environment),
                picker,
                threads);
    }

    private static Thread daemon(Runnable work) {
        Thread thread = new Thread(work, "berth-worker");
        thread.setDaemon(true);
        return thread;
    }
}
