package dev.berth.views.compare;

import static dev.berth.engine.wording.Words.code;
import static dev.berth.engine.wording.Words.codes;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.dryrun.PlanComparison;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.plan.PlanCost;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.plan.WorkloadStatus;
import dev.berth.engine.review.EditWithEffects;
import dev.berth.engine.review.Effect;
import dev.berth.engine.text.Location;
import dev.berth.engine.wording.Words;
import dev.berth.service.PlanComparisonWithEdits;
import dev.berth.service.project.Project;
import dev.berth.views.fleet.FleetBeforeAfterView;
import dev.berth.views.services.FilePicker;
import dev.berth.views.state.documents.OpenDocuments;
import dev.berth.views.state.planning.BaselineComparisonState;
import dev.berth.views.state.project.OpenProjectState;
import dev.berth.views.state.selection.PlanViewDependencies;
import dev.berth.views.widget.AdaptiveSplitPane;
import dev.berth.views.widget.CodeStyledText;
import dev.berth.views.widget.Controls;
import dev.berth.views.widget.HasHeaderControls;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.geometry.Insets;
import javafx.geometry.Orientation;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.control.SplitPane;
import javafx.scene.control.TextField;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import javafx.scene.text.TextFlow;
import org.kordamp.ikonli.feather.Feather;

/**
 * The Compare tool window. It compares the plan of the current files with the plan of a Git revision or another file,
 * and shows the effects on the workloads, the text diff, and the nodes before and after.
 */
public final class CompareView extends BorderPane implements HasHeaderControls {
    private static final int MAX_ROWS = 50;

    private static final int MAX_ENVIRONMENTS = 8;
    private static final int MAX_UNCHECKED = 2;

    private final PlanViewDependencies context;
    private final BaselineComparisonState comparison;
    private final OpenDocuments documents;
    private final OpenProjectState openProject;
    private final FilePicker picker;
    private final Consumer<String> notice;
    private final TextField revision = Controls.withId("revision", new TextField("HEAD"));
    private final VBox changes = Controls.withId("changes", new VBox(6));
    private final TextDiffView textDiff;
    private final FleetBeforeAfterView fleets;
    private final Node empty;
    private final SplitPane body;
    private final Button stop;
    private final HBox bar;

    public CompareView(
            PlanViewDependencies context,
            BaselineComparisonState comparison,
            OpenDocuments documents,
            OpenProjectState openProject,
            FilePicker picker,
            Consumer<String> notice,
            Runnable showTimeline) {
        empty = Controls.emptyState(
                Feather.GIT_PULL_REQUEST,
                "See which workloads your edits stop or start, and which nodes they launch. Compare with a Git revision or another file, or review a colleague's branch.",
                Controls.button("Compare", null, this::withRevision, "accent"),
                new BranchMenu("Review a branch", comparison, this::review),
                Controls.withId(
                        "to-timeline",
                        Controls.button("Look back at an incident in the Timeline", Feather.CLOCK, showTimeline)));
        this.context = context;
        this.comparison = comparison;
        this.documents = documents;
        this.openProject = openProject;
        this.picker = picker;
        this.notice = notice;
        revision.setPromptText("A Git revision");

        revision.setOnAction(event -> withRevision());
        stop = Controls.withId("stop-comparing", Controls.iconButton(Feather.X, "Stop comparing", comparison::stop));
        bar = Controls.row(
                Controls.styled(revision, "filter"),
                Controls.withId("compare", Controls.button("Compare", null, this::withRevision, "quiet")),
                Controls.withId(
                        "branches", Controls.styled(new BranchMenu("Branch", comparison, this::review), "quiet")),
                Controls.button("File…", null, this::withFile, "quiet"),
                stop);

        changes.setPadding(new Insets(6, 12, 8, 12));
        textDiff = new TextDiffView(this::reveal);
        fleets = new FleetBeforeAfterView(context);
        body = new SplitPane(new AdaptiveSplitPane(Controls.scrolling(changes), textDiff, 0.53), fleets);
        body.setOrientation(Orientation.VERTICAL);
        body.setDividerPositions(0.68);

        sceneProperty().addListener((property, left, scene) -> comparison.setVisible(scene != null));
        Controls.refreshWhileShown(this, this::refresh, comparison.result());
    }

