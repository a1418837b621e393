package dev.berth.views.builder;

import dev.berth.engine.edit.TextEdit;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.fix.PythonCallArgumentEdit;
import dev.berth.engine.input.InputException;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.plan.WorkloadStatus;
import dev.berth.engine.wording.Words;
import dev.berth.views.state.planning.BackgroundPlanner;
import dev.berth.views.state.planning.FixVerifierAndApplier;
import dev.berth.views.state.planning.ShownPlan;
import dev.berth.views.widget.Controls;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** Previews the Builder form's edit of a Python call: the diff, the workload's status after the edit, and a button that applies it. */
final class CallEditPreview extends VBox {
    /**
     * The result of planning with a proposed edit: the edit and the workload's new status, or only the reason why the
     * edit cannot be written.
     */
    private record Trial(
            FixVerifierAndApplier.@Nullable ProvenFix edit,
            @Nullable WorkloadStatus status,
            boolean stopsOthers,
            String words) {
        Node icon() {
            if (status == null) {
                return Controls.icon(Severity.ERROR);
            }
            return stopsOthers ? Controls.icon(Severity.WARNING) : Controls.icon(status);
        }
    }

    private final BackgroundPlanner planner;
    private final FixVerifierAndApplier fixes;
    private final AtomicInteger latestRequest = new AtomicInteger();

    CallEditPreview(
            BackgroundPlanner planner,
            FixVerifierAndApplier fixes,
            ObservableValue<WorkloadBuilderViewModel.@Nullable WantedCall> wanted) {
        super(6);
        this.planner = planner;
        this.fixes = fixes;
        Controls.withId("call-edit", Controls.styled(this, "verdict"));
        clear();
        Controls.refreshWhileShown(
                this,
                () -> Optional.ofNullable(wanted.getValue())
                        .ifPresentOrElse(call -> propose(call.workload(), call.arguments()), this::clear),
                wanted,
                planner.shownPlan());
    }

    private void clear() {
        latestRequest.incrementAndGet();
        getChildren().clear();
        Controls.setShown(this, false);
    }

    /**
     * Plans the edited program in the background. The preview is disabled meanwhile, so that the previous edit cannot
     * be applied by mistake.
     */
    private void propose(String workload, Map<String, Object> arguments) {
        int request = latestRequest.incrementAndGet();
        setDisable(true);
        planner.query(
                shownPlan -> request == latestRequest.get()
                        ? Optional.of(attempt(shownPlan, workload, arguments))
                        : Optional.<Trial>empty(),
                trial -> trial.filter(found -> request == latestRequest.get()).ifPresent(this::show));
    }

    private static Trial attempt(ShownPlan shownPlan, String workload, Map<String, Object> arguments) {
        try {
            PythonCallArgumentEdit edit = PythonCallArgumentEdit.of(shownPlan.run(), workload, arguments);
            if (edit.fix().edits().isEmpty()) {
                return new Trial(null, null, false, "");
            }
            Plan plan = edit.after().plan(shownPlan.plan().whatIf());
            WorkloadOutcome outcome = plan.outcome(workload).orElseThrow();
            List<String> stopped = plan.outcomes().stream()
                    .filter(other ->
                            !other.name().equals(workload) && !other.status().runs())
                    .map(WorkloadOutcome::name)
                    .filter(name -> shownPlan
                            .plan()
                            .outcome(name)
                            .filter(before -> before.status().runs())
                            .isPresent())
                    .toList();
            String words =
                    (stopped.isEmpty() ? "" : Words.list(stopped, 3) + " would no longer run. ") + "With this edit: "
                            + WorkloadBuilderView.describe(
                                    plan,
                                    outcome.status().fails()
                                            ? edit.after().analyse(plan).findings()
                                            : List.of(),
                                    outcome)
                            + describeOtherFiles(edit, outcome);
            return new Trial(
                    FixVerifierAndApplier.withDiff(edit.fix(), shownPlan.sources()),
                    outcome.status(),
                    !stopped.isEmpty(),
                    words);
        } catch (InputException refused) {
            return new Trial(
                    null,
                    null,
                    false,
                    "This change cannot be written into the program. "
                            + Controls.withoutBackticks(String.valueOf(refused.getMessage())));
        }
    }

    /** A value from another file is usually a constant, which programs outside the plan may import too. */
    private static String describeOtherFiles(PythonCallArgumentEdit edit, WorkloadOutcome outcome) {
        String ofCall = outcome.workload().origin().location().file();
        List<String> others = edit.fix().edits().stream()
                .map(TextEdit::file)
                .filter(file -> !file.equals(ofCall))
                .map(Words::fileName)
                .toList();
        return others.isEmpty()
                ? ""
                : "\nThe value is set in " + Words.list(others, 2)
                        + ". Programs that Berth does not plan may use it too.";
    }

    private void show(Trial trial) {
        setDisable(false);
        Controls.setShown(this, !trial.words.isEmpty());
        Label words = Controls.wrappingLabel(trial.words);
        words.setGraphic(trial.icon());
        getChildren().setAll(words);
        FixVerifierAndApplier.ProvenFix edit = trial.edit;
        if (edit != null) {
            // The pane is narrow, so deep indentation is dropped and a list starts a new line, or a name would be cut
            // in two.
            List<String> changedLines = edit.diff().stream()
                    .filter(line -> !line.startsWith(" "))
                    .map(line -> line.replaceFirst("^([-+]) {3,}", "$1").replace("=[{", "=[\n {"))
                    .toList();
            getChildren()
                    .addAll(
                            Controls.scrolling(Controls.diff(changedLines), 170),
                            Controls.withId(
                                    "apply-call-edit",
                                    Controls.button(
                                            "Apply to the code", Feather.TOOL, () -> fixes.apply(edit), "accent")));
        }
    }
}
