package dev.berth.engine.command;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.command.RayWorkLaunchCommand.Kind;
import dev.berth.engine.command.RayWorkLaunchCommand.Whereabouts;
import dev.berth.engine.format.document.DocumentParser;
import dev.berth.engine.format.document.YamlWriter;
import dev.berth.engine.input.InputException;
import dev.berth.engine.python.WebServerCommand;
import dev.berth.engine.python.config.ConsoleScripts;
import dev.berth.engine.text.SecretHeuristics;
import dev.berth.engine.text.SourceText;
import dev.berth.engine.wording.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Picks out the commands that start work on Ray, and rewrites each as an entrypoint that runs from the repository's root. */
public final class RayWorkLaunchCommandFinder {
    private static final String RUNS_SCRIPT = "(.*/)?(python[\\d.]*|(ba)?sh|uv|.*\\.(py|sh))";
    private static final String YAML = ".*\\.ya?ml";
    private static final String SERVE_TARGET = "[A-Za-z_][\\w.]*[:.][\\w.]+|" + YAML;

    /** A script's path in the repository, and the working directory in which the path written in the command resolves to that script. */
    private record Script(String path, String folder, Whereabouts whereabouts) {}

    private final RepositoryFiles files;

    public RayWorkLaunchCommandFinder(RepositoryFiles files) {
        this.files = files;
    }

    /** Returns the jobs, Serve applications and programs that one file's commands start, each listed once. */
    public List<RayWorkLaunchCommand> among(List<RepositoryCommand> commands) {
        Map<String, RayWorkLaunchCommand> byName = new LinkedHashMap<>();
        Set<List<String>> seen = new HashSet<>();
        commands.stream()
                .flatMap(command -> of(command).stream())
                .filter(found -> seen.add(List.of(found.script(), found.entrypoint(), found.launcherFile())))
                .forEach(found -> {
                    String name = Words.freeName(found.name(), "-", wanted -> !byName.containsKey(wanted));
                    byName.put(name, found.withName(name));
                });
        return List.copyOf(byName.values());
    }

    private List<RayWorkLaunchCommand> of(RepositoryCommand command) {
        String program = command.program();
        if (program.matches(WebServerCommand.PROGRAMS)
                || (command.text(1).equals("-m") && command.text(2).matches(WebServerCommand.PROGRAMS))) {
            return webApplication(command);
        }
        return switch (program.matches("ray|serve|kubectl|oc") ? program + " " + command.text(1) : "") {
            case "ray job" -> command.text(2).equals("submit") ? job(command) : List.of();
            case "ray submit", "ray exec" -> throughLauncher(command);
            case "serve run", "serve deploy" -> served(command, command.likelyFolders());
            case "" ->
                program.matches(RUNS_SCRIPT) && !isListedFile(command)
                        ? program(command, Kind.RUN_DIRECTLY, command.likelyFolders(), folder -> variables(command))
                        : List.of();
            default ->
                program.matches("kubectl|oc") && command.indexOf("exec") > 0 && command.indexOf("--") > 0
                        ? Lists.map(
                                remotely(command.from(command.indexOf("--") + 1)), found -> found.sentTo("", command))
                        : List.of();
        };
    }

    /** Returns the module that a command such as {@code uvicorn api.main:app} runs. */
    private List<RayWorkLaunchCommand> webApplication(RepositoryCommand command) {
        int position = command.indexOf("[A-Za-z_][\\w.]*:[A-Za-z_]\\w*");
        if (position < 0) {
            return List.of();
        }
        String module = command.text(position).replaceFirst(":.*", "").replace('.', '/');
        Script script = locate(command, List.of(module + ".py", module + "/__init__.py"), command.likelyFolders());
        return List.of(submission(
                command,
                Kind.RUN_DIRECTLY,
                script,
                entrypoint(script.folder, folder -> variables(command), command.words())));
    }

    /** Documents often list files in a code block. A line such as {@code src/train.py}, without {@code ./}, is one of those. */
    private static boolean isListedFile(RepositoryCommand command) {
        return ShellCommandFinder.isDocument(command.file()) && command.text(0).matches("\\w.*\\.py");
    }

