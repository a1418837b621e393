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

/**
 * Formats a plan comparison as a pull request comment. Text from the user's files appears only in code spans, so that
 * it cannot become a link, a mention or markup.
 */
public record DiffMarkdown(DiffReport report) {
    /**
     * The most rows in each table or list, which keeps a comment readable and within GitHub's limit of 65,536
     * characters.
     */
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
                        entry -> "- " + span(entry.getKey()) + ": " + prose(entry.getValue())));
        block(lines, List.of("**New findings**", ""), Lists.map(all.added(), DiffMarkdown::finding));
        if (!all.removed().isEmpty()) {
            block(
                    lines,
                    List.of(
                            "<details><summary>" + Words.count(all.removed().size(), "finding") + " gone</summary>",
                            ""),
                    Lists.map(all.removed(), DiffMarkdown::finding));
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
        Location location = finding.location();
        String file = RepositoryRelativePaths.fromRoot(Path.of(location.file())).orElse(location.file());
        return "- **" + finding.severity().id() + "** " + span(finding.rule().id()) + " at "
                + span(file + ":" + location.line()) + ": " + prose(finding.message());
    }

    private static String span(String text) {
        return "`" + text.replace('`', '\'').replaceAll("\\R", " ") + "`";
    }

    /**
     * Escapes a message for Markdown. Its code spans are kept, and any other word that Markdown or GitHub would
     * interpret is put in a code span too.
     */
    private static String prose(String message) {
        String[] parts = message.replaceAll("\\R", " ").split("`", -1);
        StringBuilder out = new StringBuilder();
        for (int index = 0; index < parts.length; index++) {
            boolean inBackticks = index % 2 == 1;
            String part = inBackticks && !parts[index].isEmpty() ? span(parts[index]) : escapeWords(parts[index]);
            // Separate adjacent code spans with a space, because Markdown would read their touching backticks as one
            // delimiter.
            out.append(part.startsWith("`") && out.toString().endsWith("`") ? " " : "")
                    .append(part);
        }
        return out.toString();
    }

    private static String escapeWords(String text) {
        return Stream.of(text.split(" ", -1))
                .map(word -> word.matches("(?i).*([\\\\*_\\[\\]<>&@#~$]|://|www\\.).*") ? span(word) : word)
                .collect(joining(" "));
    }
}
