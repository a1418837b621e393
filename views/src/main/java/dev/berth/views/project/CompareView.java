package dev.berth.views.project;

import static dev.berth.engine.source.Words.code;
import static java.util.stream.Collectors.joining;

import dev.berth.engine.dryrun.Comparison;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.plan.Status;
import dev.berth.views.fleet.FleetView;
import dev.berth.views.model.Comparing;
import dev.berth.views.model.Result;
import dev.berth.views.model.Workbench;
import dev.berth.views.widget.Ui;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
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
public final class CompareView extends BorderPane {
    private static final int MOST_ROWS = 50;

    private final Workbench bench;
    private final TextField revision = Ui.id("revision", new TextField("HEAD"));
    private final VBox changes = Ui.id("changes", new VBox(6));
    private final ObjectProperty<@Nullable Result> before = new SimpleObjectProperty<>();
    private final Node empty = Ui.empty(
            Feather.GIT_PULL_REQUEST,
            "See what your edits stop, start and launch: compare with a Git revision, or with another file in place of the open one.");
    private final Node earlier;
    private final SplitPane body;
    private final Button stop;

    public CompareView(Workbench bench) {
        this.bench = bench;
        revision.setPromptText("A Git revision");
        revision.setPrefColumnCount(8);
        revision.setOnAction(event -> withRevision());
        stop = Ui.id("stop-comparing", Ui.iconButton(Feather.X, "Stop comparing", bench.comparing::stop));
        HBox bar = Ui.row(
                Ui.growing(revision),
                Ui.id("compare", Ui.button("Compare", null, this::withRevision)),
                Ui.button("With a file…", null, this::withFile, "quiet"),
                stop);
        bar.setPadding(new Insets(6, 10, 6, 10));
        changes.setPadding(new Insets(6, 12, 8, 12));
        earlier = fleet("Before", new FleetView(bench, before));
        body = new SplitPane(Ui.scrolling(changes), new HBox(earlier, fleet("After", new FleetView(bench))));
        body.setOrientation(Orientation.VERTICAL);
        body.setDividerPositions(0.4);
        setTop(bar);
        Ui.follow(this, this::refresh, bench.comparing.compared());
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
        bench.comparing.withRevision(
                revision.getText().isBlank() ? "HEAD" : revision.getText().strip());
    }

    public void withFile() {
        Optional.ofNullable(bench.workspace.active().get())
                .ifPresentOrElse(
                        open -> bench.outside.picker().open().stream()
                                .findFirst()
                                .ifPresent(other -> bench.comparing.withFile(open, other)),
                        () -> bench.notice.set("No file is open"));
    }

    private void refresh() {
        Comparing.Compared compared = bench.comparing.compared().get();
        Comparison all = compared == null ? null : compared.comparison();
        Ui.show(stop, compared != null);
        if (compared == null || all == null) {
            setCenter(compared == null ? empty : Ui.empty(Feather.ALERT_TRIANGLE, Ui.plain(compared.note())));
            return;
        }
        before.set(compared.before());
        Ui.show(earlier, compared.before() != null);
        setCenter(body);
        List<Node> rows = new ArrayList<>();
        Label verdict = Ui.wrapped(all.verdict() + " · against " + compared.against());
        verdict.setStyle("-fx-font-weight: bold");
        rows.add(row(all.isWorse() ? Ui.icon(Severity.ERROR) : Ui.icon(Status.PLACED), verdict));
        if (!compared.note().isEmpty()) {
            rows.add(Ui.prose(compared.note()));
        }
        all.workloads().stream().limit(MOST_ROWS).forEach(shift -> rows.add(workload(shift)));
        all.launch()
                .forEach((type, hosts) -> rows.add(row(
                        Ui.icon(Feather.TRENDING_UP),
                        Ui.prose(code(type) + " launches " + hosts.before() + " → " + hosts.after()))));
        all.types()
                .forEach(
                        (type, change) -> rows.add(row(Ui.icon(Feather.SERVER), Ui.prose(code(type) + ": " + change))));
        all.added().stream().limit(MOST_ROWS).forEach(finding -> {
            Hyperlink place = new Hyperlink(Ui.brief(finding.location()));
            place.setMnemonicParsing(false);
            place.setOnAction(event -> bench.planning.reveal(finding.location(), true));
            TextFlow text = Ui.prose("New: " + finding.message() + " ");
            text.getChildren().add(place);
            rows.add(row(Ui.icon(finding.severity()), text));
        });
        all.gone().stream()
                .limit(MOST_ROWS)
                .forEach(finding ->
                        rows.add(row(Ui.icon(Feather.CHECK, "tone-good"), Ui.prose("Gone: " + finding.message()))));
        if (Stream.of(all.workloads(), all.added(), all.gone()).anyMatch(list -> list.size() > MOST_ROWS)) {
            rows.add(Ui.prose("There is more: `berth diff` lists it all."));
        }
        changes.getChildren().setAll(rows);
    }

    private static Node workload(Comparison.Shift shift) {
        Status after = shift.after();
        String statuses = Stream.of(shift.before(), after)
                .filter(Objects::nonNull)
                .map(Status::phrase)
                .collect(joining(" → "));
        return row(
                after == null ? Ui.icon(Feather.MINUS_CIRCLE) : Ui.icon(after),
                Ui.prose(code(shift.name()) + " " + shift.phrase() + ": " + statuses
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
}