    private List<RayWorkLaunchCommand> job(RepositoryCommand command) {
        int separator = command.indexOf("--");
        int start = separator > 0 ? separator + 1 : command.indexOf(RUNS_SCRIPT + "|python[\\d.]* .*");
        if (start < 0) {
            return List.of();
        }
        RepositoryCommand options = command.withWords(command.words().subList(0, start));
        String upload = options.knownOption("--working-dir")
                .or(() -> runtimeEnv(options).flatMap(RayWorkLaunchCommandFinder::workingDirOf))
                .orElse(".");
        List<String> folders = Lists.map(command.likelyFolders(), folder -> RelativePathStrings.join(folder, upload));
        RepositoryCommand inner = command.from(start);
        List<RepositoryCommand> programs =
                inner.words().size() == 1 && inner.text(0).contains(" ")
                        ? ShellCommandFinder.carriedBy(command, inner.text(0), files)
                        : List.of(inner);
        return programs.stream()
                .flatMap(each -> (each.program().equals("serve")
                                ? served(each, folders)
                                : program(each, Kind.SUBMITTED, folders, folder -> jobOptions(options, folder)))
                        .stream())
                .toList();
    }

    private Optional<String> runtimeEnv(RepositoryCommand options) {
        return options.knownOption("--runtime-env-json")
                .or(() -> options.knownOption("--runtime-env")
                        .flatMap(path -> options.resolve(path, files))
                        .flatMap(files::text));
    }

    private static Optional<String> workingDirOf(String runtimeEnv) {
        return Pattern.compile("working_dir\"?\\s*:\\s*[\"']?([\\w./-]+)[\"'\\s]")
                .matcher(runtimeEnv + "\n")
                .results()
                .findFirst()
                .map(found -> found.group(1));
    }

    /** Keeps those options of {@code ray job submit} that can change what the job asks for. */
    private List<CommandWord> jobOptions(RepositoryCommand options, String folder) {
        List<CommandWord> kept = new ArrayList<>();
        for (String name : List.of(
                "--entrypoint-num-cpus", "--entrypoint-num-gpus", "--entrypoint-memory", "--entrypoint-resources")) {
            options.option(name).forEach(value -> kept.addAll(List.of(CommandWord.of(name), value)));
        }
        for (CommandWord json : options.option("--runtime-env-json")) {
            variablesOnly(json).ifPresent(value -> kept.addAll(List.of(CommandWord.of("--runtime-env-json"), value)));
        }
        for (CommandWord file : options.option("--runtime-env")) {
            kept.add(CommandWord.of("--runtime-env"));
            kept.add(options.resolve(file.text(), files)
                    .map(path -> CommandWord.of(RelativePathStrings.relative(folder, path)))
                    .orElse(file));
        }
        return kept.isEmpty()
                ? kept
                : Stream.of(words("ray", "job", "submit"), kept, words("--"))
                        .flatMap(List::stream)
                        .toList();
    }

    /**
     * Reduces a {@code --runtime-env-json} value to its {@code env_vars}, hiding values that may be secrets. Returns
     * empty if it sets no variables.
     */
    private static Optional<CommandWord> variablesOnly(CommandWord json) {
        if (!json.known()) {
            return Optional.of(json);
        }
        Map<String, String> variables = new LinkedHashMap<>();
        try {
            DocumentParser.parse(new SourceText("", json.text())).stream()
                    .flatMap(document -> document.entriesAt("env_vars").stream())
                    .forEach(entry ->
                            variables.put(entry.key(), isSecret(entry.key(), entry.text()) ? "hidden" : entry.text()));
        } catch (InputException broken) {
            return Optional.of(CommandWord.unknown("", "RUNTIME_ENV"));
        }
        return variables.isEmpty()
                ? Optional.empty()
                : Optional.of(CommandWord.of(YamlWriter.inline(Map.of("env_vars", variables), true)));
    }

    private List<RayWorkLaunchCommand> throughLauncher(RepositoryCommand command) {
        int position = command.indexOf(YAML);
        if (position < 0) {
            return List.of();
        }
        String written = command.text(position);
        String launcher = command.resolve(written, files)
                .orElse(command.words().get(position).known() ? written : "");
        RepositoryCommand rest = command.from(position);
        List<RayWorkLaunchCommand> found;
        if (command.text(1).equals("exec")) {
            found =
                    ShellCommandFinder.carriedBy(command, rest.text(Math.max(1, rest.indexOf("(?s).* .*"))), files)
                            .stream()
                            .flatMap(inner -> remotely(inner).stream())
                            .toList();
        } else {
            // In `ray submit`, the words after the script are the script's arguments, except for flags of `ray submit`
            // itself.
            List<CommandWord> script = Lists.filter(
                    rest.from(Math.max(1, rest.indexOf(".*\\.py"))).words(),
                    word -> !word.matches("--(|start|stop|tmux|screen|no-config-cache|disable-usage-stats)"));
            found = remotely(command.withWords(
                    Stream.concat(words("python").stream(), script.stream()).toList()));
        }
        return Lists.map(found, submission -> submission.sentTo(launcher, command));
    }

