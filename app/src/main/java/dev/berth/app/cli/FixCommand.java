package dev.berth.app.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.explain.Analysis;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.fix.Fixer;
import dev.berth.engine.format.tree.Fields;
import dev.berth.engine.source.InputException;
import dev.berth.engine.source.Location;
import dev.berth.engine.source.SourceText;
import dev.berth.engine.source.Words;
import dev.berth.port.Disk;
import dev.berth.port.Failures;
import dev.berth.port.TextDiff;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Print, as a diff, the fixes that a new plan proves.",
        footer = {
            "",
            "Examples:",
            "  berth fix ray-cluster.yaml workloads.yaml",
            "  berth fix ray-cluster.yaml workloads.yaml --write"
        })
final class FixCommand extends FilesCommand {
    @Option(names = "--write", description = "Apply them. All the files are changed, or none.")
    private boolean write;

    @Mixin
    private WhatIfOptions whatIf = new WhatIfOptions();

    FixCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    int run(DryRun run, InputFiles files) {
        Analysis analysis = run.analyse(whatIf.options(run.scenario(), terminal));
        Fixer.Repair repair = run.fixer(analysis, Fixer.THOROUGH).repair();
        List<SourceText> changed = new ArrayList<>();
        List<String> diff = new ArrayList<>();
        for (int at = 0; at < repair.sources().size(); at++) {
            SourceText before = run.sources().get(at);
            SourceText after = repair.sources().get(at);
            if (!before.text().equals(after.text())) {
                changed.add(after);
                if (run.followed().contains(before)) {
                    files.files.put(
                            before.name(),
                            files.disk.read(Path.of(before.name())).with(before.text()));
                }
                Disk.Content file = files.files.get(before.name());
                String mark = file != null && file.byteOrderMark() ? "\uFEFF" : "";
                diff.addAll(TextDiff.unified(
                        file == null ? before.name() : RepositoryPaths.inPatch(Path.of(before.name())),
                        mark + before.text(),
                        mark + after.text(),
                        3));
            }
        }
        if (write) {
            write(files, changed);
        }
        long errorsLeft = repair.remaining().stream().filter(Finding::isError).count();
        long errorsTried =
                errorsLeft - repair.untried().stream().filter(Finding::isError).count();
        if (json) {
            terminal.json(new Fields()
                    .put(
                            "fixes",
                            repair.applied().stream()
                                    .map(each -> new Fields()
                                            .put("rule", each.finding().rule().id())
                                            .put("workload", each.finding().workload())
                                            .put("title", each.fix().title())
                                            .map())
                                    .toList())
                    .put("diff", diff.stream().map(line -> line + "\n").collect(joining()))
                    .put(
                            "written",
                            write ? changed.stream().map(SourceText::name).toList() : List.of())
                    .put("remaining", PlanJson.findings(repair.remaining(), finding -> List.of()))
                    .put("untried", repair.untried().size())
                    .map());
        } else {
            terminal.patch(diff);
            repair.applied()
                    .forEach(each -> terminal.message(
                            each.finding().rule().id() + ": " + each.fix().title()));
            terminal.message((changed.isEmpty()
                            ? "No fix was proven."
                            : write
                                    ? "Wrote "
                                            + Words.list(
                                                    changed.stream()
                                                            .map(SourceText::name)
                                                            .toList(),
                                                    5) + "."
                                    : "Nothing is written yet: add --write.")
                    + (errorsTried == 0
                            ? ""
                            : " Errors without a proven fix: " + errorsTried + "; `berth plan` explains them.")
                    + (repair.untried().isEmpty()
                            ? ""
                            : " Berth stopped with its budget spent, and has not tried to fix "
                                    + Words.count(repair.untried().size(), "finding")
                                    + (changed.isEmpty() ? "." : ": run it again on the written files.")));
        }
        return (write ? errorsLeft == 0 : analysis.passes()) ? Exit.OK : Exit.WILL_NOT_RUN;
    }

    private static void write(InputFiles inputs, List<SourceText> changed) {
        for (SourceText source : changed) {
            Disk.Content read = inputs.files.get(source.name());
            if (read == null || !Files.isRegularFile(Path.of(source.name()))) {
                throw new InputException(
                        Location.startOf(source.name()),
                        "This is no file, so --write cannot change it. Nothing was written.");
            }
            if (!inputs.disk.read(Path.of(source.name())).equals(read)) {
                throw new InputException(
                        Location.startOf(source.name()),
                        "This file changed while Berth was planning. Nothing was written.");
            }
        }
        Map<Path, byte[]> contents = new LinkedHashMap<>();
        changed.forEach(source -> contents.put(
                Path.of(source.name()),
                requireNonNull(inputs.files.get(source.name()))
                        .with(source.text())
                        .bytes()));
        try {
            inputs.disk.writeAll(contents);
        } catch (IOException failed) {
            throw new InputException(
                    Location.startOf(changed.stream().map(SourceText::name).collect(joining(", "))),
                    "Cannot write. " + Failures.describe(failed) + ". Nothing was written.");
        }
    }
}
