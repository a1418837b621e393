package dev.berth.app.cli;

import static java.util.Objects.requireNonNull;

import dev.berth.app.cli.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** {@code berth completion}: prints a shell completion script. */
@Command(
        description = "Print a completion script for bash and zsh.",
        footer = {"", "Example:", "  source <(berth completion)"})
final class CompletionCommand implements Runnable {
    private final Terminal terminal;

    @CommandLine.Spec
    private CommandLine.Model.@Nullable CommandSpec spec;

    CompletionCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        terminal.lines(AutoComplete.bash("berth", requireNonNull(spec).root().commandLine()));
    }
}
