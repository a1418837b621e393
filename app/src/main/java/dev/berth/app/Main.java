package dev.berth.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.app.cli.BerthCommand;
import dev.berth.app.cli.terminal.Terminal;
import java.io.BufferedWriter;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;

/** The entry point. It is no JavaFX {@code Application}, which lets the jar start from the class path and keeps commands free of the toolkit. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        Terminal terminal = new Terminal(
                System.in, writer(FileDescriptor.out), writer(FileDescriptor.err), System.getenv(), isInteractive());
        System.exit(
                BerthCommand.run(terminal, files -> ConsoleLauncher.open(files, terminal.environment()), arguments));
    }

    private static PrintWriter writer(FileDescriptor stream) {
        return new PrintWriter(
                new BufferedWriter(new OutputStreamWriter(new FileOutputStream(stream), UTF_8), 1 << 16));
    }

    /** Java 22 to 24 give a console even to a pipe, and have a method to tell. */
    @SuppressWarnings("SystemConsoleNull")
    private static boolean isInteractive() {
        Console console = System.console();
        try {
            return console != null
                    && (Runtime.version().feature() < 22
                            || (boolean) Console.class.getMethod("isTerminal").invoke(console));
        } catch (ReflectiveOperationException absent) {
            return false;
        }
    }
}