    public void withRevision() {
        // Clear the selection first. The Fleet picture may dim the nodes that are unrelated to the selection, which
        // would make the nodes that differ between the two plans hard to see.
        context.selection().clear();
        comparison.withRevision(
                revision.getText().isBlank() ? "HEAD" : revision.getText().strip());
    }

    /** Goes to a line in the editor, unless the line is a branch's: the editor has the user's own version of that file. */
    private void reveal(Location place) {
        BaselineComparisonState.Result compared = comparison.result().get();
        if (compared == null || compared.branch() == null) {
            context.planner().reveal(place, true);
        } else {
            notice.accept("That line is in " + compared.branch().name() + ". Check it out to edit it");
        }
    }

    private void review(String branch) {
        revision.setText("HEAD..." + branch);
        withRevision();
    }

    public void withFile() {
        Optional.ofNullable(documents.active().get())
                .ifPresentOrElse(
                        open -> picker.open().stream().findFirst().ifPresent(other -> comparison.withFile(open, other)),
                        () -> notice.accept("No file is open"));
    }

    private void refresh() {
        BaselineComparisonState.Result compared = comparison.result().get();
        PlanComparisonWithEdits found = compared == null ? null : compared.comparison();
        Controls.setShown(stop, compared != null);
        if (compared == null || found == null) {
            setCenter(
                    compared == null
                            ? empty
                            : Controls.emptyState(Feather.ALERT_TRIANGLE, Controls.withoutBackticks(compared.note())));
            return;
        }
        PlanComparison planComparison = found.changes();
        BaselineComparisonState.Branch branch = compared.branch();
        Optional.ofNullable(branch)
                .map(BaselineComparisonState.Branch::plan)
                .or(context.planner()::current)
                .ifPresent(after -> fleets.show(compared.before(), after));
        textDiff.show(found.review());
        setCenter(body);
        List<Node> rows = new ArrayList<>();
        String scope = openProject
                .chosenEnvironment()
                .filter(chosen -> openProject.environments().size() > 1)
                .map(chosen -> chosen.name() + " · ")
                .orElse("");
        Label verdict = Controls.wrappingLabel(scope + found.headline() + costRise(planComparison));
        verdict.getStyleClass().add("strong");
        WorkloadStatus unlessWorse =
                planComparison.after().missing().isEmpty() ? WorkloadStatus.PLACED : WorkloadStatus.UNKNOWN;
        Node unlessFailing = found.review().causes().stream().anyMatch(CompareView::deservesWarning)
                ? Controls.icon(Severity.WARNING)
                : Controls.icon(unlessWorse);
        rows.add(row(planComparison.isWorse() ? Controls.icon(Severity.ERROR) : unlessFailing, verdict));
        rows.add(row(
                Controls.icon(Feather.GIT_COMMIT),
                Controls.wrappingLabel(
                        (branch == null
                                        ? "Your files as they are now, uncommitted edits included,"
                                        : branch.name() + ", without your own edits,")
                                + " against " + compared.baselineName()
                                + (branch == null ? "" : ". The other windows still show your files")
                                + (context.planner().whatIf().get().equals(WhatIf.NONE)
                                        ? ""
                                        : ". The what-if change that is on applies to both"),
                        "muted")));
        rows.add(row(Controls.icon(Feather.DOLLAR_SIGN), Controls.wrappingLabel(cost(planComparison))));
        if (!compared.note().isEmpty()) {
            rows.add(CodeStyledText.of(compared.note()));
        }
        planComparison.workloads().stream().limit(MAX_ROWS).forEach(shift -> rows.add(workload(shift)));
        stillFailing(planComparison).ifPresent(rows::add);
        rows.addAll(hiddenHarms(found));
        if (!planComparison.after().unsure().isEmpty()) {
            rows.add(row(
                    Controls.icon(Feather.HELP_CIRCLE),
                    CodeStyledText.of(
                            "Not certain: " + codes(planComparison.after().unsure(), 6)
                                    + (branch == null ? ". The Plan window says why." : "."))));
        }
        otherEnvironments().ifPresent(rows::add);
        if (branch != null && !branch.otherFiles().isEmpty()) {
            rows.add(row(
                    Controls.icon(Feather.FILE_TEXT, "tone-warning"),
                    CodeStyledText.of("The branch also changes files that are not shown here: "
                            + codes(branch.otherFiles(), 6))));
        }
        if (found.review().causes().size() > 1) {
            rows.add(Controls.wrappingLabel("The effect of each change, found by undoing that change alone:", "muted"));
        }
        found.review().causes().stream()
                .sorted(Comparator.comparing(cause -> !deservesWarning(cause)))
                .limit(MAX_ROWS)
                .forEach(cause -> rows.add(card(cause)));
        planComparison
                .launch()
                .forEach((type, hosts) -> rows.add(row(
                        Controls.icon(hosts.after() < hosts.before() ? Feather.TRENDING_DOWN : Feather.TRENDING_UP),
                        CodeStyledText.of(code(type) + " launches " + hosts.before() + " → " + hosts.after()))));

        planComparison.added().stream().limit(MAX_ROWS).forEach(finding -> {
            Hyperlink place = new Hyperlink(Controls.fileAndLine(finding.location()));
            place.setMnemonicParsing(false);
            place.setOnAction(event -> reveal(finding.location()));
            TextFlow text = CodeStyledText.of("New: " + brief(finding) + " ");
            text.getChildren().add(place);
            rows.add(row(Controls.icon(finding.severity()), text));
        });
        planComparison.removed().stream()
                .limit(MAX_ROWS)
                .forEach(finding -> rows.add(
                        row(Controls.icon(Feather.CHECK, "tone-good"), CodeStyledText.of("Gone: " + brief(finding)))));

        if (Stream.of(
                        found.review().causes(),
                        planComparison.workloads(),
                        planComparison.added(),
                        planComparison.removed())
                .anyMatch(list -> list.size() > MAX_ROWS)) {
            rows.add(CodeStyledText.of("There is more: `berth diff` lists it all."));
        }
        changes.getChildren().setAll(rows);
    }

