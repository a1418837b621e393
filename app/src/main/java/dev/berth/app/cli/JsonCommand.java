package dev.berth.app.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine.Option;

/** A command that can answer in JSON, also when it fails. */
abstract class JsonCommand implements Callable<Integer> {
    final Terminal terminal;

    @Option(names = "--json", description = "Print one JSON object on one line.")
    boolean json;

    JsonCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Returns the exit status. */
    abstract int execute();

    @Override
    public Integer call() {
        return ExitStatus.guarding(terminal, json, this::execute);
    }

    int refuse(String message) {
        return ExitStatus.fail(terminal, json, message, ExitStatus.BAD_INPUT);
    }
}
