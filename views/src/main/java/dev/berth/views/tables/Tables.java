package dev.berth.views.tables;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.label.Labels;
import dev.berth.engine.plan.Outcome;
import dev.berth.engine.source.InputException;
import dev.berth.engine.source.Lists;
import dev.berth.engine.source.Location;
import dev.berth.views.model.NodeCard;
import dev.berth.views.model.Planning;
import dev.berth.views.model.Result;
import dev.berth.views.model.Workbench;
import dev.berth.views.widget.Column;
import dev.berth.views.widget.DataTable;
import dev.berth.views.widget.Ui;
import java.util.List;
import java.util.Optional;
import javafx.scene.Node;
import org.jspecify.annotations.Nullable;

/** What each table shows. */
public final class Tables {
    /** A finding, or with none the reason why the text has no plan. */
    public record Problem(
            Severity severity,
            String rule,
            String workload,
            String message,
            Location location,
            @Nullable Finding finding) {}

    /** A workload in its plan. */
    public record Planned(Result result, Outcome outcome) {}

    public static final List<Column<Problem>> PROBLEMS = List.of(
            new Column<>("Severity", 90, problem -> problem.severity.id(), problem -> Ui.icon(problem.severity)),
            new Column<>("Rule", 150, Problem::rule),
            new Column<>("Workload", 110, Problem::workload),
            new Column<>("Place", 150, problem -> Ui.brief(problem.location)),
            new Column<>("Message", 700, problem -> Ui.plain(problem.message)));

    public static final List<Column<Planned>> PLAN = List.of(
            new Column<>("Workload", 150, row -> row.outcome.name()),
            new Column<>("Kind", 160, row -> row.outcome.workload().spec().kind()),
            new Column<>(
                    "Status",
                    140,
                    row -> row.outcome.status().phrase(),
                    row -> Ui.icon(row.outcome.status(), row.result.alarm(row.outcome))),
            new Column<>("Placed", 80, row -> row.outcome.units().placed()),
            new Column<>("Units", 80, row -> row.outcome.units().size()),
            new Column<>("Where", 380, row -> row.result.plan().where(row.outcome)),
            new Column<>(
                    "Uncertain",
                    280,
                    row -> String.join("; ", row.result.analysis().doubtsOf(row.outcome.name()))));

    public static final List<Column<NodeCard>> NODES = List.of(
            new Column<>("Node", 160, card -> card.node().id()),
            new Column<>(
                    "Type",
                    110,
                    card -> requireNonNullElse(
                            card.node().type(), card.node().labels().getOrDefault(Labels.NODE_GROUP, ""))),
            new Column<>("State", 80, card -> card.state().phrase),
            used(Resources.CPU),
            used(Resources.GPU),
            used(Resources.TPU),
            new Column<>("Holds", 200, NodeCard::holders),
            new Column<>(
                    "Labels",
                    420,
                    card -> card.node().labels().entrySet().stream()
                            .filter(label -> !label.getKey().equals(Labels.NODE_ID))
                            .map(Object::toString)
                            .collect(joining(", "))));

    private Tables() {}

    /** With "of", because a spreadsheet takes 3/8 for a date. */
    private static Column<NodeCard> used(String resource) {
        return new Column<>(resource + " used", 85, card -> card.usage(resource).replace("/", " of "));
    }

    public static List<Problem> problems(Planning planning) {
        InputException refusal = planning.refusal().get();
        if (refusal != null) {
            return Lists.map(refusal.all(), each -> {
                String message = String.valueOf(each.getMessage());
                return new Problem(Severity.ERROR, "invalid-input", "", message, each.location(), null);
            });
        }
        List<Finding> findings =
                planning.current().map(result -> result.analysis().findings()).orElse(List.of());
        return Lists.map(findings, each -> {
            String workload = requireNonNullElse(each.workload(), "");
            return new Problem(each.severity(), each.rule().id(), workload, each.message(), each.location(), each);
        });
    }

    public static List<Planned> planned(Planning planning) {
        return planning.current().stream()
                .flatMap(result -> result.plan().outcomes().stream().map(outcome -> new Planned(result, outcome)))
                .toList();
    }

    public static Node problemsView(Workbench bench) {
        DataTable<Problem> table =
                new DataTable<>(bench, "problems", PROBLEMS, "No problems. Edit a selector, or try What if.");
        Planning planning = bench.planning;
        Ui.follow(table, () -> table.setRows(problems(planning)), planning.result(), planning.refusal());
        table.link(
                problem -> problem.finding != null
                        && (problem.workload.equals(bench.selection.workload())
                                || problem.finding.equals(bench.selection.finding())),
                problem -> Optional.ofNullable(problem.finding).ifPresent(bench.selection::pickFinding),
                problem -> bench.planning.reveal(problem.location, true));
        return table;
    }

    public static Node planView(Workbench bench) {
        DataTable<Planned> table = new DataTable<>(
                bench, "plan", PLAN, "No workloads yet. Add one in the Builder, or open a file of them.");
        Ui.follow(table, () -> table.setRows(planned(bench.planning)), bench.planning.result());
        table.link(
                row -> row.outcome.name().equals(bench.selection.workload()),
                row -> bench.selection.pickWorkload(row.outcome.name()),
                row -> bench.planning.reveal(row.outcome.workload().place().location(), true));
        return table;
    }

    public static Node nodesView(Workbench bench) {
        DataTable<NodeCard> table =
                new DataTable<>(bench, "nodes", NODES, "No nodes yet. Open a manifest, or connect to a cluster.");
        Ui.follow(
                table,
                () -> table.setRows(bench.planning.current().map(Result::cards).orElse(List.of())),
                bench.planning.result());
        table.link(
                card -> card.node().id().equals(bench.selection.node()),
                card -> bench.selection.pickNode(card.node()),
                card -> bench.planning.reveal(card.node().origin().location(), true));
        return table;
    }
}
