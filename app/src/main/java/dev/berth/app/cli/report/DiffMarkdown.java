package dev.berth.app.cli.report;

import static java.util.stream.Collectors.joining;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.dryrun.PlanComparison;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.plan.PlanDiff;
import dev.berth.engine.text.Location;
import dev.berth.engine.wording.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A comparison as a pull request's comment. Users' text stands only in code spans, where it is no link, mention or markup. */
public record DiffMarkdown(DiffReport report) {
    /** Keeps a comment inside GitHub's 65,536 characters, and worth reading. */
    private static final int MOST_ROWS = 15;

    public List<String> lines() {
        PlanComparison all = report.comparison();
        String environment = report.environment();
        List<String> lines = new ArrayList<>(List.of(
                "### " + mark(all) + (environment == null ? "" : span(environment) + " · ") + all.verdict(),
                "",
                "Berth's plan against "
                        + span(report.against().replaceFirst("^(\\p{XDigit}{10})\\p{XDigit}{30,}$", "$1")) + ": "
                        + all.after().summary() + ".",
                ""));
        block(lines, List.of(), report.note().isEmpty() ? List.of() : List.of("> " + prose(report.note())));
        block(
                lines,
                List.of("| Workload | Change | Before | After |", "| --- | --- | --- | --- |"),
                Lists.map(
                        all.workloads(),
                        shift -> row(
                                span(shift.name()),
                                (shift.stops() ? "**stops**" : shift.phrase())
                                        + (shift.certain() ? "" : " (not certain)"),
                                DiffReport.phrase(shift.before()),
                                DiffReport.phrase(shift.after()))));
        block(
                lines,
                List.of("| Node type | Hosts launched | Change |", "| --- | --- | --- |"),
                Stream.concat(all.launch().keySet().stream(), all.types().keySet().stream())
                        .distinct()
                        .map(this::type)
                        .toList());
        block(
                lines,
                List.of("**Unknown**", ""),
                Lists.map(
                        all.after().missing().entrySet(),
                        each -> "- " + span(each.getKey()) + ": " + prose(each.getValue())));
        block(lines, List.of("**New findings**", ""), Lists.map(all.added(), DiffMarkdown::finding));
        if (!all.gone().isEmpty()) {
            block(
                    lines,
                    List.of("<details><summary>" + Words.count(all.gone().size(), "finding") + " gone</summary>", ""),
                    Lists.map(all.gone(), DiffMarkdown::finding));
            lines.addAll(List.of("</details>", ""));
        }
        return lines;
    }

    private static String mark(PlanComparison comparison) {
        if (comparison.isWorse()) {
            return "❌ ";
        }
        return comparison.after().missing().isEmpty() ? "✅ " : "❔ ";
    }

    private String type(String name) {
        PlanDiff.Hosts hosts = report.comparison().launch().get(name);
        String change = report.comparison().types().get(name);
        return row(
                span(name),
                hosts == null ? "the same" : hosts.before() + " → **" + hosts.after() + "**",
                change == null ? "" : span(change));
    }

    private static void block(List<String> lines, List<String> heading, List<String> rows) {
        if (!rows.isEmpty()) {
            lines.addAll(heading);
            rows.stream().limit(MOST_ROWS).forEach(lines::add);
            lines.addAll(
                    rows.size() > MOST_ROWS
                            ? List.of("", "And " + (rows.size() - MOST_ROWS) + " more.", "")
                            : List.of(""));
        }
    }

    private static String row(String... cells) {
        return Stream.of(cells).map(cell -> cell.replace("|", "\\|")).collect(joining(" | ", "| ", " |"));
    }

    private static String finding(Finding finding) {
        Location at = finding.location();
        String file = RepositoryPaths.fromRoot(Path.of(at.file())).orElse(at.file());
        return "- **" + finding.severity().id() + "** " + span(finding.rule().id()) + " at "
                + span(file + ":" + at.line()) + ": " + prose(finding.message());
    }

    private static String span(String text) {
        return "`" + text.replace('`', '\'').replaceAll("\\R", " ") + "`";
    }

    /** Between a message's code spans, a word that Markdown or GitHub would act on becomes one too. */
    private static String prose(String message) {
        String[] parts = message.replaceAll("\\R", " ").split("`", -1);
        StringBuilder out = new StringBuilder();
        for (int at = 0; at < parts.length; at++) {
            String part = at % 2 == 1
                    ? parts[at].isEmpty() ? "" : span(parts[at])
                    : Stream.of(parts[at].split(" ", -1))
                            .map(word -> word.matches("(?i).*([\\\\*_\\[\\]<>&@#~$]|://|www\\.).*") ? span(word) : word)
                            .collect(joining(" "));
            // Two spans that touch would be read as one with other limits.
            out.append(part.startsWith("`") && out.toString().endsWith("`") ? " " : "")
                    .append(part);
        }
        return out.toString();
    }
}
