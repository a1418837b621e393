package dev.berth.views.shell;

import dev.berth.engine.dryrun.LiveState;
import dev.berth.engine.explain.PlanAnalysis;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.input.InputException;
import dev.berth.engine.plan.WorkloadStatus;
import dev.berth.engine.release.RayRelease;
import dev.berth.engine.wording.Words;
import dev.berth.views.state.connection.LiveConnectionModel;
import dev.berth.views.state.planning.BackgroundPlanner;
import dev.berth.views.state.planning.ComparisonModel;
import dev.berth.views.state.planning.ShownPlan;
import dev.berth.views.widget.Ui;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.beans.property.StringProperty;
import javafx.geometry.Side;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.control.ProgressBar;
import javafx.scene.layout.HBox;

/** The plan in a line, what just happened, and the age of live data. */
final class StatusLine extends HBox {
    private static final Duration NOTICE_LASTS = Duration.ofSeconds(8);
    /** A plan that is over sooner than this never shows its progress. */
    private static final Duration SLOW = Duration.ofMillis(700);

    private final BackgroundPlanner planner;
    private final LiveConnectionModel liveConnection;
    private final ComparisonModel comparison;
    private final StringProperty noticeText;
    private final Label summary = Ui.id("summary", Ui.label(""));
    private final Label live = Ui.id("live-summary", Ui.label(""));
    private final Label time = Ui.label("", "muted");
    private final Label age = Ui.id("age", Ui.label("", "muted"));
    private final Label notice = Ui.growing(Ui.label("", "muted"));
    private final Node good = Ui.icon(WorkloadStatus.PLACED);
    private final Node unknown = Ui.icon(WorkloadStatus.UNKNOWN);
    private final Node bad = Ui.icon(Severity.ERROR);

    /** Holds the progress of a slow plan. It is empty otherwise, since a hidden bar would still be animated. */
    private final HBox progress = Ui.row();

    private final MenuButton release;
    private Instant noticed = Instant.MIN;
    private Instant busySince = Instant.MIN;

    StatusLine(
            BackgroundPlanner planner,
            LiveConnectionModel liveConnection,
            ComparisonModel comparison,
            StringProperty noticeText,
            Runnable showComparison) {
        this.planner = planner;
        this.liveConnection = liveConnection;
        this.comparison = comparison;
        this.noticeText = noticeText;
        release = Ui.styled(Ui.id("release", Ui.menu("", () -> releases(showComparison))), "quiet");
        release.setPopupSide(Side.TOP);
        getStyleClass().add("status-bar");
        notice.setMaxWidth(Double.MAX_VALUE);
        notice.setPrefWidth(0);
        Ui.tip(notice, notice::getText);
        Ui.tip(summary, summary::getText);
        Stream.of(live, time, age).forEach(label -> label.setMinWidth(USE_PREF_SIZE));
        summary.setMaxWidth(760);
        getChildren().addAll(live, summary, notice, progress, time, age, release);
        noticeText.addListener((property, before, after) -> noticed = Instant.now());
        // Of the same kind as those that follow, so that it is told before them.
        Ui.follow(this, () -> busySince = Instant.now(), planner.busy());
        Ui.follow(this, this::showPlan, planner.result(), planner.refusal());
        Ui.follow(
                this,
                () -> showState(Instant.now()),
                noticeText,
                liveConnection.readAt(),
                liveConnection.trouble(),
                liveConnection.connection(),
                planner.busy());
    }

    private List<MenuItem> releases(Runnable showComparison) {
        MenuItem own = Ui.item("The inputs' own release", () -> {
            comparison.stop();
            planner.release().set(null);
        });
        Stream<MenuItem> others = RayRelease.KNOWN.stream()
                .map(rules -> Ui.item("Try " + rules, () -> {
                    comparison.withRelease(rules);
                    showComparison.run();
                }));
        return Stream.concat(Stream.of(own), others).toList();
    }

    private void showPlan() {
        RayRelease tried = planner.release().get();
        release.setText(tried != null ? "Trying " + tried : planner.rules() + " rules");
        InputException refusal = planner.refusal().get();
        Optional<ShownPlan> result = planner.current();
        summary.setText(
                refusal != null
                        ? "Line " + refusal.location().line() + ": " + Ui.plain(String.valueOf(refusal.getMessage()))
                        : result.map(planned -> summaryOf(planned.analysis())).orElse("Nothing is open"));
        summary.setGraphic(
                refusal != null
                        ? bad
                        : result.map(planned -> iconOf(planned.analysis())).orElse(null));
        Optional<LiveState> liveNow = result.map(ShownPlan::liveNow);
        Ui.show(live, liveNow.isPresent());
        liveNow.ifPresent(state -> {
            live.setText("Live: " + state.summary());
            live.setGraphic(state.isHealthy() ? Ui.icon(WorkloadStatus.PLACED) : Ui.icon(Severity.ERROR));
            summary.setText((refusal == null ? "With your edits: " : "") + summary.getText());
        });
        time.setText(result.map(planned ->
                        refusal != null ? "showing the last good plan" : "planned in " + planned.millis() + " ms")
                .orElse(""));
    }

    void tick(Instant now) {
        if (noticed.isBefore(now.minus(NOTICE_LASTS))) {
            noticeText.set("");
        }
        showState(now);
    }

    private void showState(Instant now) {
        notice.setText(
                noticeText.get().isEmpty() ? Ui.plain(liveConnection.trouble().get()) : noticeText.get());
        age.setText(liveConnection.age(now));
        Ui.show(age, !age.getText().isEmpty());
        boolean slow = planner.busy().get() && busySince.isBefore(now.minus(SLOW));
        if (slow == progress.getChildren().isEmpty()) {
            progress.getChildren()
                    .setAll(
                            slow
                                    ? List.<Node>of(
                                            new ProgressBar(), Ui.button("Cancel", null, planner::cancel, "quiet"))
                                    : List.<Node>of());
        }
        Ui.show(progress, slow);
    }

    private Node iconOf(PlanAnalysis analysis) {
        if (analysis.fails()) {
            return bad;
        }
        return analysis.passes() ? good : unknown;
    }

    private static String summaryOf(PlanAnalysis analysis) {
        long errors = analysis.findings().stream().filter(Finding::isError).count();
        return analysis.summary() + (errors == 0 ? "" : " · " + Words.count(errors, "error"));
    }
}
