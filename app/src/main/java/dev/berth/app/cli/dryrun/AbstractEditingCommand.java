package dev.berth.app.cli.dryrun;

import dev.berth.app.cli.report.PendingFileChanges;
import dev.berth.app.cli.terminal.Terminal;
import dev.berth.engine.dryrun.DryRun;
import java.util.Map;
import picocli.CommandLine.Option;

/**
 * The base of commands that edit their inputs. When several scenarios are processed, each is read with the edits of the
 * earlier ones, so that all edits form one diff.
 */
abstract class AbstractEditingCommand extends AbstractFileInputCommand {
    @Option(names = "--write", description = "Apply the diff. All of an environment's files are changed, or none.")
    boolean write;

    private final PendingFileChanges allEdits = new PendingFileChanges();
    private Map<String, String> edited = Map.of();

    AbstractEditingCommand(Terminal terminal) {
        super(terminal);
    }

    /** Records one scenario's edits, and writes them to the files if {@code --write} was given. */
    final PendingFileChanges accept(DryRun before, DryRun after) {
        PendingFileChanges patch = new PendingFileChanges().add(before, after);
        if (write) {
            patch.write();
        }
        allEdits.add(before, after);
        edited = after.editedTexts();
        return patch;
    }

    @Override
    final Map<String, String> editsSoFar() {
        return edited;
    }

    /** Prints the heading to standard error, so that standard output contains only the diff. */
    @Override
    final void heading(String name) {
        if (isText()) {
            terminal.message("== " + name);
        }
    }

    @Override
    final void finish() {
        if (isText() && !allEdits.isEmpty()) {
            terminal.patch(allEdits.diff());
            terminal.message(allEdits.outcome(write));
        }
    }
}
