package dev.berth.views.inspector;

import static java.util.stream.Collectors.joining;

import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.explain.Explanation;
import dev.berth.engine.explain.evidence.SelectorMatch;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.source.InputException;
import dev.berth.engine.source.Location;
import dev.berth.engine.source.Words;
import dev.berth.views.model.Fixes;
import dev.berth.views.model.Selection;
import dev.berth.views.model.Workbench;
import dev.berth.views.widget.FixChooser;
import dev.berth.views.widget.Overlays;
import dev.berth.views.widget.Ui;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.geometry.HPos;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.control.Labeled;
import javafx.scene.control.OverrunStyle;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.ColumnConstraints;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** Draws the page of whatever is picked. */
public final class InspectorView extends StackPane {
    private static final int MOST_GRID_ROWS = 8;

    private final Workbench bench;
    private final Overlays overlays;
    private final VBox page = Ui.id("inspector", Ui.styled(new VBox(), "page"));
    private final ScrollPane scroll = Ui.scrolling(page);
    private final Node empty = Ui.empty(Feather.INFO, "Open a file, then pick a workload or a node.");
    private int drawnPick = -1;

    public InspectorView(Workbench bench, Overlays overlays) {
        this.bench = bench;
        this.overlays = overlays;
        getChildren().addAll(scroll, empty);
        Ui.follow(this, this::refresh, bench.planning.result(), bench.planning.refusal(), bench.selection.picks());
    }

    private void refresh() {
        Selection selection = bench.selection;
        InputException refusal = bench.planning.refusal().get();
        empty.setVisible(bench.planning.current().isEmpty() && refusal == null);
        scroll.setVisible(!empty.isVisible());
        if (refusal != null) {
            page.getChildren().clear();
            for (InputException each : refusal.all()) {
                page.getChildren()
                        .add(card("No plan", Severity.ERROR, each.location(), String.valueOf(each.getMessage())));
            }
            return;
        }
        int pick = selection.picks().get();
        String workload = selection.workload();
        String node = selection.node();
        String slice = selection.slice();
        Finding finding = selection.finding();
        bench.planning.ask(result -> Pages.of(result, workload, node, slice, finding), blocks -> {
            if (pick == selection.picks().get() && bench.planning.refusal().get() == null) {
                page.getChildren().setAll(blocks.stream().map(this::draw).toList());
                scroll.setVvalue(pick == drawnPick ? scroll.getVvalue() : 0);
                drawnPick = pick;
            }
        });
    }

    private Node draw(Block block) {
        if (block instanceof Block.Title title) {
            Label name = Ui.wrapped(title.name(), "page-title");
            name.setGraphic(title.status() == null ? null : Ui.icon(title.status(), title.alarm()));
            return new VBox(2, name, Ui.wrapped(title.detail(), "muted"));
        }
        if (block instanceof Block.Heading heading) {
            return Ui.wrapped(heading.text(), "heading");
        }
        if (block instanceof Block.Words words) {
            return Ui.styled(Ui.prose(words.text()), "muted");
        }
        if (block instanceof Block.Pairs pairs) {
            return new VBox(4, pairs.pairs().stream().map(this::pair).toArray(Node[]::new));
        }
        if (block instanceof Block.Problem problem) {
            return problem(problem.finding());
        }
        return block instanceof Block.Clauses clauses ? clauses(clauses.match()) : grid(((Block.Grid) block).need());
    }

    private Node pair(Block.Pair pair) {
        RayNode node = pair.node();
        String workload = pair.workload();
        Labeled name = node != null
                ? link(pair.name(), () -> bench.selection.pickNode(node))
                : workload != null
                        ? link(pair.name(), () -> bench.selection.pickWorkload(workload))
                        : Ui.label(pair.name());
        Label value = Ui.label(pair.value(), "mono");
        value.setTextOverrun(OverrunStyle.CENTER_ELLIPSIS);
        value.setMinWidth(pair.value().length() < 17 ? USE_PREF_SIZE : 110);
        name.setTextOverrun(OverrunStyle.LEADING_ELLIPSIS);
        HBox row = Ui.row(name, Ui.spacer(), value);
        return pair.note().isEmpty() ? row : new VBox(row, Ui.wrapped(pair.note(), "muted", "small-text"));
    }

    private static Hyperlink link(String text, Runnable action) {
        Hyperlink link = new Hyperlink(text);
        link.setOnAction(event -> action.run());
        return link;
    }

