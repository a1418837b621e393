package dev.berth.views.timeline;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.history.ClusterEvent;
import dev.berth.engine.history.WaitingEpisode;
import dev.berth.engine.history.WhatIfManifestReplayResult;
import dev.berth.engine.wording.Words;
import dev.berth.resources.EmbeddedResources;
import dev.berth.views.services.ConsoleThreads;
import dev.berth.views.services.FilePicker;
import dev.berth.views.state.documents.OpenDocuments;
import dev.berth.views.state.project.OpenProjectState;
import dev.berth.views.state.recording.TimelineState;
import dev.berth.views.widget.AdaptiveSplitPane;
import dev.berth.views.widget.Controls;
import dev.berth.views.widget.RunWithProgressButton;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.beans.InvalidationListener;
import javafx.beans.binding.Bindings;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Label;
import javafx.scene.control.MenuItem;
import javafx.scene.layout.HBox;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/**
 * The Timeline tool window: a chart of a cluster's recorded history, beside the details of the workloads that were
 * waiting at the cursor's time.
 */
public final class RecordedTimelineView extends AdaptiveSplitPane {
    private static final List<Duration> LENGTHS =
            List.of(Duration.ofMinutes(15), Duration.ofHours(3), Duration.ofHours(12), Duration.ofDays(2));

    private final TimelineState timeline;
    private final FilePicker picker;
    private final ReadOnlyBooleanProperty darkTheme;
    private final TimelineChart picture;
    private final VBox details = Controls.withId("episode", Controls.styled(new VBox(), "page"));
    private final VBox empty;
    private final Label storeError = Controls.withId("timeline-trouble", Controls.wrappingLabel("", "banner"));
    private final RunWithProgressButton replayBar;
    private final Node controls;
    private @Nullable WhatIfManifestReplayResult replay;
    private String replayRefusal = "";

    private List<Object> shownDetailsKey = List.of();

    public RecordedTimelineView(
            TimelineState timeline,
            OpenDocuments documents,
            OpenProjectState openProject,
            ConsoleThreads threads,
            FilePicker picker,
            ReadOnlyBooleanProperty darkTheme,
            Consumer<EmbeddedResources.Example> openExample) {
        this.timeline = timeline;
        this.picker = picker;
        this.darkTheme = darkTheme;
        picture = new TimelineChart(timeline, darkTheme);
        timeline.cursor().addListener((property, before, after) -> replayRefusal = "");
        empty = Controls.emptyState(
                Feather.CLOCK,
                "Berth records a cluster while it is connected, or with berth record.",
                Controls.row(
                        Controls.withId("recordings", Controls.menu("Open a recording", this::recordings)),
                        Controls.withId(
                                "timeline-example",
                                Controls.button(
                                        "Open an example recording",
                                        null,
                                        () -> openExample.accept(
                                                EmbeddedResources.example(EmbeddedResources.RECORDED))))));
        ((HBox) empty.getChildren().get(2)).setMaxWidth(USE_PREF_SIZE);
        replayBar = new RunWithProgressButton(threads, replayButton());
        Runnable offerReplay = () -> replayBar.setDisable(
                documents.editable().isEmpty() && openProject.project().get() == null);
        documents.all().addListener((InvalidationListener) changed -> offerReplay.run());
        openProject.project().addListener((InvalidationListener) changed -> offerReplay.run());
        offerReplay.run();
        Button now = Controls.withId(
                "timeline-now", Controls.button("Now", Feather.SKIP_FORWARD, () -> timeline.moveTo(null), "quiet"));
        now.disableProperty().bind(Bindings.isNull(timeline.cursor()));
        CheckBox withFiles = Controls.withId("with-files", new CheckBox("Include open files"));
        withFiles.selectedProperty().bindBidirectional(timeline.withFiles());
        withFiles.setMinWidth(USE_PREF_SIZE);
        Controls.lazyTooltip(withFiles, () -> "Plan the open files against the cluster as it was at the cursor's time");
        controls = Controls.styled(
                Controls.row(
                        Controls.withId(
                                "previous-wait",
                                Controls.iconButton(
                                        Feather.CHEVRON_LEFT,
                                        "The previous wait",
                                        () -> picture.moveToAdjacentEpisode(-1))),
                        Controls.withId(
                                "next-wait",
                                Controls.iconButton(
                                        Feather.CHEVRON_RIGHT,
                                        "The next wait",
                                        () -> picture.moveToAdjacentEpisode(1))),
                        now,
                        Controls.styled(Controls.menu("Show", this::lengths), "quiet"),
                        Controls.spacer(),
                        withFiles,
                        replayBar),
                "timeline-controls");
        storeError.setMaxWidth(Double.MAX_VALUE);
        VBox lanes = new VBox(storeError, controls, Controls.growing(new StackPane(picture, empty)));
        lanes.setMinSize(0, 0);
        setParts(lanes, Controls.scrolling(details), 0.64);

        sceneProperty().addListener((property, before, scene) -> timeline.setVisible(scene != null));
        documents.all().addListener((InvalidationListener) edited -> forgetReplay());
        openProject.environment().addListener((property, before, after) -> forgetReplay());
        timeline.loaded().addListener((property, before, after) -> {
            if (after == null) {
                picture.selectedEpisode.set(null);
                forgetReplay();
            }
        });
        Controls.refreshWhileShown(
                this,
                this::refresh,
                timeline.loaded(),
                timeline.cursor(),
                timeline.storeError(),
                picture.selectedEpisode,
                darkTheme);
    }