    /**
     * Returns a row of links to the project's other environments (such as staging), or empty if there are none. The
     * comparison covers only the chosen environment, but a change to a shared file affects the others too.
     */
    private Optional<Node> otherEnvironments() {
        String chosen =
                openProject.chosenEnvironment().map(Project.Environment::name).orElse("");
        FlowPane links = new FlowPane(
                8, 0, Controls.label("Only " + chosen + " is compared. These may have changed too:", "muted"));
        for (Project.Environment other : openProject.environments().stream()
                .filter(each -> !each.name().equals(chosen))
                .limit(MAX_ENVIRONMENTS)
                .toList()) {
            Hyperlink link = new Hyperlink(other.name());
            link.setMnemonicParsing(false);
            link.setOnAction(event -> openProject.chooseEnvironment(other.name()));
            if (links.getChildren().size() > 1) {
                links.getChildren().add(Controls.label("·", "muted"));
            }
            links.getChildren().add(link);
        }
        links.setMinWidth(0);
        return links.getChildren().size() == 1
                ? Optional.empty()
                : Optional.of(row(Controls.icon(Feather.LAYERS), links));
    }

    /**
     * Returns whether a change is harmful, or lengthens an idle timeout. A longer timeout stops no work and does not
     * show in the hourly cost, so it is easy to overlook.
     */
    private static boolean deservesWarning(EditWithEffects cause) {
        List<Effect> effects = cause.effects();
        return cause.harms() || (effects != null && effects.stream().anyMatch(Effect::raisesIdleCost));
    }

    /** Shows one change: a link to its line, what it sets, and its effects. */
    private Node card(EditWithEffects cause) {
        EditWithEffects.Located first = cause.first();
        Hyperlink place = new Hyperlink(
                Controls.fileAndLine(first.location()) + (first.inEarlierText() ? " (in the earlier version)" : ""),
                deservesWarning(cause) ? Controls.icon(Severity.WARNING) : Controls.icon(Feather.EDIT_3));
        place.setMnemonicParsing(false);
        place.setOnAction(event -> {
            textDiff.goTo(first);
            if (!first.inEarlierText()) {
                reveal(first.location());
            }
        });
        VBox card = Controls.styled(new VBox(2, place), "change-card");
        if (deservesWarning(cause)) {
            card.getStyleClass().add("harmful");
        }
        cause.describeChanges().stream()
                .limit(MAX_ROWS)
                .forEach(change -> card.getChildren().add(CodeStyledText.of(change)));
        cause.describeEffects().stream()
                .limit(MAX_ROWS)
                .forEach(effect -> card.getChildren()
                        .add(row(Controls.icon(Feather.CORNER_DOWN_RIGHT), CodeStyledText.of(effect))));
        return card;
    }

