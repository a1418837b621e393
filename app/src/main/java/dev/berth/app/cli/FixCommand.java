package dev.berth.app.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.berth.app.store.LocalDisk;
import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.explain.Analysis;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.fix.Fixer;
import dev.berth.engine.format.tree.Fields;
import dev.berth.engine.source.InputException;
import dev.berth.engine.source.Lists;
import dev.berth.engine.source.Location;
import dev.berth.engine.source.SourceText;
import dev.berth.engine.source.Words;
import dev.berth.port.Disk;
import dev.berth.port.Failures;
import dev.berth.port.TextDiff;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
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

    private final LocalDisk disk = new LocalDisk();

    FixCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    int run(DryRun run, InputFiles files) {
        Analysis analysis = run.analyse(whatIf.options(run.scenario(), terminal));
        Fixer.Repair repair = run.fixer(analysis, Fixer.THOROUGH).repair();
        List<SourceText> changed = new ArrayList<>();
        Map<String, Disk.Content> read = new HashMap<>();
        List<String> diff = new ArrayList<>();
        for (SourceText after : repair.sources()) {
            SourceText before = Lists.first(
                            run.sources(), source -> source.name().equals(after.name()))
                    .orElse(after);
            if (!before.text().equals(after.text())
                    && run.renderings().stream()
                            .noneMatch(each -> each.text().name().equals(after.name()))) {
                changed.add(after);
                Disk.Content file = new File(before.name()).isFile()
                        ? disk.read(Path.of(before.name())).with(before.text())
                        : null;
                read.compute(before.name(), (name, absent) -> file);
                String mark = file != null && file.byteOrderMark() ? "\uFEFF" : "";
                diff.addAll(TextDiff.unified(
                        file == null ? before.name() : RepositoryPaths.inPatch(Path.of(before.name())),
                        mark + before.text(),
                        mark + after.text(),
                        3));
            }
        }
        if (write) {
            write(read, changed);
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

    private void write(Map<String, Disk.Content> files, List<SourceText> changed) {
        for (SourceText source : changed) {
            Disk.Content read = files.get(source.name());
            if (read == null || !Files.isRegularFile(Path.of(source.name()))) {
                throw new InputException(
                        Location.startOf(source.name()),
                        "This is no file, so --write cannot change it. Nothing was written.");
            }
            if (!disk.read(Path.of(source.name())).equals(read)) {
                throw new InputException(
                        Location.startOf(source.name()),
                        "This file changed while Berth was planning. Nothing was written.");
            }
        }
        Map<Path, byte[]> contents = new LinkedHashMap<>();
        changed.forEach(source -> contents.put(
                Path.of(source.name()),
                requireNonNull(files.get(source.name())).with(source.text()).bytes()));
        try {
            disk.writeAll(contents);
        } catch (IOException failed) {
            throw new InputException(
                    Location.startOf(changed.stream().map(SourceText::name).collect(joining(", "))),
                    "Cannot write. " + Failures.describe(failed) + ". Nothing was written.");
        }
    }
}
