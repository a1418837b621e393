package dev.berth.app.cli;

import dev.berth.app.cli.terminal.Terminal;
import dev.berth.engine.format.scenario.ScenarioSchema;
import picocli.CommandLine.Command;

/** {@code berth schema}: prints the JSON Schema of the scenario format. */
@Command(
        description = "Print the JSON Schema of a scenario file.",
        footer = {"", "Example:", "  berth schema > scenario.schema.json"})
record SchemaCommand(Terminal terminal) implements Runnable {
    @Override
    public void run() {
        terminal.lines(ScenarioSchema.json());
    }
}