    private List<MenuItem> recordings() {
        List<MenuItem> items = new ArrayList<>(Lists.map(
                timeline.ownStores(),
                store -> Controls.menuItem(
                        store.getFileName() + " · "
                                + VisiblePeriod.formatTime(
                                        Instant.ofEpochMilli(store.toFile().lastModified())),
                        () -> timeline.open(store))));
        items.add(Controls.menuItem("Another file…", this::open));
        return items;
    }

    private void open() {
        picker.open().stream().findFirst().ifPresent(timeline::open);
    }

    private List<MenuItem> lengths() {
        List<MenuItem> items = new ArrayList<>(Lists.map(
                LENGTHS, length -> Controls.menuItem(Words.duration(length), () -> picture.showLength(length))));
        items.add(Controls.menuItem("The whole recording", () -> picture.showLength(Duration.ofDays(100_000))));
        items.add(Controls.menuItem("Another recording…", this::open));
        return items;
    }

    private Button replayButton() {
        Button button = Controls.withId(
                "replay", Controls.button("Replay with open manifest", Feather.ROTATE_CCW, this::replay));
        Controls.lazyTooltip(
                button,
                () ->
                        "Simulate the shown period with the open manifest, to see which waits that manifest would have ended");
        return button;
    }

    private void replay() {
        picture.currentLayout()
                .ifPresent(timelineLayout -> replayBar.run(
                        timeline.prepareReplay(
                                timelineLayout.loaded, timelineLayout.period.at(0), timelineLayout.period.at(1)),
                        found -> showReplay(found, ""),
                        why -> showReplay(null, why)));
    }

    private void forgetReplay() {
        replayBar.cancel();
        if (replay != null || !replayRefusal.isEmpty()) {
            showReplay(null, "");
        }
    }

    private void showReplay(@Nullable WhatIfManifestReplayResult found, String refusal) {
        replay = found;
        replayRefusal = refusal;
        picture.showReplayVerdicts(found == null ? Map.of() : found.verdicts());
        refresh();
    }

    private void refresh() {
        TimelineState.LoadedRecording loaded = timeline.loaded().get();
        storeError.setText(Controls.withoutBackticks(timeline.storeError().get()));
        Controls.setShown(storeError, !storeError.getText().isEmpty());
        Controls.setShown(empty, loaded == null);
        Stream.of(controls, picture).forEach(node -> Controls.setShown(node, loaded != null));
        Instant cursor = timeline.cursor().get();
        List<WaitingEpisode> waiting = loaded == null
                ? List.of()
                : loaded.recording()
                        .waitingAt(requireNonNullElse(cursor, loaded.recording().last()));
        WaitingEpisode selected = picture.selectedEpisode.get();
        List<WaitingEpisode> ordered = waiting.stream()
                .sorted(Comparator.comparing(each -> !each.isSameAs(selected)))
                .toList();
        // Rebuild the details pane only if its content changed, so that dragging the time cursor stays fast while the
        // same workloads are waiting.
        List<ClusterEvent> stops = loaded == null
                ? List.of()
                : Lists.filter(loaded.recording().events(), event -> event.kind() == ClusterEvent.Kind.STOP);
        List<ClusterEvent> stopsNearCursor = Lists.filter(
                stops,
                stop -> cursor != null
                        && Duration.between(stop.time(), cursor).abs().toMinutes() == 0);
        Optional<WaitingEpisode> lastEnded = Optional.ofNullable(loaded)
                .filter(shown -> cursor == null)
                .flatMap(shown -> shown.recording().episodes().stream()
                        .filter(episode ->
                                episode.to() != null && !episode.cause().isPassing())
                        .max(Comparator.comparing(WaitingEpisode::end)));
        List<Object> state = List.of(
                lastEnded,
                stops,
                stopsNearCursor,
                ordered,
                cursor == null,
                loaded == null,
                timeline.standalone().get(),
                Optional.ofNullable(replay),
                replayRefusal,
                darkTheme.get());
        if (!state.equals(shownDetailsKey)) {
            shownDetailsKey = state;
            details.getChildren()
                    .setAll(new TimelineCursorDetailsBuilder(darkTheme, replay, replayRefusal, stops, stopsNearCursor)
                            .of(loaded != null, cursor == null, ordered, lastEnded));
            if (loaded != null && !timeline.standalone().get()) {
                details.getChildren()
                        .add(Controls.wrappingLabel(
                                "Berth records this cluster while it is connected.", "muted", "small-text"));
            }
        }
    }

    @Override
    public void requestFocus() {
        picture.requestFocus();
    }
}
