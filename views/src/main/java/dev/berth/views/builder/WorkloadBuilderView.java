package dev.berth.views.builder;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.format.kind.WorkloadExportFormat;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.views.services.QuestionDialogs;
import dev.berth.views.state.documents.OpenDocuments;
import dev.berth.views.state.planning.FixVerifierAndApplier;
import dev.berth.views.state.project.OpenProjectState;
import dev.berth.views.state.selection.PlanViewDependencies;
import dev.berth.views.widget.Controls;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import javafx.geometry.Insets;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/**
 * The Builder tool window: a form that edits the selected workload. A workload from a YAML file is rewritten on every
 * change; one from a Python program only when the user clicks "Apply to the code".
 */
public final class WorkloadBuilderView extends BorderPane {

    private final PlanViewDependencies context;
    private final WorkloadBuilderViewModel model;
    private final ScrollPane scroll = Controls.scrolling(new Region());
    private final Button add;
    private final CallEditPreview preview;
    private final Node empty = Controls.emptyState(
            Feather.SLIDERS,
            "Add a workload, or select one from a YAML file or a Python program, to edit it as a form.");
    private final Label heading = Controls.withId("builder-heading", Controls.label("", "strong"));
    private final Label verdict = Controls.withId("builder-verdict", Controls.wrappingLabel(""));
    private @Nullable WorkloadFormPane page;

    public WorkloadBuilderView(
            PlanViewDependencies context,
            OpenDocuments documents,
            OpenProjectState openProject,
            QuestionDialogs dialogs,
            FixVerifierAndApplier fixes,
            Consumer<String> notice) {
        this.context = context;
        model = new WorkloadBuilderViewModel(context, documents, openProject, dialogs, notice);
        WorkloadSnippetCopier copier = new WorkloadSnippetCopier(context, notice);
        add = Controls.withId("add-workload", Controls.button("New workload", Feather.PLUS, model::add));
        MenuButton copyMenu = Controls.menu(
                "Copy as",
                () -> context.selectedOutcome().stream()
                        .flatMap(outcome -> Arrays.stream(WorkloadExportFormat.values())
                                .filter(form -> form.suits(outcome.workload())))
                        .map(form -> Controls.menuItem(form.title(), () -> copier.copy(form)))
                        .toList());
        copyMenu.setAccessibleText("Copy the workload as");
        heading.setPadding(new Insets(8, 12, 0, 12));
        setTop(new VBox(
                Controls.styled(Controls.row(add, Controls.spacer(), Controls.withId("copy-as", copyMenu)), "bar"),
                heading));
        preview = new CallEditPreview(context.planner(), fixes, model.wantedCall());
        preview.visibleProperty().addListener((property, before, after) -> showVerdict());
        setBottom(new VBox(Controls.styled(verdict, "verdict"), preview));
        verdict.setMaxWidth(Double.MAX_VALUE);
        model.form().addListener((property, before, after) -> draw());
        model.problem().addListener((property, before, after) -> showVerdict());
        draw();
        Controls.refreshWhileShown(
                this,
                () -> {
                    model.syncWithText();
                    Optional.ofNullable(page).ifPresent(WorkloadFormPane::refreshCounts);
                    showVerdict();
                },
                context.planner().shownPlan(),
                context.selection().changeCount());
    }

    public void addWorkload() {
        model.add();
    }

    private void showVerdict() {
        Optional<WorkloadOutcome> outcome =
                context.selectedOutcome().filter(found -> model.form().get() != null);
        // Show a heading only for a Python call: the form of a YAML workload already has a field for its name.
        WorkloadForm form = model.form().get();
        heading.setText(outcome.filter(found -> form != null && form.inProgram)
                .map(WorkloadOutcome::name)
                .orElse(""));
        Controls.setShown(heading, !heading.getText().isEmpty());
        String problem = model.problem().get();
        if (problem.isEmpty()) {
            verdict.setText(outcome.map(found -> found.name() + ": "
                            + describe(
                                    context.planner().current().orElseThrow().plan(),
                                    context.planner().findings(),
                                    found))
                    .orElse(""));
            verdict.setGraphic(
                    outcome.map(found -> Controls.icon(found.status())).orElse(null));
        } else {
            verdict.setText("Not written yet. " + problem);
            verdict.setGraphic(Controls.icon(Severity.ERROR));
        }
        // The preview has its own verdict, and both together would push the form out of a low window.
        Controls.setShown(verdict, !verdict.getText().isEmpty() && !(preview.isVisible() && problem.isEmpty()));
    }

    private void draw() {
        WorkloadForm form = model.form().get();
        boolean hadFocus = isFocusWithin();
        page = form == null ? null : new WorkloadFormPane(context, model, form, scroll);
        scroll.setContent(page);
        setCenter(page == null ? empty : scroll);
        if (hadFocus) {
            WorkloadFormPane.focus(page == null ? add : page);
        }
    }

    @Override
    public void requestFocus() {
        add.requestFocus();
    }

    /** Returns a sentence with the workload's status, and either where it is placed or why it cannot run. */
    static String describe(Plan plan, List<Finding> findings, WorkloadOutcome outcome) {
        String status = outcome.describeStatus();
        if (outcome.status().fails()) {
            return status
                    + Lists.first(
                                    findings,
                                    finding ->
                                            finding.isError() && outcome.name().equals(finding.workload()))
                            .map(error -> ". "
                                    + Controls.withoutBackticks(error.summary().cause()))
                            .orElse("");
        }
        return (outcome.units().placed() == 0 ? status : status + ": " + plan.where(outcome))
                + fallbackCaveat(plan, outcome);
    }

    /**
     * Returns a warning for a workload with a {@code fallback_strategy} on an autoscaling cluster: when the first
     * choice is out of stock, no version of Ray launches nodes for a fallback. Returns an empty string for other
     * workloads.
     */
    private static String fallbackCaveat(Plan plan, WorkloadOutcome outcome) {
        boolean hasFallback = outcome.workload().demand().needs().size() > 1;
        return hasFallback
                        && !plan.scenario().cluster().types().isEmpty()
                        && plan.whatIf().scales(plan.scenario().cluster())
                ? ". If the first choice is out of stock, a fallback can only use nodes that are already running."
                : "";
    }
}
