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
    public record LoadedRecording(RecordingStore store, Recording recording, Map<String, RecordedSeries> series) {}

    private final ClusterConnector clusters;
    private final BackgroundPlanner planner;
    private final Selection selection;
    private final ConsoleThreads threads;
    private final ObjectProperty<@Nullable LoadedRecording> loaded = new SimpleObjectProperty<>();
    private final ObjectProperty<@Nullable Instant> cursor = new SimpleObjectProperty<>();
    private final BooleanProperty withFiles = new SimpleBooleanProperty();
    private final BooleanProperty standalone = new SimpleBooleanProperty();
    private final StringProperty storeError = new SimpleStringProperty("");
    private @Nullable RecordingStore store;
    private @Nullable String workloadToSelect;
    private boolean stale;
    private boolean loading;
    private boolean setVisible;

    /** Whether to go to a wait once the recording is read, since there is no present to show. */
    private boolean opensAtLongestWait;

    public TimelineModel(
            ClusterConnector clusters, ConsoleThreads threads, BackgroundPlanner planner, Selection selection) {
        this.clusters = clusters;
        this.planner = planner;
        this.selection = selection;
        this.threads = threads;
        withFiles.addListener((property, before, after) -> showMoment());
        // One plan at a time, so that a drag shows as many moments as can be planned, and ends on its last.
        planner.busy().addListener((property, before, busy) -> {
            if (!busy) {
                threads.ui().execute(this::showIfIdle);
            }
        });
    }

    public ReadOnlyObjectProperty<@Nullable LoadedRecording> loaded() {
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
    public StringProperty storeError() {
        return storeError;
    }

    /** Takes a path that is named like a store, and says whether it did. */
    public boolean openIfRecording(Path path) {
        boolean store = RecordingStores.isStore(path);
        if (store) {
            open(path);
        }
        return store;
    }

    /** Whether a recording is shown for its own sake, rather than because its cluster is connected. */
    public ReadOnlyBooleanProperty standalone() {
        return standalone;
    }

    /** Picks an episode's workload in every view, once its moment is planned. */
    public void selectEpisode(WaitingEpisode episode) {
        workloadToSelect = episode.identity();
        threads.ui().execute(this::showIfIdle);
    }

    public void open(Path store) {
        follow(clusters.histories().open(store), true);
    }

    public void openExample() {
        try {
            follow(clusters.histories().open(Embedded.RECORDED, Embedded.recording()), true);
        } catch (InputException failed) {
            storeError.set(failed.describe());
        }
    }

    /** Null for none. */
    public void follow(@Nullable RecordingStore recordingStore, boolean openedAlone) {
        store = recordingStore;
        opensAtLongestWait = openedAlone;
        moveTo(null);
        loaded.set(null);
        storeError.set("");
        standalone.set(openedAlone);
        if (openedAlone) {
            noteNewData(requireNonNull(recordingStore));
        }
    }

    /** A store is read again only while a view shows it. */
    public void setVisible(boolean shown) {
        setVisible = shown;
        load();
    }

    public void noteNewData(RecordingStore recordingStore) {
        stale |= recordingStore.equals(store);
        load();
    }

    private void load() {
        RecordingStore recordingStore = store;
        if (recordingStore == null || !stale || loading || !(setVisible || opensAtLongestWait)) {
            return;
        }
        stale = false;
        loading = true;
        threads.runInBackground(
                threads.network(),
                () -> new LoadedRecording(recordingStore, recordingStore.recording(), recordingStore.lanes()),
                read -> finishLoad(recordingStore, () -> acceptLoaded(read)),
                failed -> finishLoad(recordingStore, () -> storeError.set(FailureMessages.describe(failed))));
    }

    private void finishLoad(RecordingStore recordingStore, Runnable outcome) {
        loading = false;
        if (recordingStore.equals(store)) {
            outcome.run();
        }
        load();
    }

    private void acceptLoaded(LoadedRecording read) {
        loaded.set(read);
        if (opensAtLongestWait) {
            opensAtLongestWait = false;
            Optional<WaitingEpisode> longest = read.recording.episodes().stream()
                    .filter(episode -> !episode.cause().isPassing())
                    .max(Comparator.comparing(WaitingEpisode::length));
            moveTo(longest.map(WaitingEpisode::middle).orElse(read.recording.last()));
            longest.ifPresent(this::selectEpisode);
        }
    }

    /** Goes to the recorded time that is nearest, or with null to the present. */
    public void moveTo(@Nullable Instant time) {
        LoadedRecording shown = loaded.get();
        cursor.set(
                time == null || shown == null ? null : shown.recording.nearest(time.truncatedTo(ChronoUnit.SECONDS)));
        showIfIdle();
    }

    private void showIfIdle() {
        if (cursor.get() == null || !planner.busy().get()) {
            showMoment();
        }
        if (workloadToSelect != null && !planner.busy().get()) {
            planner.outcomes().stream()
                    .filter(outcome -> outcome.workload().identity().equals(workloadToSelect))
                    .findFirst()
                    .ifPresent(outcome -> selection.selectWorkload(outcome.name()));
            workloadToSelect = null;
        }
    }

    private void showMoment() {
        LoadedRecording shown = loaded.get();
        Instant time = cursor.get();
        planner.showMoment(
                shown == null || time == null
                        ? null
                        : new BackgroundPlanner.RecordedMoment(shown.store, time, withFiles.get()));
    }

    /** What plans a period again with the files that are open now. It may run on any thread. */
    public Function<SearchProgress, RecordingReplay> prepareReplay(
            LoadedRecording shown, Instant since, Instant until) {
        Supplier<BackgroundPlanner.PreparedRequest> files = planner.captureRequest();
        return progress -> {
            BackgroundPlanner.PreparedRequest opened = files.get();
            return shown.store.replay(
                    shown.recording, since, until, opened.service().inputs(opened.request()), progress);
        };
    }
}
