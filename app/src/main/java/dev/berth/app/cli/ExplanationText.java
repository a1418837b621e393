package dev.berth.app.cli;

import dev.berth.app.cli.Terminal.Style;
import dev.berth.engine.explain.Explanation;
import dev.berth.engine.explain.evidence.SelectorMatch;
import dev.berth.engine.explain.room.Headroom;
import dev.berth.engine.source.Words;
import java.util.List;
import java.util.stream.Stream;

/** One workload in depth, for people. */
record ExplanationText(Terminal terminal) {
    void print(Explanation explanation) {
        for (Explanation.Need need : explanation.needs()) {
            terminal.line("");
            terminal.line(
                    Style.BOLD,
                    explanation.outcome().name() + (need.fallback() == 0 ? "" : ", fallback " + need.fallback()) + ": "
                            + need.bundle().resources() + " on one node");
            clauses(need.match(), "  ");
            terminal.line("  " + Words.count(need.largeEnough(), "matching node") + " could hold it when empty.");
            terminal.line("");
            Table grid = new Table(Stream.of(List.of("NODE"), need.checks(), List.of(""))
                    .flatMap(List::stream)
                    .toArray(String[]::new));
            need.rows()
                    .forEach(row -> grid.add(Stream.of(
                                    Stream.of(row.name()),
                                    row.passes().stream()
                                            .map(passes -> passes
                                                    ? new Table.Cell(Style.GREEN, "yes")
                                                    : new Table.Cell(Style.RED, "no")),
                                    Stream.of(row.verdict()))
                            .flatMap(cells -> cells)
                            .toArray()));
            grid.print(terminal, "  ");
            if (need.rowsLeftOut() > 0) {
                terminal.line(Style.DIM, "  and " + Words.count(need.rowsLeftOut(), "more node"));
            }
        }
        new PlanText(terminal).section("Why", explanation.reasons());
        new PlanText(terminal)
                .section(
                        "Headroom",
                        Stream.ofNullable(explanation.headroom())
                                .map(Headroom::describe)
                                .toList());
    }

    void clauses(SelectorMatch match, String indent) {
        Table table = new Table("CLAUSE", "NODES ALONE", "SO FAR", "TYPES ALONE", "SO FAR");
        match.steps()
                .forEach(step -> table.add(
                        step.clause(), step.nodesAlone(), step.nodesSoFar(), step.typesAlone(), step.typesSoFar()));
        if (!match.steps().isEmpty()) {
            table.print(terminal, indent);
        }
    }
}
