package dev.berth.views.live;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.finding.Severity;
import dev.berth.engine.plan.WorkloadStatus;
import dev.berth.engine.wording.Words;
import dev.berth.service.failure.FailureMessages;
import dev.berth.service.live.JobStatus;
import dev.berth.service.live.LiveCluster;
import dev.berth.views.services.ConsoleThreads;
import dev.berth.views.state.connection.LiveConnectionState;
import dev.berth.views.state.selection.Selection;
import dev.berth.views.widget.Controls;
import dev.berth.views.widget.DataColumn;
import dev.berth.views.widget.DataTable;
import dev.berth.views.widget.DataTableDependencies;
import dev.berth.views.widget.HasHeaderControls;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Optional;
import javafx.scene.Node;
import javafx.scene.layout.BorderPane;
import org.kordamp.ikonli.feather.Feather;

/** The Jobs tool window: the live cluster's jobs, including those that have ended, with their outcome. */
public final class JobsView extends BorderPane implements HasHeaderControls {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss").withZone(ZoneId.systemDefault());
    private static final List<DataColumn<JobStatus>> COLUMNS = List.of(
            new DataColumn<>("Job", 200, JobStatus::id),
            new DataColumn<JobStatus>("State", 140, JobStatus::outcome, JobsView::icon).neverNarrower(),
            new DataColumn<>("Started", 160, job -> job.started() == null ? "" : TIME.format(job.started())),
            new DataColumn<>("Ran", 110, JobsView::length),
            new DataColumn<>("Submitter", 130, job -> requireNonNullElse(job.submitter(), "")),
            new DataColumn<>("Entrypoint", 380, job -> requireNonNullElse(job.entrypoint(), "")));

    private final LiveConnectionState liveConnection;
    private final ConsoleThreads threads;
    private final DataTableDependencies tables;
    private final DataTable<JobStatus> table;
    private boolean isLoading;

    public JobsView(LiveConnectionState liveConnection, ConsoleThreads threads, DataTableDependencies tables) {
        this.liveConnection = liveConnection;
        this.threads = threads;
        this.tables = tables;
        table = new DataTable<>(
                tables,
                "jobs",
                COLUMNS,
                "No jobs. Those of a connected cluster appear here, and stay once they have ended.");
        Selection selection = tables.selection();
        table.bindToSelection(
                job -> job.id().equals(selection.job()),
                job -> selection.selectJob(job.id()),
                job -> selection.runAction(LiveActions.LOGS));
        setCenter(table);
        Controls.refreshWhileShown(this, this::load, liveConnection.readAt());
    }

    private void load() {
        LiveCluster cluster = liveConnection.cluster().orElse(null);
        if (cluster == null) {
            table.setRows(List.of());
        } else if (!isLoading) {
            isLoading = true;
            threads.runInBackground(
                    threads.network(),
                    cluster::jobs,
                    jobs -> {
                        isLoading = false;
                        table.setRows(liveConnection.cluster().equals(Optional.of(cluster)) ? jobs : List.of());
                    },
                    failed -> {
                        isLoading = false;
                        tables.notice().accept("The jobs cannot be listed. " + FailureMessages.describe(failed));
                    });
        }
    }

    private static DataColumn.Amount length(JobStatus job) {
        Optional<Duration> time = job.length(Instant.now());
        return new DataColumn.Amount(
                time.map(Words::duration).orElse(""),
                time.map(Duration::toSeconds).orElse(-1L));
    }

    private static Node icon(JobStatus job) {
        return switch (job.state()) {
            case "succeeded" -> Controls.icon(WorkloadStatus.PLACED);
            case "failed" -> Controls.icon(Severity.ERROR);
            case "pending" -> Controls.icon(WorkloadStatus.WAITING);
            case "running" -> Controls.icon(Feather.PLAY_CIRCLE, "tone-info");
            default -> Controls.icon(Feather.STOP_CIRCLE);
        };
    }

    @Override
    public Node headerControls() {
        return table.headerControls();
    }

    @Override
    public void requestFocus() {
        table.requestFocus();
    }
}
