package dev.berth.engine.observe;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.text.ShellCommand;
import dev.berth.engine.wording.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What an entrypoint runs, without its arguments and variables. A command line and a snapshot's outline of it have
 * the same key.
 *
 * @param programs each program with its script, such as {@code python train.py}, in order
 */
public record EntrypointProgramKey(List<String> programs) {
    /** Programs whose arguments name the code to run, in a form that a snapshot does not keep. */
    private static final Set<String> RUN_OTHER_CODE = Set.of(
            "serve", "ray", "cd", "conda", "mamba", "micromamba", "uv", "poetry", "pipenv", "pixi", "sudo", "timeout");

    /** Returns empty if the command does not tell one job's code from another's, as {@code python -c} does not. */
    public static Optional<EntrypointProgramKey> of(String entrypoint) {
        List<ShellCommand> commands = new ArrayList<>();
        for (ShellCommand typed : ShellCommand.split(entrypoint)) {
            commands.add(ShellCommand.of(Lists.filter(typed.words(), word -> !word.equals(ShellCommand.ELLIPSIS))));
        }
        List<String> programs = new ArrayList<>();
        for (int index = 0; index < commands.size(); index++) {
            ShellCommand command = commands.get(index);
            if (command.script() >= 0) {
                programs.add(withoutVersion(command.programName())
                        + (command.runsModule() ? " -m " : " ")
                        + path(command, command.script()));
            } else if (index == 0 && isScript(command.programName())) {
                // An outline keeps a later command only if a program runs its script.
                programs.add(path(command, command.program()));
            } else if (commands.size() == 1 && isTheApplication(command)) {
                programs.add(command.programName());
            }
        }
        return programs.isEmpty() ? Optional.empty() : Optional.of(new EntrypointProgramKey(programs));
    }

    /** Returns whether two entrypoints run the same programs and scripts. */
    public static boolean same(String one, String other) {
        Optional<EntrypointProgramKey> key = of(one);
        if (key.isPresent()) {
            return key.equals(of(other));
        }
        return !one.isBlank()
                && !one.contains(ShellCommand.ELLIPSIS)
                && one.strip().equals(other.strip());
    }

    /** Returns whether a file on this machine is one of the entrypoint's Python scripts or modules. */
    public static boolean runsFile(String entrypoint, String file) {
        String local = "/" + file.replace('\\', '/');
        for (String program : of(entrypoint).map(EntrypointProgramKey::programs).orElse(List.of())) {
            String script = program.substring(program.lastIndexOf(' ') + 1);
            String path = program.contains(" -m ") ? script.replace('.', '/') + ".py" : script;
            // An absolute path is the container's, whose folders say nothing about this machine's.
            if (local.endsWith("/" + (path.startsWith("/") ? Words.fileName(path) : path))) {
                return true;
            }
        }
        return false;
    }

    /** Returns whether the program itself is what the job runs, as with {@code llamafactory-cli train}. */
    private static boolean isTheApplication(ShellCommand command) {
        return command.hasProgram()
                && !command.takesScript()
                && !RUN_OTHER_CODE.contains(command.programName())
                && command.words().stream().noneMatch(EntrypointProgramKey::isScript);
    }

    private static boolean isScript(String word) {
        return word.endsWith(".py") || word.endsWith(".sh");
    }

    private static String withoutVersion(String program) {
        return program.replaceFirst("^python[\\d.]+$", "python");
    }

    private static String path(ShellCommand command, int index) {
        return command.words().get(index).replaceAll("[\"']", "").replaceFirst("^(\\./)+", "");
    }
}
