package dev.berth.app.cli.terminal;

import java.util.concurrent.Callable;
import picocli.CommandLine.Option;

/** The base of commands with a {@code --json} option, which applies to their errors too. */
public abstract class AbstractJsonOutputCommand implements Callable<Integer> {
    public final Terminal terminal;

    @Option(names = "--json", description = "Print one JSON object on one line.")
    public boolean json;

    public AbstractJsonOutputCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Runs the command and returns its exit status. */
    protected abstract int execute();

    @Override
    public Integer call() {
        return ExitStatus.runReportingErrors(terminal, json, this::execute);
    }

    protected int refuse(String message) {
        return ExitStatus.fail(terminal, json, message, ExitStatus.BAD_INPUT);
    }
}
