package dev.berth.app.cli;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.dryrun.DryRunInputs;
import dev.berth.engine.format.python.ProgramOptions;
import dev.berth.engine.source.InputException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** What the user says of the programs that the inputs run. */
final class ProgramFlags {
    @Option(names = "--code", paramLabel = "DIR", description = "Look up scripts and modules here. Repeatable.")
    private List<Path> folders = new ArrayList<>();

    @Option(
            names = "--entrypoint",
            paramLabel = "COMMAND",
            description = "Plan this command, such as 'python train.py --workers 16'. Repeatable.")
    List<String> entrypoints = new ArrayList<>();

    @Option(
            names = "--set-env",
            paramLabel = "NAME=VALUE",
            description = "A variable of the programs' environment, over the manifest's. Repeatable.")
    private Map<String, String> environment = new LinkedHashMap<>();

    /** These, before what a project says. */
    DryRunInputs over(DryRunInputs inputs) {
        for (Path folder : folders) {
            if (!Files.isDirectory(folder)) {
                throw new InputException(folder.toString(), "--code takes a folder, and this is none.");
            }
        }
        ProgramOptions own = requireNonNullElse(inputs.programs(), ProgramOptions.NONE);
        return inputs.withPrograms(new ProgramOptions(
                Stream.concat(folders.stream().map(Path::toString), own.folders().stream())
                        .toList(),
                Stream.concat(own.entrypoints().stream(), entrypoints.stream())
                        .distinct()
                        .toList(),
                environment));
    }
}
