package dev.berth.app.cli.dryrun;

import dev.berth.app.cli.terminal.Terminal;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Parameters;

/** The base of commands whose only positional arguments are input files. */
abstract class AbstractFileInputCommand extends AbstractScenarioCommand {
    @Parameters(paramLabel = "FILE", description = FILES)
    private List<String> files = new ArrayList<>();

    AbstractFileInputCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    final List<String> files() {
        return files;
    }
}