    /**
     * Returns the submissions in a command that is run on the cluster's head, as by {@code ray exec} or {@code kubectl
     * exec}. The local shell's variables are not set there.
     */
    private List<RayWorkLaunchCommand> remotely(RepositoryCommand inner) {
        if (inner.program().matches("(ba)?sh") && inner.text(1).matches("-\\w*c")) {
            return ShellCommandFinder.carriedBy(inner, inner.text(2), files).stream()
                    .flatMap(each -> of(each).stream())
                    .toList();
        }
        return inner.program().matches(RUNS_SCRIPT)
                ? program(inner, Kind.SUBMITTED, inner.likelyFolders(), folder -> List.of())
                : of(inner);
    }

    private List<RayWorkLaunchCommand> served(RepositoryCommand command, List<String> folders) {
        int position = IntStream.range(2, command.words().size())
                .filter(index -> command.text(index).matches(SERVE_TARGET)
                        && !command.text(index - 1)
                                .matches("--(runtime-env|address|host|name|app-dir|working-dir)|-[adh]"))
                .findFirst()
                .orElse(-1);
        if (position < 0) {
            return List.of();
        }
        String target = command.text(position);
        String appFolder = command.knownOption("--app-dir|--working-dir|-d").orElse(".");
        if (target.matches(YAML)) {
            Script config = locate(command, List.of(target), folders);
            return List.of(submission(command, Kind.SERVED, config, ""));
        }
        String module = target.replaceFirst(target.contains(":") ? ":.*" : "\\.\\w+$", "")
                .replace('.', '/');
        Script script = locate(
                command,
                List.of(module + ".py", module + "/__init__.py"),
                Lists.map(folders, folder -> RelativePathStrings.join(folder, appFolder)));
        List<CommandWord> arguments = Lists.filter(
                command.from(position + 1).words(), word -> word.text().matches("(?s)\\w+=.*"));
        List<CommandWord> all = Stream.of(variables(command), words("serve", "run", target), withoutSecrets(arguments))
                .flatMap(List::stream)
                .toList();
        return List.of(submission(command, Kind.SERVED, script, entrypoint(script.folder, all)));
    }

    /**
     * Returns the submission for a command that runs a script or a Python module, or an empty list if it runs neither.
     *
     * @param prefix given the folder that the program runs in, returns the words to put before the program in the entrypoint
     */
    private List<RayWorkLaunchCommand> program(
            RepositoryCommand command, Kind kind, List<String> folders, Function<String, List<CommandWord>> prefix) {
        int module = command.text(1).matches("-[uB]*m") || command.text(2).equals("-m")
                ? command.indexOf("-[uB]*m") + 1
                : -1;
        int position = command.text(0).matches(".*\\.(py|sh)") ? 0 : command.indexOf("[^-=][^=]*\\.(py|sh)|-c");
        if (module > 0 && (position < 0 || module < position)) {
            String path = command.text(module).replace('.', '/');
            Script script = locate(command, List.of(path + ".py", path + "/__main__.py"), folders);
            return List.of(submission(command, kind, script, entrypoint(script.folder, prefix, command.words())));
        }
        if (position < 0 && kind == Kind.SUBMITTED) {
            return projectCommand(command, folders, prefix);
        }
        if (position < 0 || command.text(position).equals("-c")) {
            return List.of();
        }
        String written = command.text(position);
        boolean inContainer = written.matches("[/~].*");
        Script script = locate(command, inContainer ? RelativePathStrings.endings(written) : List.of(written), folders);
        List<CommandWord> words = new ArrayList<>(command.words());
        if (inContainer && script.whereabouts != Whereabouts.NOT_IN_THE_REPOSITORY) {
            words.set(position, CommandWord.of(RelativePathStrings.relative(script.folder, script.path)));
        }
        return List.of(submission(command, kind, script, entrypoint(script.folder, prefix, words)));
    }

    /** Returns the submission of a command that a {@code pyproject.toml} declares, or an empty list for any other. */
    private List<RayWorkLaunchCommand> projectCommand(
            RepositoryCommand command, List<String> folders, Function<String, List<CommandWord>> prefix) {

        return Stream.concat(folders.stream(), Stream.of(""))
                .map(folder -> new Script(
                        RelativePathStrings.join(folder, ConsoleScripts.FILE),
                        folder,
                        Whereabouts.WHERE_THE_COMMAND_SAYS))
                .filter(project -> files.text(project.path)
                        .flatMap(text -> ConsoleScripts.code(text, command.program()))
                        .isPresent())
                .limit(1)
                .map(project -> submission(
                                command, Kind.SUBMITTED, project, entrypoint(project.folder, prefix, command.words()))
                        .withName(command.program()))
                .toList();
    }

