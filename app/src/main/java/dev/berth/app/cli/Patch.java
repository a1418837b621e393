package dev.berth.app.cli;

import static java.util.stream.Collectors.joining;

import dev.berth.app.store.LocalDisk;
import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.source.InputException;
import dev.berth.engine.source.Lists;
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

/** The files that an edit changes, as a diff or written back. */
final class Patch {
    final List<SourceText> changed = new ArrayList<>();
    final List<String> diff = new ArrayList<>();

    private final LocalDisk disk = new LocalDisk();
    private final Map<String, Disk.Content> read = new HashMap<>();

    Patch(DryRun run, List<SourceText> edited) {
        for (SourceText after : edited) {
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
    }

    String text() {
        return diff.stream().map(line -> line + "\n").collect(joining());
    }

    List<String> names() {
        return Lists.map(changed, SourceText::name);
    }

    String outcome(boolean written) {
        return written ? "Wrote " + Words.list(names(), 5) + "." : "Nothing is written yet: add --write.";
    }

    /** Changes all the files, or none. */
    void write() {
        Map<Path, byte[]> contents = new LinkedHashMap<>();
        for (SourceText source : changed) {
            Disk.Content before = read.get(source.name());
            if (before == null || !Files.isRegularFile(Path.of(source.name()))) {
                throw new InputException(
                        source.name(), "This is no file, so --write cannot change it. Nothing was written.");
            }
            if (!disk.read(Path.of(source.name())).equals(before)) {
                throw new InputException(
                        source.name(), "This file changed while Berth was planning. Nothing was written.");
            }
            contents.put(Path.of(source.name()), before.with(source.text()).bytes());
        }
        try {
            disk.writeAll(contents);
        } catch (IOException failed) {
            throw new InputException(
                    String.join(", ", names()),
                    "Cannot write. " + Failures.describe(failed) + ". Nothing was written.");
        }
    }
}
