package dev.berth.views.live;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.format.document.YamlWriter;
import dev.berth.engine.format.scenario.ScenarioToMapConverter;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.text.Location;
import dev.berth.engine.workload.ServeDeployment;
import dev.berth.engine.workload.Workload;
import dev.berth.service.live.LiveActionTarget;
import dev.berth.service.live.LiveCluster;
import dev.berth.views.state.connection.LiveConnectionState;
import dev.berth.views.state.documents.Document;
import dev.berth.views.state.documents.OpenDocuments;
import dev.berth.views.state.planning.FixVerifierAndApplier;
import dev.berth.views.state.planning.ShownPlan;
import dev.berth.views.state.recording.TimelineState;
import dev.berth.views.state.selection.PlanViewDependencies;
import dev.berth.views.state.selection.Selection;
import dev.berth.views.state.selection.SelectionAction;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.beans.value.ChangeListener;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** Lists the actions for the selected job, workload or node of a live cluster, such as showing its logs or stopping the job. */
public record LiveSelectionActions(
        PlanViewDependencies context,
        LiveConnectionState liveConnection,
        TimelineState timeline,
        OpenDocuments documents,
        FixVerifierAndApplier fixes,
        LiveClusterChangeLauncher pushLauncher,
        Consumer<LiveActionTarget> showLogs,
        Consumer<String> browser) {
    public static final String LOGS = "logs";
    public static final String DASHBOARD = "dashboard";
    public static final String DRAFT = "draft";
    public static final String STOP = "stop";

    public List<SelectionAction> forSelection() {
        LiveActionTarget subject = selectedSubject().orElse(null);
        if (subject == null) {
            return List.of();
        }
        List<SelectionAction> actions = new ArrayList<>();
        // Offer no actions on the cluster while the Timeline shows the past: the selected work may be gone, and other
        // work may now have its name.
        Optional<LiveCluster> cluster =
                liveConnection.cluster().filter(connected -> timeline.cursor().get() == null);
        cluster.ifPresent(connected -> {
            actions.add(new SelectionAction(LOGS, "Logs", () -> showLogs.accept(subject)));
            actions.add(new SelectionAction(
                    DASHBOARD, "Open in Ray's Dashboard", () -> browser.accept(connected.dashboardPage(subject))));
        });
        context.selectedOutcome()
                .map(WorkloadOutcome::workload)
                .filter(Workload::live)
                .ifPresent(workload -> {
                    boolean hasError = fixableErrorOf(workload).isPresent();
                    actions.add(new SelectionAction(
                            DRAFT, hasError ? "Fix in a Draft" : "Edit as a Draft", () -> openDraft(workload)));
                });
        subject.jobId()
                .filter(job -> cluster.isPresent()
                        && (context.selection().job() == null || !liveConnection.seenJobs.hasEnded(job)))
                .ifPresent(job ->
                        actions.add(new SelectionAction(STOP, "Stop Job " + job + "…", () -> pushLauncher.stop(job))));
        return actions;
    }

    private Optional<LiveActionTarget> selectedSubject() {
        Selection selection = context.selection();
        if (selection.job() != null) {
            return Optional.of(new LiveActionTarget.WholeJob(selection.job()));
        }
        if (selection.workload() != null) {
            return context.selectedOutcome()
                    .map(outcome -> requireNonNullElse(outcome.workload().replaces(), outcome.workload()))
                    .filter(Workload::live)
                    .map(LiveActionTarget.Work::new);
        }
        return Stream.ofNullable(context.planner().snapshot().get())
                .flatMap(snapshot -> snapshot.running().scenario().cluster().nodes().stream())
                .filter(node -> node.id().equals(selection.node()))
                .findFirst()
                .map(LiveActionTarget.Host::new);
    }

    /**
     * Opens an editable YAML copy (a draft) of a live workload. In the plan the copy replaces the live workload of the
     * same name, so that findings point into the copy and their fixes can edit it.
     */
    private void openDraft(Workload live) {
        Map<String, Object> fields = new LinkedHashMap<>(ScenarioToMapConverter.workload(live));
        fields.keySet().removeAll(Set.of("running_on", "about", "unknown"));
        String unread = live.unknown().fields().isEmpty()
                ? ""
                : "# Ray does not report these;\n# add them from the job's code:\n"
                        + live.unknown().fields().stream()
                                .map(field -> "#   " + field + "\n")
                                .collect(Collectors.joining());
        String howToApply = live.spec() instanceof ServeDeployment
                ? "# The cluster changes only\n# when you push.\n"
                : "# To apply a change,\n# edit the job's code,\n# stop the job, and submit it again.\n";
        String text = "# In the plan, this draft\n# replaces the live workload.\n" + howToApply + unread
                + YamlWriter.document(Map.of("workloads", List.of(fields)));
        if (timeline.cursor().get() != null) {
            // A past moment is otherwise planned without the open files, and so without the draft.
            timeline.withFiles().set(true);
        }
        Document draft = documents.create(live.name().replaceAll("[^\\w.-]+", "-") + ".yaml", text);
        documents.reveal(Location.startOf(draft.id()), List.of(), true);
        if (fixableErrorOf(live).isPresent()) {
            fixOncePlanned(live, draft);
        }
    }

    private Optional<Finding> fixableErrorOf(Workload workload) {
        return Lists.first(
                context.planner().findings(),
                finding -> finding.isError()
                        && workload.name().equals(finding.workload())
                        && !finding.remedies().isEmpty());
    }

    /** Applies the fix to a new draft, unless there are several to choose from, it edits another file, or the user has begun to type. */
    private void fixOncePlanned(Workload live, Document draft) {
        String asOpened = draft.text().get();
        context.planner().shownPlan().addListener(new ChangeListener<@Nullable ShownPlan>() {
            @Override
            public void changed(
                    ObservableValue<? extends @Nullable ShownPlan> plan,
                    @Nullable ShownPlan before,
                    @Nullable ShownPlan after) {
                Finding error = fixableErrorOf(live)
                        .filter(found -> draft.text().get().equals(asOpened))
                        .orElse(null);
                if (error == null) {
                    plan.removeListener(this);
                    return;
                }
                // A newer snapshot cancels the proof, so the listener stays until one is answered.
                fixes.prove(error, proofs -> {
                    plan.removeListener(this);
                    if (proofs.fixes().size() == 1
                            && draft.text().get().equals(asOpened)
                            && editsOnly(proofs.fixes().get(0), draft)) {
                        fixes.apply(proofs.fixes().get(0));
                    }
                });
            }
        });
    }

    private static boolean editsOnly(FixVerifierAndApplier.ProvenFix proven, Document draft) {
        return proven.fix().edits().stream().allMatch(edit -> edit.file().equals(draft.id()));
    }
}
