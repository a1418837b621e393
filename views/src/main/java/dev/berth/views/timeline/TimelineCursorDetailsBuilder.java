package dev.berth.views.timeline;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.history.ClusterEvent;
import dev.berth.engine.history.WaitingEpisode;
import dev.berth.engine.history.WhatIfManifestReplayResult;
import dev.berth.engine.plan.WorkloadStatus;
import dev.berth.engine.wording.Words;
import dev.berth.views.widget.CodeStyledText;
import dev.berth.views.widget.Controls;
import dev.berth.views.widget.Palette;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.VBox;
import javafx.scene.shape.Circle;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/**
 * Builds the text beside the Timeline chart: the workloads that were waiting at the cursor's time, and the result of
 * re-planning the recording with the open files (a replay).
 */
record TimelineCursorDetailsBuilder(
        ReadOnlyBooleanProperty darkTheme,
        @Nullable WhatIfManifestReplayResult replay,
        String replayRefusal,
        List<ClusterEvent> stops,
        List<ClusterEvent> stopsNearCursor) {
    private static final int MAX_EPISODES = 4;

    /** Builds the pane's content. {@code lastEnded} is shown if nothing waits, so that an incident can be read once it is over. */
    List<Node> of(boolean recorded, boolean present, List<WaitingEpisode> waiting, Optional<WaitingEpisode> lastEnded) {
        List<Node> all = new ArrayList<>();

        if (!replayRefusal.isEmpty()) {
            all.add(CodeStyledText.of(replayRefusal));
        }
        if (replay != null) {
            all.add(Controls.withId("replay-summary", Controls.wrappingLabel(replay.summary(), "strong")));
        }
        if (waiting.isEmpty()) {
            stopsNearCursor.forEach(
                    stop -> all.add(Controls.wrappingLabel(describe(stop, VisiblePeriod.formatTime(stop.time())))));
            all.add(Controls.wrappingLabel(
                    lastEnded.isPresent()
                            ? "Nothing was waiting in the latest snapshot. The last wait was:"
                            : nothingWaitedText(recorded, present),
                    "muted"));
            lastEnded.map(this::episode).ifPresent(all::add);
        }
        waiting.stream().limit(MAX_EPISODES).map(this::episode).forEach(all::add);
        if (waiting.size() > MAX_EPISODES) {
            all.add(Controls.wrappingLabel(
                    "The Problems window lists the " + (waiting.size() - MAX_EPISODES) + " others.", "muted"));
        }
        if (replay != null) {
            all.add(Controls.wrappingLabel(WhatIfManifestReplayResult.ASSUMPTIONS, "muted", "small-text"));
        }
        return all;
    }

    private static String describe(ClusterEvent stop, String time) {
        return time + ", from Berth: " + stop.detail() + ".";
    }

    private Node episode(WaitingEpisode episode) {
        Label title = Controls.wrappingLabel(episode.titleAndSubmitter(), "strong");
        title.setGraphic(new Circle(4.5, TimelinePainter.colour(Palette.of(darkTheme.get()), episode.cause())));
        Node copy = Controls.withId(
                "copy-wait",
                Controls.iconButton(
                        Feather.COPY,
                        "Copy this account of the wait",
                        () -> Controls.copyToClipboard(asText(episode))));
        VBox box = new VBox(
                4, Controls.row(title, Controls.spacer(), copy), Controls.wrappingLabel(describeKind(episode)));
        WhatIfManifestReplayResult.Verdict verdict =
                replay == null ? null : replay.verdicts().get(episode);
        if (verdict != null) {
            Label words = Controls.wrappingLabel("With the open files, " + verdict.phrase + ".");
            words.setGraphic(
                    verdict.helps() ? Controls.icon(WorkloadStatus.PLACED) : Controls.icon(Feather.MINUS_CIRCLE));
            box.getChildren().add(words);
        }
        stopsDuring(episode)
                .forEach(stop -> box.getChildren()
                        .add(Controls.wrappingLabel(
                                describe(stop, VisiblePeriod.formatTime(stop.time(), startOf(episode))))));
        box.getChildren()
                .addAll(
                        CodeStyledText.of(describeEnd(episode)),
                        Controls.wrappingLabel(introduceCause(episode), "muted", "small-text"),
                        CodeStyledText.of(episode.cause().message()));
        return box;
    }

    private String asText(WaitingEpisode episode) {
        List<String> lines = new ArrayList<>(List.of(
                episode.titleAndSubmitter(),
                describeKind(episode),
                introduceCause(episode) + " " + episode.cause().message()));
        stopsDuring(episode)
                .forEach(stop -> lines.add(describe(stop, VisiblePeriod.formatTime(stop.time(), startOf(episode)))));
        lines.add(describeEnd(episode));
        return String.join("\n", lines);
    }

    private List<ClusterEvent> stopsDuring(WaitingEpisode episode) {
        return Lists.filter(
                stops,
                stop -> !stop.time().isBefore(episode.from()) && !stop.time().isAfter(episode.end()));
    }

    private boolean wasStopped(WaitingEpisode episode) {
        String job = episode.job();
        return job != null && stopsDuring(episode).stream().anyMatch(stop -> stop.isAppliedStopOf(job));
    }

    private static String describeKind(WaitingEpisode episode) {
        return episode.cause().label() + " · " + describeLength(episode);
    }

    String describeEnd(WaitingEpisode episode) {
        if (episode.to() == null) {
            return "Still waiting at " + VisiblePeriod.formatTime(episode.seen(), startOf(episode)) + ".";
        }
        String ending = WaitingEpisode.LEFT_THE_CLUSTER.equals(episode.ending()) && wasStopped(episode)
                ? "its job was stopped"
                : String.valueOf(episode.ending())
                        .replaceFirst("^it ", Matcher.quoteReplacement(Words.code(episode.workload()) + " "));
        return "The wait was over by " + VisiblePeriod.formatTime(episode.end(), startOf(episode)) + ": " + ending
                + ".";
    }

    /** Dates the cause, since its message is in the present tense and gives the wait's length at that time. */
    private static String introduceCause(WaitingEpisode episode) {
        return "The cause, as Berth had put it by " + VisiblePeriod.formatTime(episode.seen(), startOf(episode))
                + (episode.cause().certain() ? ":" : " from what Ray reports:");
    }

    /** Returns the submission if that is earlier than the episode, which starts only at the first snapshot that shows this cause. */
    private static Instant startOf(WaitingEpisode episode) {
        Instant submitted = episode.submitted();
        return submitted != null && submitted.isBefore(episode.from()) ? submitted : episode.from();
    }

    private static String describeLength(WaitingEpisode episode) {
        Instant from = startOf(episode);
        // A wait that is over ended at an unknown time between two snapshots.
        String length = episode.to() == null
                ? "at least " + Words.exactDuration(Duration.between(from, episode.seen()))
                : "at most " + Words.exactDuration(Duration.between(from, episode.end()));
        return "waited " + length + ", starting " + VisiblePeriod.formatTime(from);
    }

    private static String nothingWaitedText(boolean recorded, boolean present) {
        if (!recorded) {
            return "This will show which work waited, why, and what ended the wait.";
        }
        return (present ? "Nothing was waiting in the latest snapshot." : "Nothing waited at this moment.")
                + " Click a bar in the Waiting row for its details, or drag the cursor to see the cluster and its work at a past time.";
    }
}