    /** Returns a finding's workload and cause only. The Problems table has its evidence and advice. */
    private static String brief(Finding finding) {
        return (finding.workload() == null ? "" : code(finding.workload()) + ": ")
                + finding.summary().cause();
    }

    private static String cost(PlanComparison planComparison) {
        PlanCost after = PlanCost.of(planComparison.after().plan()).orElse(null);
        PlanCost before = Optional.ofNullable(planComparison.before())
                .flatMap(earlier -> PlanCost.of(earlier.plan()))
                .orElse(null);
        if (after == null || before == null) {
            return after == null
                    ? "Cost is unknown: no input file gives prices"
                    : after.phrase() + "; the earlier version has no prices";
        }
        return "By the hour, " + change(before.perHour(), after.perHour()) + "; with every type at its maximum, "
                + change(before.atLimits(), after.atLimits())
                + (after.unpriced().isEmpty() ? "" : "; " + Words.list(after.unpriced(), 3) + " without a price");
    }

    private static String change(double before, double after) {
        if (before == after) {
            return PlanCost.format(after) + " as before";
        }
        return PlanCost.format(before) + " → " + PlanCost.format(after) + " (" + (after > before ? "+" : "−")
                + PlanCost.format(Math.abs(after - before)) + ")";
    }

    private static Node workload(PlanComparison.StatusChange shift) {
        WorkloadStatus after = shift.after();
        return row(
                after == null ? Controls.icon(Feather.MINUS_CIRCLE) : Controls.icon(after),
                CodeStyledText.of(
                        code(shift.name()) + " " + shift.describe() + (shift.certain() ? "" : " (not certain)")));
    }

    private static String costRise(PlanComparison comparison) {
        double before = Optional.ofNullable(comparison.before())
                .flatMap(earlier -> PlanCost.of(earlier.plan()))
                .map(PlanCost::perHour)
                .orElse(0.0);
        double after =
                PlanCost.of(comparison.after().plan()).map(PlanCost::perHour).orElse(0.0);
        long percent = before > 0 ? Math.round(100 * (after - before) / before) : 0;
        return percent > 0 ? " · costs " + percent + "% more" : "";
    }

    /** A workload that fails in both versions is no change, but "Nothing stops" would hide it. */
    private static Optional<Node> stillFailing(PlanComparison comparison) {
        List<String> changed = Lists.map(comparison.workloads(), PlanComparison.StatusChange::name);
        List<String> failing = comparison.after().plan().outcomes().stream()
                .filter(outcome -> outcome.status().fails() && !changed.contains(outcome.name()))
                .map(WorkloadOutcome::name)
                .toList();
        return failing.isEmpty()
                ? Optional.empty()
                : Optional.of(row(
                        Controls.icon(WorkloadStatus.INFEASIBLE),
                        CodeStyledText.of("Does not fit, with or without these changes: " + codes(failing, 6))));
    }

    /** Returns a row for each kind of harm that neither a status nor the hourly cost shows. */
    private static List<Node> hiddenHarms(PlanComparisonWithEdits found) {
        List<Node> rows = new ArrayList<>();
        found.review().causes().stream()
                .filter(EditWithEffects::isUncheckedOutsideRay)
                .limit(MAX_UNCHECKED)
                .forEach(cause -> rows.add(row(
                        Controls.icon(Feather.HELP_CIRCLE, "tone-warning"),
                        CodeStyledText.of("The change to "
                                + cause.first().change().subject().describe() + " at "
                                + code(Controls.fileAndLine(cause.first().location())) + ": " + cause.remark()))));
        List<String> outages = found.worseOutages();
        if (!outages.isEmpty()) {
            String others = outages.size() > 1 ? "; " + (outages.size() - 1) + " more below" : "";
            rows.add(row(
                    Controls.icon(Feather.SHIELD, "tone-warning"),
                    CodeStyledText.of("Resilience: " + outages.get(0) + others)));
        }
        found.longerIdling()
                .ifPresent(idle -> rows.add(row(
                        Controls.icon(Feather.MOON, "tone-warning"),
                        CodeStyledText.of("Idle cost: " + idle.message()))));
        return rows;
    }

    private static Node row(Node icon, Node text) {
        HBox row = new HBox(8, icon, Controls.growing(text));
        HBox.setMargin(icon, new Insets(2, 0, 0, 0));
        return row;
    }

    @Override
    public void requestFocus() {
        revision.requestFocus();
    }

    @Override
    public Node headerControls() {
        return bar;
    }
}
