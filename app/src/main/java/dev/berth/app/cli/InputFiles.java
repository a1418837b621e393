package dev.berth.app.cli;

import dev.berth.app.project.LocalProjectReader;
import dev.berth.app.store.LocalFiles;
import dev.berth.engine.dryrun.DryRunInputs;
import dev.berth.engine.source.Lists;
import dev.berth.engine.source.SourceText;
import dev.berth.port.ProjectReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import org.jspecify.annotations.Nullable;

/** The files of a command line, read. */
final class InputFiles {
    private static final String STANDARD_INPUT = "<stdin>";

    final List<Path> paths;
    final DryRunInputs inputs;

    InputFiles(List<String> arguments, @Nullable String environment, ProjectReader.View view, Terminal terminal) {
        paths = arguments.stream()
                .filter(argument -> !argument.equals("-"))
                .distinct()
                .map(Path::of)
                .toList();
        DryRunInputs named = view.inputs(paths, environment);
        List<SourceText> files = new ArrayList<>(named.files());
        if (arguments.contains("-")) {
            // Workloads are submitted in order, so standard input keeps its place among the files.
            List<Path> earlier = Lists.map(arguments.subList(0, arguments.indexOf("-")), Path::of);
            int place = (int) files.stream()
                    .takeWhile(file -> earlier.stream().anyMatch(Path.of(file.name())::startsWith))
                    .count();
            files.add(
                    place,
                    new SourceText(
                            STANDARD_INPUT,
                            LocalFiles.decode(STANDARD_INPUT, terminal.in()).text()));
        }
        inputs = named.with(files).parsedAheadBy(ForkJoinPool.commonPool());
    }

    /** For a command that takes no options about its files. */
    static DryRunInputs read(List<String> arguments, @Nullable String environment, Terminal terminal) {
        return new InputFiles(arguments, environment, new LocalProjectReader(terminal.environment()).view(), terminal)
                .inputs;
    }
}
