package dev.berth.app.cli;

import dev.berth.app.store.LocalDisk;
import dev.berth.engine.source.SourceText;
import dev.berth.port.Disk;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The files of a command line, read. */
final class InputFiles {
    private static final String STANDARD_INPUT = "<stdin>";

    final LocalDisk disk = new LocalDisk();
    final List<SourceText> sources = new ArrayList<>();
    /** Those that are files, and so can be written back. */
    final Map<String, Disk.Content> files = new HashMap<>();

    InputFiles(List<String> arguments, Terminal terminal) {
        Set<Path> seen = new HashSet<>();
        for (String argument : new LinkedHashSet<>(arguments)) {
            if (argument.equals("-")) {
                sources.add(new SourceText(
                        STANDARD_INPUT,
                        LocalDisk.decode(STANDARD_INPUT, terminal.in()).text()));
                continue;
            }
            for (Path file : disk.expand(Path.of(argument))) {
                if (seen.add(file.toAbsolutePath().normalize())) {
                    Disk.Content content = disk.read(file);
                    files.put(file.toString(), content);
                    sources.add(new SourceText(file.toString(), content.text()));
                }
            }
        }
    }

    /** The files of a folder, or the argument itself. */
    static List<String> expand(String argument) {
        return new LocalDisk()
                .expand(Path.of(argument)).stream().map(Path::toString).toList();
    }
}
