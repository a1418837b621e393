package dev.berth.views.state.connection;

import static java.util.Objects.requireNonNull;

import dev.berth.engine.format.scenario.LiveScenario;
import dev.berth.engine.input.InputException;
import dev.berth.engine.wording.Words;
import dev.berth.service.failure.FailureMessages;
import dev.berth.service.live.Connection;
import dev.berth.service.live.LiveCluster;
import dev.berth.service.live.Snapshot;
import dev.berth.views.services.ConsoleServices;
import dev.berth.views.services.ConsoleThreads;
import dev.berth.views.state.documents.OpenDocuments;
import dev.berth.views.state.planning.BackgroundPlanner;
import dev.berth.views.state.recording.TimelineModel;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javafx.beans.property.IntegerProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.beans.property.SimpleIntegerProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import org.jspecify.annotations.Nullable;

/** The connection to a live cluster. It keeps the last good snapshot when the cluster goes away, and keeps trying. */
public final class LiveConnectionModel {
    private static final Duration REFRESH = Duration.ofSeconds(5);
    private static final Duration AGES_LAST = Duration.ofMinutes(1);

    private final ConsoleServices outside;
    private final TimelineModel past;
    private final ConsoleThreads threads;
    private final BackgroundPlanner planning;
    private final OpenDocuments workspace;
    private final ObservableList<Connection> saved = FXCollections.observableArrayList();
    private final ObjectProperty<@Nullable Connection> connection = new SimpleObjectProperty<>();
    private final ObjectProperty<@Nullable Instant> readAt = new SimpleObjectProperty<>();
    private final StringProperty trouble = new SimpleStringProperty("");
    private final IntegerProperty journalChanges = new SimpleIntegerProperty();
    /** By address, for as long as the console runs; never stored. */
    private final Map<String, String> tokens = new HashMap<>();

    private @Nullable LiveCluster cluster;
    private @Nullable LiveRecorder recorder;
    private boolean reading;
    private Instant lastTry = Instant.MIN;

    public LiveConnectionModel(
            ConsoleServices outside, OpenDocuments workspace, BackgroundPlanner planning, TimelineModel past) {
        this.outside = outside;
        this.past = past;
        this.workspace = workspace;
        this.planning = planning;

        threads = outside.threads();
    }

    public ObservableList<Connection> saved() {
        return saved;
    }

    /** Null while offline. */
    public ReadOnlyObjectProperty<@Nullable Connection> connection() {
        return connection;
    }

    public ReadOnlyObjectProperty<@Nullable Instant> readAt() {
        return readAt;
    }

    /** Why the last read failed; empty if it did not. */
    public ReadOnlyStringProperty trouble() {
        return trouble;
    }

    public IntegerProperty journalChanges() {
        return journalChanges;
    }

    public Optional<LiveCluster> cluster() {
        return Optional.ofNullable(cluster);
    }

    /** Saves the connection and starts reading. Throws {@link InputException} if it is malformed. An empty token keeps the one given before. */
    public void connect(Connection wanted, String token) {
        LiveCluster opened = outside.clusters().connect(wanted, token.isBlank() ? tokens.get(wanted.address()) : token);
        disconnect();
        if (!token.isBlank()) {
            tokens.put(wanted.address(), token);
        }
        saved.setAll(Stream.concat(
                        Stream.of(wanted),
                        saved.stream().filter(other -> !other.name().equals(wanted.name())))
                .toList());
        cluster = opened;
        recorder = new LiveRecorder(outside, wanted, past);
        past.follow(recorder.history, false);
        connection.set(wanted);
        refresh();
    }

    public void disconnect() {
        cluster().ifPresent(open -> threads.network().execute(open::close));
        cluster = null;
        Optional.ofNullable(recorder).ifPresent(LiveRecorder::close);
        recorder = null;
        past.follow(null, false);
        reading = false;
        connection.set(null);
        readAt.set(null);
        trouble.set("");
        planning.snapshot().set(null);
    }

    /** Called every second or so. */
    public void tick(Instant now) {
        if (lastTry.isBefore(now.minus(REFRESH))) {
            refresh();
        }
    }

    public void refresh() {
        LiveCluster asked = cluster;
        if (asked == null || reading) {
            return;
        }
        reading = true;
        Supplier<Snapshot> read = () -> {
            Snapshot snapshot = asked.read();
            // Printed here, so that the FX thread finds the text ready.
            snapshot.running().text();
            return snapshot;
        };
        threads.ask(
                threads.network(),
                read,
                snapshot -> done(asked, snapshot, ""),
                failed -> done(asked, null, FailureMessages.describe(failed)));
    }

    private void done(LiveCluster asked, @Nullable Snapshot snapshot, String why) {
        if (!asked.equals(cluster)) {
            return;
        }
        reading = false;
        lastTry = Instant.now();
        trouble.set(why);
        if (snapshot == null) {
            requireNonNull(recorder).miss(why);
            return;
        }
        requireNonNull(recorder).add(snapshot);
        Snapshot before = planning.snapshot().get();
        if (before == null) {
            workspace.closeUntouchedExample();
        }
        // The ages of work grow although nothing changes.
        if (before == null
                || !texts(before).equals(texts(snapshot))
                || before.taken().isBefore(snapshot.taken().minus(AGES_LAST))) {
            planning.snapshot().set(snapshot);
        }
        readAt.set(snapshot.taken());
    }

    private static List<String> texts(Snapshot snapshot) {
        return Stream.concat(Stream.of(snapshot.running().text()), Stream.ofNullable(snapshot.manifest()))
                .map(source -> LiveScenario.timeless(source.text()))
                .toList();
    }

    /** The age of the data, in words. */
    public String age(Instant now) {
        Instant read = readAt.get();
        if (read == null && connection.get() == null) {
            return "";
        }
        if (read == null) {
            return trouble.get().isEmpty() ? "connecting…" : "not connected";
        }
        Duration age = read.isAfter(now) ? Duration.ZERO : Duration.between(read, now);
        return (trouble.get().isEmpty() ? "read " : "unreachable; last read ") + Words.briefly(age) + " ago";
    }
}
