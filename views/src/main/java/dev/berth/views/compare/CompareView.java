package dev.berth.views.compare;

import static dev.berth.engine.wording.Words.code;
import static dev.berth.engine.wording.Words.codes;
import static java.util.stream.Collectors.joining;

import dev.berth.engine.dryrun.PlanComparison;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.plan.PlanCost;
import dev.berth.engine.plan.WorkloadStatus;
import dev.berth.engine.wording.Words;
import dev.berth.views.fleet.FleetView;
import dev.berth.views.services.FilePicker;
import dev.berth.views.state.documents.OpenDocuments;
import dev.berth.views.state.planning.ComparisonModel;
import dev.berth.views.state.planning.ShownPlan;
import dev.berth.views.state.selection.PlanContext;
import dev.berth.views.widget.CodeStyledText;
import dev.berth.views.widget.HasHeaderControls;
import dev.berth.views.widget.Ui;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.geometry.Insets;
import javafx.geometry.Orientation;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.control.SplitPane;
import javafx.scene.control.TextField;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import javafx.scene.text.TextFlow;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** What the present texts change, against a revision or another file, with the fleet before and after. */
public final class CompareView extends BorderPane implements HasHeaderControls {
    private static final int MOST_ROWS = 50;

    private final PlanContext context;
    private final ComparisonModel comparison;
    private final OpenDocuments documents;
    private final FilePicker picker;
    private final Consumer<String> notice;
    private final TextField revision = Ui.id("revision", new TextField("HEAD"));
    private final VBox changes = Ui.id("changes", new VBox(6));
    private final ObjectProperty<@Nullable ShownPlan> before = new SimpleObjectProperty<>();
    private final Node empty = Ui.empty(
            Feather.GIT_PULL_REQUEST,
            "See what your edits stop, start and launch: compare with a Git revision, or with another file in place of the open one.",
            Ui.button("Compare", null, this::withRevision, "accent"));
    private final Node earlier;
    private final SplitPane body;
    private final Button stop;
    private final HBox bar;

    public CompareView(
            PlanContext context,
            ComparisonModel comparison,
            OpenDocuments documents,
            FilePicker picker,
            Consumer<String> notice) {
        this.context = context;
        this.comparison = comparison;
        this.documents = documents;
        this.picker = picker;
        this.notice = notice;
        revision.setPromptText("A Git revision");

        revision.setOnAction(event -> withRevision());
        stop = Ui.id("stop-comparing", Ui.iconButton(Feather.X, "Stop comparing", comparison::stop));
        bar = Ui.row(
                Ui.styled(revision, "filter"),
                Ui.id("compare", Ui.button("Compare", null, this::withRevision, "quiet")),
                Ui.button("With a file…", null, this::withFile, "quiet"),
                stop);

        changes.setPadding(new Insets(6, 12, 8, 12));
        earlier = fleet("Before", new FleetView(context, before));
        body = new SplitPane(Ui.scrolling(changes), new HBox(earlier, fleet("After", new FleetView(context))));
        body.setOrientation(Orientation.VERTICAL);
        body.setDividerPositions(0.4);

        sceneProperty().addListener((property, left, scene) -> comparison.setWatched(scene != null));
        Ui.follow(this, this::refresh, comparison.compared());
    }

    private static Node fleet(String title, FleetView view) {
        Label heading = Ui.label(title, "muted");
        heading.setPadding(new Insets(6, 12, 0, 12));
        BorderPane pane = Ui.growing(new BorderPane(view, heading, null, null, null));
        pane.setMinSize(0, 0);
        pane.setPrefWidth(0);
        return pane;
    }

    public void withRevision() {
        comparison.withRevision(
                revision.getText().isBlank() ? "HEAD" : revision.getText().strip());
    }

    public void withFile() {
        Optional.ofNullable(documents.active().get())
                .ifPresentOrElse(
                        open -> picker.open().stream().findFirst().ifPresent(other -> comparison.withFile(open, other)),
                        () -> notice.accept("No file is open"));
    }