    /**
     * Finds a script by resolving each candidate path against each folder. Failing that, accepts a file whose
     * path ends with a candidate.
     */
    private Script locate(RepositoryCommand command, List<String> paths, List<String> folders) {
        for (String path : paths) {
            for (String folder : folders) {
                if (files.has(RelativePathStrings.join(folder, path))) {
                    return new Script(
                            RelativePathStrings.join(folder, path), folder, Whereabouts.WHERE_THE_COMMAND_SAYS);
                }
            }
        }
        for (String path : Lists.map(paths, each -> RelativePathStrings.join("", each))) {
            String found = command.onlyFileEndingWith(path, files).orElse(null);
            if (found != null) {
                return new Script(
                        found,
                        RelativePathStrings.join("", found.substring(0, found.length() - path.length())),
                        Whereabouts.ELSEWHERE);
            }
        }
        return new Script(paths.get(0), "", Whereabouts.NOT_IN_THE_REPOSITORY);
    }

    private static RayWorkLaunchCommand submission(
            RepositoryCommand command, Kind kind, Script script, String entrypoint) {
        String stem = RelativePathStrings.stemOf(script.path.replaceFirst("/__(main|init)__\\.py$", ""));
        return new RayWorkLaunchCommand(
                command.label().matches("[\\w.-]+") ? command.label() : stem,
                kind,
                command,
                script.path,
                script.whereabouts,
                entrypoint,
                "");
    }

    /** Returns the variables that a program inherits from the shell that runs it, as assignments. */
    private static List<CommandWord> variables(RepositoryCommand command) {
        List<CommandWord> assignments = new ArrayList<>();
        command.exported().forEach((name, value) -> {
            // Instructions in Markdown usually export a variable only as shorthand for later commands, into which Berth
            // has already substituted its value. Such a variable is not passed on to the program.
            boolean onlySpellsTheCommand = ShellCommandFinder.isDocument(command.file())
                    && !name.matches("(RAY|VLLM)_.*")
                    && (command.words().contains(value) || name.equals("PYTHONPATH"));
            if (!onlySpellsTheCommand
                    && name.matches("[A-Za-z_]\\w*")
                    && !name.matches("PATH|KUBECONFIG|RAY_(API_SERVER_|DASHBOARD_)?ADDRESS")) {
                assignments.add(new CommandWord(
                        name + "=" + (isSecret(name, value.text()) ? "hidden" : value.forShell()), false));
            }
        });
        return assignments;
    }

    private static String entrypoint(
            String folder, Function<String, List<CommandWord>> prefix, List<CommandWord> program) {
        return entrypoint(
                folder,
                Stream.concat(prefix.apply(folder).stream(), withoutSecrets(program).stream())
                        .toList());
    }

    private static String entrypoint(String folder, List<CommandWord> words) {
        String command = words.stream().map(CommandWord::forShell).collect(Collectors.joining(" "));
        return folder.isEmpty()
                ? command
                : "cd " + CommandWord.of("./" + folder).forShell().replaceFirst("^\\./(?!-)", "") + " && " + command;
    }

    /** Replaces each argument that may be a secret with {@code "$SECRET"}, because the entrypoint command is displayed and saved. */
    private static List<CommandWord> withoutSecrets(List<CommandWord> words) {
        List<CommandWord> kept = new ArrayList<>();
        String option = "";
        for (CommandWord word : words) {
            String key = word.text().replaceFirst("(?s)^([\\w.+-]+=)?.*", "$1");
            boolean isValue = word.known() && (!key.isEmpty() || !word.text().startsWith("-"));
            boolean hides = isValue
                    && isSecret(key.isEmpty() ? option : key, word.text().substring(key.length()));
            kept.add(hides ? CommandWord.unknown(key, "SECRET") : word);
            option = word.matches("--[\\w-]+") ? word.text() : "";
        }
        return kept;
    }

    private static boolean isSecret(String name, String value) {
        boolean isPathOrNumber = value.matches("[\\w./-]+\\.(py|sh|ya?ml|json)|[\\d.]{0,7}|(?i:true|false)");
        boolean isModule = name.isEmpty() && value.matches("[a-z_][a-z_\\d]*(\\.[a-z_][a-z_\\d]*)+");
        return !isPathOrNumber
                && !isModule
                && (SecretHeuristics.mayContainSecret(name) || SecretHeuristics.mayContainSecret(value));
    }

    private static List<CommandWord> words(String... texts) {
        return Stream.of(texts).map(CommandWord::of).toList();
    }
}
