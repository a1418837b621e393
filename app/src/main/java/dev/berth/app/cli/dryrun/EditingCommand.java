package dev.berth.app.cli.dryrun;

import dev.berth.app.cli.report.FilePatch;
import dev.berth.app.cli.terminal.Terminal;
import dev.berth.engine.dryrun.DryRun;
import java.util.Map;
import picocli.CommandLine.Option;

/** A command that edits the inputs. Each scenario in turn is read with the edits of those before it, so that all make one diff. */
abstract class EditingCommand extends FilesCommand {
    @Option(names = "--write", description = "Apply the diff. All of an environment's files are changed, or none.")
    boolean write;

    private final FilePatch whole = new FilePatch();
    private Map<String, String> edited = Map.of();

    EditingCommand(Terminal terminal) {
        super(terminal);
    }

    /** Takes one scenario's edits, and with {@code --write} applies them. */
    final FilePatch accept(DryRun before, DryRun after) {
        FilePatch own = new FilePatch().add(before, after);
        if (write) {
            own.write();
        }
        whole.add(before, after);
        edited = after.edited();
        return own;
    }

    @Override
    final Map<String, String> editsSoFar() {
        return edited;
    }

    /** Standard output holds the diff alone. */
    @Override
    final void heading(String name) {
        if (isText()) {
            terminal.message("== " + name);
        }
    }

    @Override
    final void finish() {
        if (isText() && !whole.isEmpty()) {
            terminal.patch(whole.diff());
            terminal.message(whole.outcome(write));
        }
    }
}
