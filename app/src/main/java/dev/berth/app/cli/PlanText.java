package dev.berth.app.cli;

import dev.berth.app.cli.Terminal.Style;
import dev.berth.engine.autoscale.Decision;
import dev.berth.engine.explain.Analysis;
import dev.berth.engine.explain.room.Headroom;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.fix.Fix;
import dev.berth.engine.plan.Outcome;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanDiff;
import dev.berth.engine.source.Words;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A plan and its findings, for people. */
record PlanText(Terminal terminal) {
    void plan(Analysis analysis, @Nullable PlanDiff diff, Function<Finding, List<Fix>> fixes) {
        Plan plan = analysis.plan();
        Table table = new Table("WORKLOAD", "KIND", "STATUS", "UNITS", "WHERE");
        for (Outcome outcome : plan.outcomes()) {
            Style style = switch (outcome.status()) {
                case PLACED -> Style.GREEN;
                case SCALE_UP -> Style.BLUE;
                case WAITING -> Style.YELLOW;
                case INFEASIBLE -> Style.RED;
            };
            String doubt = analysis.doubtsOf(outcome.name()).isEmpty() ? "" : " ?";
            Table.Cell status = new Table.Cell(style, outcome.status().phrase() + doubt);
            table.add(outcome.name(), outcome.workload().spec().kind(), status, outcome.tally(), plan.where(outcome));
        }
        if (!plan.outcomes().isEmpty()) {
            table.print(terminal, "");
        }
        section(
                "Not certain",
                plan.outcomes().stream()
                        .flatMap(outcome ->
                                analysis.doubtsOf(outcome.name()).stream().map(doubt -> outcome.name() + ": " + doubt))
                        .toList());
        section(
                "Launches",
                plan.rounds().stream()
                        .flatMap(round -> round.started().entrySet().stream()
                                .map(type -> launch(type.getKey(), type.getValue(), round.decision())))
                        .toList());
        section(
                "Ends",
                plan.terminations().stream()
                        .map(ended -> ended.node() + ": " + ended.why())
                        .toList());
        section(
                "Autoscaling maximum",
                plan.outcomes().stream()
                        .flatMap(
                                outcome -> Stream.ofNullable(analysis.maximums().get(outcome.name()))
                                        .map(maximum -> outcome.name() + ": " + maximum.describe()))
                        .toList());
        section(
                "TPU slices after this plan",
                Headroom.slices(plan).stream()
                        .map(each -> each.shape() + ": " + each.describe())
                        .toList());
        if (diff != null) {
            section(
                    "Against the plan without the what-if",
                    diff.isEmpty() ? List.of("nothing changes") : diff.describe());
        }
        findings(analysis.findings(), fixes);
        terminal.line("");
        terminal.line(
                Style.BOLD,
                analysis.summary() + " · "
                        + Words.count(plan.scenario().cluster().nodes().size(), "running node") + " · "
                        + tally(analysis.findings()));
    }

    static String launch(String type, int hosts, Decision decision) {
        List<Decision.Launch> reasons = decision.reasons().stream()
                .filter(reason -> reason.type().equals(type))
                .toList();
        List<String> workloads = reasons.stream()
                .flatMap(reason -> reason.workloads().stream())
                .distinct()
                .toList();
        return Words.count(hosts, "host") + " of " + type
                + (workloads.isEmpty() ? "" : " for " + Words.list(workloads, 4)) + ": "
                + reasons.get(0).why();
    }

    void section(String heading, List<String> lines) {
        if (!lines.isEmpty()) {
            terminal.line("");
            terminal.line(Style.BOLD, heading);
            lines.forEach(line -> terminal.line("  " + line));
        }
    }

    void findings(List<Finding> findings, Function<Finding, List<Fix>> fixes) {
        for (Finding finding : findings) {
            Style style = switch (finding.severity()) {
                case ERROR -> Style.RED;
                case WARNING -> Style.YELLOW;
                case INFO -> Style.BLUE;
            };
            terminal.line("");
            terminal.out()
                    .println(terminal.paint(Style.PLAIN, finding.location() + ": ")
                            + terminal.paint(style, finding.severity().id()) + " "
                            + terminal.paint(Style.BOLD, finding.rule().id()));
            terminal.line("  " + finding.message());
            fixes.apply(finding).forEach(fix -> terminal.line(Style.GREEN, "  proven fix: " + fix.title()));
        }
    }

    static String tally(List<Finding> findings) {
        return Words.count(findings.stream().filter(Finding::isError).count(), "error") + ", "
                + Words.count(
                        findings.stream()
                                .filter(finding -> finding.severity() == Severity.WARNING)
                                .count(),
                        "warning");
    }
}