    private VBox card(String title, Severity severity, Location place, String message) {
        Label rule = Ui.label(title, "strong");
        rule.setGraphic(Ui.icon(severity));
        Node where = link(Ui.brief(place), () -> bench.planning.reveal(place, true));
        return Ui.styled(new VBox(rule, Ui.prose(message), where), "finding", "finding-" + severity.id());
    }

    private Node problem(Finding finding) {
        VBox card = card(finding.rule().id(), finding.severity(), finding.location(), finding.message());
        if (!finding.remedies().isEmpty()) {
            bench.fixes.prove(finding, offers -> {
                for (Fixes.Offer offer : offers) {
                    String look = offer.equals(offers.get(0)) ? "accent" : "plain";
                    Runnable action = () -> bench.fixes.apply(offer);
                    Button apply = Ui.button(offer.fix().title(), Feather.TOOL, action, look, "apply-fix");
                    apply.setWrapText(true);
                    apply.setMinSize(0, USE_PREF_SIZE);
                    card.getChildren().add(apply);
                }
                if (!offers.isEmpty()) {
                    card.getChildren().add(link("Preview the edit", () -> FixChooser.show(bench, overlays, finding)));
                }
            });
        }
        return card;
    }

    private static Node clauses(SelectorMatch match) {
        GridPane table = table(2);
        String heading = match.steps().size() == 1 ? "matches" : "matches alone → with those above";
        table.addRow(0, Ui.wrapped(heading, "muted", "small-text"));
        Stream.of("nodes", "types").forEach(each -> table.addRow(0, Ui.label(each, "muted", "small-text")));
        for (SelectorMatch.Step step : match.steps()) {
            table.addRow(
                    table.getRowCount(),
                    Ui.wrapped(step.clause().toString().replace("ray.io/", ""), "small-text"),
                    count(step, step.nodesAlone(), step.nodesSoFar()),
                    count(step, step.typesAlone(), step.typesSoFar()));
        }
        return table;
    }

    private static Label count(SelectorMatch.Step step, int alone, int soFar) {
        String tone = step.nodesSoFar() + step.typesSoFar() == 0 ? "tone-error" : "entry";
        Label label = Ui.label(alone == soFar ? String.valueOf(alone) : alone + "→" + soFar, "mono", tone);
        label.setMinWidth(USE_PREF_SIZE);
        return label;
    }

    /** The checks are numbered, because their names are too long to head a column. */
    private static Node grid(Explanation.Need need) {
        GridPane table = table(need.checks().size());
        table.add(Ui.label("node", "muted", "small-text"), 0, 0);
        IntStream.rangeClosed(1, need.checks().size())
                .forEach(check -> table.add(Ui.label(String.valueOf(check), "muted", "small-text"), check, 0));
        for (Explanation.Row row : need.rows().stream().limit(MOST_GRID_ROWS).toList()) {
            Label name = Ui.label(row.name(), "small-text");
            name.setTooltip(new Tooltip(row.name() + " " + row.verdict()));
            int at = table.getRowCount();
            table.addRow(at, name);
            for (boolean passes : row.passes()) {
                table.addRow(at, passes ? Ui.icon(Feather.CHECK, "tone-good") : Ui.icon(Feather.X, "tone-error"));
            }
        }
        int leftOut = need.rowsLeftOut() + Math.max(0, need.rows().size() - MOST_GRID_ROWS);
        String key = IntStream.range(0, need.checks().size())
                .mapToObj(check -> (check + 1) + ": " + need.checks().get(check).replace("ray.io/", ""))
                .collect(joining("\n"));
        Label more = Ui.label(Words.count(leftOut, "more node") + " not shown", "muted", "small-text");
        Ui.show(more, leftOut > 0);
        return new VBox(4, Ui.wrapped(key, "muted", "small-text"), table, more);
    }

    private static GridPane table(int narrowColumns) {
        GridPane table = Ui.styled(new GridPane(), "checks");
        List<ColumnConstraints> columns = table.getColumnConstraints();
        columns.add(new ColumnConstraints(40, USE_COMPUTED_SIZE, Double.MAX_VALUE, Priority.ALWAYS, HPos.LEFT, true));
        IntStream.range(0, narrowColumns)
                .forEach(column -> columns.add(new ColumnConstraints(
                        USE_PREF_SIZE, USE_COMPUTED_SIZE, USE_PREF_SIZE, Priority.NEVER, HPos.CENTER, false)));
        return table;
    }

    @Override
    public void requestFocus() {
        Optional.ofNullable(page.lookup(".apply-fix")).orElse(scroll).requestFocus();
    }
}
