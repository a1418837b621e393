package dev.berth.app.cli;

import dev.berth.app.cli.terminal.ExitStatus;
import dev.berth.app.cli.terminal.Terminal;
import dev.berth.app.project.LocalProjectReader;
import dev.berth.engine.input.InputException;
import dev.berth.engine.text.Location;
import dev.berth.service.failure.FailureMessages;
import dev.berth.service.project.Project;
import dev.berth.service.project.ProjectProposal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code berth init}: scans a repository and writes its {@code berth.yaml}. */
@Command(
        description = "Look through a repository, and write its berth.yaml.",
        footer = {"", "Example:", "  berth init && berth plan"})
final class InitCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(arity = "0..1", paramLabel = "DIR", description = "By default the current folder.")
    private Path folder = Path.of("");

    InitCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        return ExitStatus.runReportingErrors(terminal, false, () -> {
            Path file = folder.resolve(Project.FILE);
            Location location = Location.startOf(file.toString());
            if (!Files.isDirectory(folder)) {
                throw new InputException(folder.toString(), "This is not a folder.");
            }
            if (Files.exists(file)) {
                throw new InputException(location, "This exists already, and was left as it is.");
            }
            ProjectProposal proposal = new LocalProjectReader(terminal.environment()).propose(folder);
            if (proposal.isEmpty()) {
                proposal.leftOut().forEach(item -> terminal.message("Left out " + item.what() + ": " + item.reason()));
                throw new InputException(
                        location,
                        proposal.leftOut().isEmpty()
                                ? "Not written: nothing here describes a Ray cluster, or starts work on one."
                                : "Not written: Berth can read none of the clusters or work that it found.");
            }
            String text = proposal.text();
            try {
                Files.writeString(file, text, StandardOpenOption.CREATE_NEW);
            } catch (IOException failed) {
                throw new InputException(location, "Cannot write. " + FailureMessages.describe(failed) + ".");
            }
            terminal.lines(text);
            proposal.leftOutOfText()
                    .forEach(item -> terminal.message("Left out " + item.what() + ": " + item.reason()));
            terminal.message(
                    "Wrote " + file + ". Check that each environment lists what runs on it; then `berth plan`.");
            return ExitStatus.OK;
        });
    }
}
