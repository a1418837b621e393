package dev.berth.views.state.recording;

import static java.util.Objects.requireNonNull;

import dev.berth.engine.capacity.SearchProgress;
import dev.berth.engine.history.RecordedSeries;
import dev.berth.engine.history.Recording;
import dev.berth.engine.history.RecordingReplay;
import dev.berth.engine.history.WaitingEpisode;
import dev.berth.engine.input.InputException;
import dev.berth.resources.Embedded;
import dev.berth.service.ClusterConnector;
import dev.berth.service.failure.FailureMessages;
import dev.berth.service.recording.RecordingStore;
import dev.berth.service.recording.RecordingStores;
import dev.berth.views.services.ConsoleThreads;
import dev.berth.views.state.planning.BackgroundPlanner;
import dev.berth.views.state.selection.Selection;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.jspecify.annotations.Nullable;

/** The recording that the Timeline shows, and the moment of it that the other views show in place of the present. */
public final class TimelineModel {
    /** A store, as far as it was written when it was last read. */
    public record Loaded(RecordingStore history, Recording recording, Map<String, RecordedSeries> lanes) {}

    private final ClusterConnector clusters;
    private final BackgroundPlanner planner;
    private final Selection selection;
    private final ConsoleThreads threads;
    private final ObjectProperty<@Nullable Loaded> loaded = new SimpleObjectProperty<>();
    private final ObjectProperty<@Nullable Instant> cursor = new SimpleObjectProperty<>();
    private final BooleanProperty withFiles = new SimpleBooleanProperty();
    private final BooleanProperty opened = new SimpleBooleanProperty();
    private final StringProperty trouble = new SimpleStringProperty("");
    private @Nullable RecordingStore source;
    private @Nullable String wanted;
    private boolean stale;
    private boolean loading;
    private boolean watched;

    /** Whether to go to a wait once the recording is read, since there is no present to show. */
    private boolean opensAtAWait;

    public TimelineModel(
            ClusterConnector clusters, ConsoleThreads threads, BackgroundPlanner planner, Selection selection) {
        this.clusters = clusters;
        this.planner = planner;
        this.selection = selection;
        this.threads = threads;
        withFiles.addListener((property, before, after) -> show());
        // One plan at a time, so that a drag shows as many moments as can be planned, and ends on its last.
        planner.busy().addListener((property, before, busy) -> {
            if (!busy) {
                threads.ui().execute(this::showIfIdle);
            }
        });
    }

    public ReadOnlyObjectProperty<@Nullable Loaded> loaded() {
        return loaded;
    }

    /** Null in the present. */
    public ReadOnlyObjectProperty<@Nullable Instant> cursor() {
        return cursor;
    }

    /** Whether the open files are planned on the moment, as they are on a live cluster. */
    public BooleanProperty withFiles() {
        return withFiles;
    }

    /** Why the store cannot be read or written; empty if it can. */
    public StringProperty trouble() {
        return trouble;
    }

    /** Takes a path that is named like a store, and says whether it did. */
    public boolean opens(Path path) {
        boolean store = RecordingStores.isStore(path);
        if (store) {
            open(path);
        }
        return store;
    }

    /** Whether a recording is shown for its own sake, rather than because its cluster is connected. */
    public ReadOnlyBooleanProperty opened() {
        return opened;
    }

    /** Picks an episode's workload in every view, once its moment is planned. */
    public void pick(WaitingEpisode episode) {
        wanted = episode.identity();
        threads.ui().execute(this::showIfIdle);
    }

    public void open(Path store) {
        follow(clusters.histories().open(store), true);
    }

    public void openExample() {
        try {
            follow(clusters.histories().open(Embedded.RECORDED, Embedded.recording()), true);
        } catch (InputException failed) {
            trouble.set(failed.describe());
        }
    }

    /** Null for none. */
    public void follow(@Nullable RecordingStore history, boolean atAWait) {
        source = history;
        opensAtAWait = atAWait;
        moveTo(null);
        loaded.set(null);
        trouble.set("");
        opened.set(atAWait);
        if (atAWait) {
            grown(requireNonNull(history));
        }
    }

    /** A store is read again only while a view shows it. */
    public void watched(boolean shown) {
        watched = shown;
        load();
    }

    public void grown(RecordingStore history) {
        stale |= history.equals(source);
        load();
    }

    private void load() {
        RecordingStore history = source;
        if (history == null || !stale || loading || !(watched || opensAtAWait)) {
            return;
        }
        stale = false;
        loading = true;
        threads.ask(
                threads.network(),
                () -> new Loaded(history, history.recording(), history.lanes()),
                read -> done(history, () -> adopt(read)),
                failed -> done(history, () -> trouble.set(FailureMessages.describe(failed))));
    }

    private void done(RecordingStore history, Runnable outcome) {
        loading = false;
        if (history.equals(source)) {
            outcome.run();
        }
        load();
    }

    private void adopt(Loaded read) {
        loaded.set(read);
        if (opensAtAWait) {
            opensAtAWait = false;
            Optional<WaitingEpisode> longest = read.recording.episodes().stream()
                    .filter(episode -> !episode.cause().isPassing())
                    .max(Comparator.comparing(WaitingEpisode::length));
            moveTo(longest.map(WaitingEpisode::middle).orElse(read.recording.last()));
            longest.ifPresent(this::pick);
        }
    }

    /** Goes to the recorded time that is nearest, or with null to the present. */
    public void moveTo(@Nullable Instant time) {
        Loaded shown = loaded.get();
        cursor.set(
                time == null || shown == null ? null : shown.recording.nearest(time.truncatedTo(ChronoUnit.SECONDS)));
        showIfIdle();
    }

    private void showIfIdle() {
        if (cursor.get() == null || !planner.busy().get()) {
            show();
        }
        if (wanted != null && !planner.busy().get()) {
            planner.outcomes().stream()
                    .filter(outcome -> outcome.workload().identity().equals(wanted))
                    .findFirst()
                    .ifPresent(outcome -> selection.pickWorkload(outcome.name()));
            wanted = null;
        }
    }

    private void show() {
        Loaded shown = loaded.get();
        Instant time = cursor.get();
        planner.showMoment(
                shown == null || time == null
                        ? null
                        : new BackgroundPlanner.Moment(shown.history, time, withFiles.get()));
    }

    /** What plans a period again with the files that are open now. It may run on any thread. */
    public Function<SearchProgress, RecordingReplay> replay(Loaded shown, Instant since, Instant until) {
        Supplier<BackgroundPlanner.Opened> files = planner.openFiles();
        return progress -> {
            BackgroundPlanner.Opened opened = files.get();
            return shown.history.replay(
                    shown.recording, since, until, opened.service().inputs(opened.request()), progress);
        };
    }
}
