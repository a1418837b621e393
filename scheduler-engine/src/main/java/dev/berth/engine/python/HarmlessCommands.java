package dev.berth.engine.python;

import dev.berth.engine.python.shell.ShellCommandListener;
import dev.berth.engine.python.stdlib.BundledNameListLoader;
import java.util.Set;
import java.util.stream.IntStream;

/** Tells the shell commands that are known to start no work on Ray. */
final class HarmlessCommands {
    private static final Set<String> HARMLESS = BundledNameListLoader.load("harmless-commands.txt");

    private HarmlessCommands() {}

    static boolean contains(ShellCommandListener.Command command, String program) {
        boolean onlyManagesPackages = program.matches("uv|poetry|pipenv|conda|mamba|micromamba|pixi")
                && !command.text(1).equals("run");
        if (program.equals("sudo")) {
            // sudo changes the environment, so only a command that starts no work is understood behind it.
            int inner = command.text(1).equals("-E") ? 2 : 1;
            return HARMLESS.contains(command.text(inner));
        }
        return HARMLESS.contains(program)
                || onlyManagesPackages
                || (program.equals("find")
                        && IntStream.range(1, command.words().size())
                                .noneMatch(index -> command.text(index).matches("-(exec|ok)(dir)?")))
                || (program.matches("kubectl|oc")
                        && command.text(1)
                                .matches(
                                        "get|describe|logs|whoami|login|project|version|config|wait|top|port-forward|cp|label|annotate"))
                || (program.equals("ray")
                        && command.text(1).matches("start|stop|status|list|health-check|disable-usage-stats|--version"))
                || (program.equals("ray")
                        && command.text(1).equals("job")
                        && command.text(2).matches("status|logs|list"));
    }
}