    private void refresh() {
        ComparisonModel.Compared compared = comparison.compared().get();
        PlanComparison all = compared == null ? null : compared.comparison();
        Ui.show(stop, compared != null);
        if (compared == null || all == null) {
            setCenter(compared == null ? empty : Ui.empty(Feather.ALERT_TRIANGLE, Ui.plain(compared.note())));
            return;
        }
        before.set(compared.before());
        Ui.show(earlier, compared.before() != null);
        setCenter(body);
        List<Node> rows = new ArrayList<>();
        Label verdict = Ui.wrapped(all.verdict());
        verdict.getStyleClass().add("strong");
        WorkloadStatus unlessWorse = all.after().missing().isEmpty() ? WorkloadStatus.PLACED : WorkloadStatus.UNKNOWN;
        rows.add(row(all.isWorse() ? Ui.icon(Severity.ERROR) : Ui.icon(unlessWorse), verdict));
        rows.add(row(
                Ui.icon(Feather.GIT_COMMIT),
                Ui.wrapped(
                        "Your files as they are now, uncommitted edits included, against " + compared.against(),
                        "muted")));
        rows.add(row(Ui.icon(Feather.DOLLAR_SIGN), Ui.wrapped(cost(all))));
        if (!compared.note().isEmpty()) {
            rows.add(CodeStyledText.of(compared.note()));
        }
        all.workloads().stream().limit(MOST_ROWS).forEach(shift -> rows.add(workload(shift)));
        all.launch()
                .forEach((type, hosts) -> rows.add(row(
                        Ui.icon(Feather.TRENDING_UP),
                        CodeStyledText.of(code(type) + " launches " + hosts.before() + " → " + hosts.after()))));
        all.types()
                .forEach((type, change) ->
                        rows.add(row(Ui.icon(Feather.SERVER), CodeStyledText.of(code(type) + ": " + change))));
        all.added().stream().limit(MOST_ROWS).forEach(finding -> {
            Hyperlink place = new Hyperlink(Ui.brief(finding.location()));
            place.setMnemonicParsing(false);
            place.setOnAction(event -> context.planner().reveal(finding.location(), true));
            TextFlow text = CodeStyledText.of("New: " + brief(finding) + " ");
            text.getChildren().add(place);
            rows.add(row(Ui.icon(finding.severity()), text));
        });
        all.gone().stream()
                .limit(MOST_ROWS)
                .forEach(finding -> rows.add(
                        row(Ui.icon(Feather.CHECK, "tone-good"), CodeStyledText.of("Gone: " + brief(finding)))));
        if (!all.after().unsure().isEmpty()) {
            rows.add(row(
                    Ui.icon(Feather.HELP_CIRCLE),
                    CodeStyledText.of("Not certain: " + codes(all.after().unsure(), 6) + ". Plan says why.")));
        }
        if (Stream.of(all.workloads(), all.added(), all.gone()).anyMatch(list -> list.size() > MOST_ROWS)) {
            rows.add(CodeStyledText.of("There is more: `berth diff` lists it all."));
        }
        changes.getChildren().setAll(rows);
    }

    /** Problems has the rest. */
    private static String brief(Finding finding) {
        return (finding.workload() == null ? "" : code(finding.workload()) + ": ")
                + finding.summary().cause();
    }

    private static String cost(PlanComparison all) {
        PlanCost after = PlanCost.of(all.after().plan()).orElse(null);
        PlanCost before = Optional.ofNullable(all.before())
                .flatMap(earlier -> PlanCost.of(earlier.plan()))
                .orElse(null);
        if (after == null || before == null) {
            return after == null
                    ? "Cost is unknown: the plan has no prices"
                    : after.phrase() + "; the earlier side has no prices";
        }
        return "By the hour, " + change(before.perHour(), after.perHour()) + "; at the limits, "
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

    private static Node workload(PlanComparison.Shift shift) {
        WorkloadStatus after = shift.after();
        String statuses = Stream.of(shift.before(), after)
                .filter(Objects::nonNull)
                .map(WorkloadStatus::phrase)
                .collect(joining(" → "));
        return row(
                after == null ? Ui.icon(Feather.MINUS_CIRCLE) : Ui.icon(after),
                CodeStyledText.of(code(shift.name()) + " " + shift.phrase() + ": " + statuses
                        + (shift.certain() ? "" : " (not certain)")));
    }

    private static Node row(Node icon, Node text) {
        HBox row = new HBox(8, icon, Ui.growing(text));
        HBox.setMargin(icon, new Insets(2, 0, 0, 0));
        return row;
    }

    @Override
    public void requestFocus() {
        revision.requestFocus();
    }

    @Override
    public Node tools() {
        return bar;
    }
}
