package dev.berth.engine.python;

import static dev.berth.engine.wording.Words.code;
import static java.util.Objects.requireNonNull;

import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.python.config.ConsoleScripts;
import dev.berth.engine.python.config.ProgramFiles;
import dev.berth.engine.python.library.LibraryModelCatalog;
import dev.berth.engine.python.ray.RayApiModel;
import dev.berth.engine.python.request.RayRequest;
import dev.berth.engine.python.request.RayRequestLog;
import dev.berth.engine.python.shell.ShellCommandListener;
import dev.berth.engine.python.shell.ShellInterpreter;
import dev.berth.engine.python.syntax.ManifestArgumentLocation;
import dev.berth.engine.python.syntax.ParsedScript;
import dev.berth.engine.python.syntax.PyValueLocation;
import dev.berth.engine.python.syntax.ShellOrConfigValueLocation;
import dev.berth.engine.python.value.KeyValueCommandArgument;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.TracedValue;
import dev.berth.engine.text.SourceMappedText;
import dev.berth.engine.text.SourceText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Follows the commands of an entrypoint, and of the scripts that it runs, into the Python programs that they start. */
final class EntrypointFollower implements ShellCommandListener {
    /** Commands that only run the command which follows their own options. */
    private static final Set<String> WRAPPERS =
            Set.of("exec", "time", "env", "nohup", "command", "stdbuf", "nice", "setsid");

    private static final String OPTION_WITHOUT_VALUE =
            "-q|--[\\w-]+=.*|--(active|frozen|locked|isolated|offline|quiet|all-extras|no-(sync|project|dev|capture-output))";

    private static final String OPTION_WITH_VALUE =
            "--(extra|group|with|with-requirements|python|index|index-url|extra-index-url)";
    private static final int LONGEST = 20_000;

    private final PythonProgramReader programs;
    private final RayRequestLog requests;
    private final ProgramSearchPath lookup;

    /**
     * The Ray requests of programs that the shell script has already run to completion, as opposed to in the
     * background. They are marked as ended when the next program starts.
     */
    private final Set<RayRequest> finished = new HashSet<>();

    /** The files that the commands have written from here-documents, by absolute path. */
    private final Map<String, TracedValue> written = new HashMap<>();

    EntrypointFollower(PythonProgramReader programs, RayRequestLog requests, ProgramSearchPath lookup) {
        this.programs = programs;
        this.requests = requests;
        this.lookup = lookup;
    }

    void run(DocumentValue command, PyDict environment) {
        ManifestArgumentLocation whole = ManifestArgumentLocation.of(command);
        if (command.text().length() > LONGEST) {
            requests.gap(whole, "its command is longer than " + LONGEST + " characters");
            return;
        }
        PartlyKnownCommand unfilled = PartlyKnownCommand.of(command, environment);
        Command shell = new Command(
                List.of(TracedValue.of("sh", whole.fixed())),
                unfilled.environment(),
                ProgramFiles.WORKING_DIRECTORY,
                null,
                null,
                false);
        new ShellInterpreter(this, shell)
                .run(
                        SourceMappedText.of(new SourceText("", unfilled.text())),
                        (start, end) -> command.unfilled() == null
                                ? new ManifestArgumentLocation(command, start, end)
                                : whole.fixed());
    }

    @Override
    public Optional<SourceMappedText> read(String absolutePath) {
        return lookup.text(absolutePath);
    }

    @Override
    public void write(String absolutePath, TracedValue text) {
        written.put(ProgramSearchPath.normalised(absolutePath), text);
    }

    @Override
    public void gap(PyValueLocation at, String why) {
        requests.gap(at, why);
    }

    /**
     * Marks the tasks, actors and placement groups of the programs that have exited as ended. Serve deployments are
     * kept, because they outlive the program that deployed them.
     */
    void endFinished() {
        requests.endAll(request -> finished.contains(request) && !request.kind.equals("serve_deployment"));
        finished.clear();
    }

    @Override
    public void run(Command command) {
        String program = ProgramSearchPath.nameOf(command.text(0));
        List<TracedValue> words = command.words();
        int innerStart =
                program.matches("uv|poetry|pipenv|conda|mamba|micromamba|pixi|timeout") ? innerProgram(command) : 0;
        if (WRAPPERS.contains(program)) {
            unwrap(command);
        } else if (program.matches("(ba|da|z)?sh") || program.endsWith(".sh")) {
            shell(command, program.endsWith(".sh") ? 0 : 1);
        } else if (program.equals("ray")
                && command.text(1).equals("job")
                && command.text(2).equals("submit")) {
            submit(command);
        } else if (innerStart > 0) {
            List<TracedValue> inner = new ArrayList<>(words.subList(innerStart, words.size()));
            if (inner.get(0).is("-m")) {
                inner.add(0, TracedValue.of("python", inner.get(0).at().fixed()));
            }
            run(command.withWords(inner));
        } else if (!HarmlessCommands.contains(command, program)) {
            start(command, program);
        } else if (program.matches("sed|cp|mv|tee|ln|curl|wget")) {
            words.stream()
                    .filter(word -> word.text() != null)
                    .forEach(word -> written.computeIfPresent(
                            ProgramSearchPath.normalised(command.resolve(requireNonNull(word.text()))),
                            (path, text) -> TracedValue.unknown("what " + code(program) + " does to it", word.at())));
        }
    }

    private int innerProgram(Command command) {
        return IntStream.range(1, command.words().size())
                .filter(index -> !command.text(index - 1).matches(OPTION_WITH_VALUE))
                .filter(index -> command.text(index)
                                .matches("(.*/)?(python[\\d.]*|serve|ray|vllm|sglang|bash|" + WebServerCommand.PROGRAMS
                                        + ")|.*\\.(py|sh)")
                        || isRunByName(command, index))
                .findFirst()
                .stream()
                .filter(index -> !command.text(1).matches("pip|install|add|create|sync"))
                .findFirst()
                .orElse(0);
    }

    /**
     * Returns whether a word is what {@code uv run} or the like runs: a command of {@code pyproject.toml}, or {@code -m}.
     * Only known options may come first, since the word after an unknown one may be its value.
     */
    private boolean isRunByName(Command command, int index) {
        return command.text(1).equals("run")
                && index > 1
                && IntStream.range(2, index)
                        .allMatch(
                                earlier -> command.text(earlier).matches(OPTION_WITHOUT_VALUE + "|" + OPTION_WITH_VALUE)
                                        || command.text(earlier - 1).matches(OPTION_WITH_VALUE))
                && (command.text(index).equals("-m")
                        || consoleScript(command, command.text(index)).isPresent());
    }

    private void unwrap(Command command) {
        PyDict environment = new PyDict().putAll(command.environment());
        int first = 1;
        for (; first < command.words().size(); first++) {
            KeyValueCommandArgument assigned =
                    KeyValueCommandArgument.of(command.words().get(first));
            if (assigned != null) {
                environment.put(assigned.key(), assigned.value());
            } else if (!command.text(first).startsWith("-")) {
                break;
            }
        }
        if (first < command.words().size() && !command.text(1).equals("-v")) {
            run(new Command(
                    command.words().subList(first, command.words().size()),
                    environment,
                    command.directory(),
                    command.possible(),
                    command.repeats(),
                    command.inBackground()));
        }
    }

    /** Follows {@code bash -c TEXT} or a script. {@code first} is the position of the first word after the shell's own name. */
    private void shell(Command command, int first) {
        int target = first;
        while (command.text(target).matches("[-+]\\w+|--login|--|pipefail")) {
            target++;
        }
        PyValueLocation at = command.words()
                .get(Math.min(target, command.words().size() - 1))
                .at();
        String text = command.text(target);
        boolean inline = IntStream.range(first, target)
                .anyMatch(index -> command.text(index).matches("-\\w*c\\w*"));
        SourceMappedText script =
                text.isEmpty() || inline ? null : read(command.resolve(text)).orElse(null);
        if (!programs.mayStartAnother()) {
            gap(at, "it starts more programs than Berth follows");
        } else if (script != null) {
            new ShellInterpreter(
                            this,
                            command.withWords(command.words()
                                    .subList(target, command.words().size())))
                    .run(script, (start, end) -> new ShellOrConfigValueLocation(script, start, end));
        } else if (inline && !text.isEmpty()) {
            List<TracedValue> arguments = command.words()
                    .subList(
                            Math.min(target + 1, command.words().size() - 1),
                            command.words().size());
            new ShellInterpreter(this, command.withWords(arguments))
                    .run(SourceMappedText.of(new SourceText("", text)), (start, end) -> at.fixed());
        } else {
            requests.suppliableGap(at, programs.finder.whyMissing(text.isEmpty() ? "its shell script" : code(text)));
        }
    }

    /**
     * Evaluates the entrypoint that a {@code ray job submit} command submits, with the environment variables and
     * working directory that its options give.
     */
    private void submit(Command command) {
        List<TracedValue> words = command.words();
        int separator = IntStream.range(0, words.size())
                .filter(index -> command.text(index).equals("--"))
                .findFirst()
                .orElse(innerProgram(command) - 1);
        if (separator < 2 || separator + 1 >= words.size()) {
            gap(words.get(0).at(), "Berth cannot tell what `ray job submit` runs");
            return;
        }
        JobSubmitOptions options = new JobSubmitOptions(command, words.subList(3, separator + 1), this);
        run(new Command(
                words.subList(separator + 1, words.size()),
                options.environment(),
                options.directory(),
                command.possible(),
                command.repeats(),
                command.inBackground() || options.returnsAtOnce()));
    }

    private void start(Command command, String program) {
        endFinished();
        int earlier = requests.all.size();
        List<TracedValue> words = command.words();
        PyValueLocation at = words.get(0).at();
        if (!programs.mayStartAnother()) {
            gap(at, "it starts more programs than Berth follows");
        } else if (!runsModelledCommand(command, List.of(program), words)) {
            follow(command, program);
        }
        for (RayRequest request : requests.all.subList(Math.min(earlier, requests.all.size()), requests.all.size())) {
            request.possible = request.possible != null ? request.possible : command.possible();
            if (command.inBackground()) {
                request.repeats = request.repeats != null ? request.repeats : command.repeats();
            } else {
                finished.add(request);
            }
        }
    }

    private boolean runsModelledCommand(Command command, List<String> program, List<TracedValue> words) {
        return programs.modelledCommand(
                requests, lookup.within(command.resolve("")), command.environment(), program, words);
    }

    private void follow(Command command, String program) {
        List<TracedValue> words = command.words();
        PyValueLocation at = words.get(0).at();
        if (program.matches("python[\\d.]*") || program.endsWith(".py")) {
            python(program.endsWith(".py") ? command : command.withWords(words.subList(1, words.size())), at);
        } else if (program.equals("serve") && command.text(1).matches("run|deploy")) {
            new ServeCommandFollower(programs, requests, lookup)
                    .follow(command.withWords(words.subList(2, words.size())), at);
        } else {
            codeOf(command, program)
                    .ifPresentOrElse(
                            code -> runConsoleScript(command, code, at),
                            () -> gap(
                                    at,
                                    "Berth reads Python and shell scripts, and cannot follow "
                                            + describe(command, program)));
        }
    }

    private Optional<String> codeOf(Command command, String program) {
        return program.matches(WebServerCommand.PROGRAMS)
                ? WebServerCommand.asPython(
                        command, path -> lookup.script(command.resolve(path)).isPresent())
                : consoleScript(command, program);
    }

    /** Returns the code of a command that the {@code pyproject.toml} of the working directory declares. */
    private Optional<String> consoleScript(Command command, String name) {
        return read(command.resolve(ConsoleScripts.FILE)).flatMap(project -> ConsoleScripts.code(project.text(), name));
    }

    private void runConsoleScript(Command command, String code, PyValueLocation at) {
        ProgramSearchPath workingDirectory = lookup.within(command.resolve(""));
        ProgramSearchPath installed = workingDirectory.within(command.resolve("src/"));
        RayApiModel ray = programs.start(requests, command.environment(), command.words(), installed, workingDirectory);
        ray.follow(() -> programs.main(ray, ParsedScript.ofModel(code).locatedAt(at), ""));
    }

    private static String describe(Command command, String program) {
        if (program.isEmpty()) {
            return command.words().get(0).whyUnsure().reason();
        }
        if (program.matches(WebServerCommand.PROGRAMS)) {
            return code(program) + " unless it finds the application, and that runs in one process";
        }
        String inner = command.text(2).startsWith("-") ? "…" : command.text(2);
        return code(command.text(1).equals("run") ? (program + " run " + inner).strip() : program);
    }

    private void python(Command command, PyValueLocation at) {
        List<TracedValue> words = command.words();
        int first = 0;
        while (command.text(first).matches("-[a-ln-zA-Z&&[^c]]++")) {
            first += command.text(first).matches("-[WX]") ? 2 : 1;
        }
        String option = command.text(first).matches("-\\w*[mc]") ? command.text(first++) : "";
        String target = command.text(first);
        if (option.endsWith("m") && target.matches(WebServerCommand.PROGRAMS)) {
            follow(command.withWords(words.subList(first, words.size())), target);
            return;
        }
        if (option.endsWith("m") && target.equals("pytest")) {
            gap(at, "Berth reads Python and shell scripts, and cannot follow `pytest`");
            return;
        }
        if (target.equals("--version") || (option.endsWith("m") && target.matches("pip|venv|ensurepip"))) {
            return;
        }
        TracedValue own = option.isEmpty() ? written.get(ProgramSearchPath.normalised(command.resolve(target))) : null;
        TracedValue given =
                own != null ? own : words.stream().skip(first).findFirst().orElse(null);
        if (given != null && given.text() == null) {
            gap(
                    given.at(),
                    "the program that it gives Python depends on "
                            + given.whyUnsure().reason());
            return;
        }
        List<String> program = option.endsWith("m")
                ? List.of("python", "-m", target)
                : List.of("python", ProgramSearchPath.normalised(target));

        Optional<ProgramSearchPath.Found> found =
                target.isEmpty() ? Optional.empty() : findProgram(command, option, words.get(first));
        int earlier = requests.all.size();
        if (!target.isEmpty() && runsModelledCommand(command, program, words.subList(first, words.size()))) {
            LibraryModelCatalog models = lookup.within(command.resolve("")).libraryModels();
            if ((found.isPresent() || (option.endsWith("m") && programs.repositoryHoldsModule(target, at)))
                    && !models.hasOwnCommand(program, words.subList(first + 1, words.size()))) {
                doubtModel(earlier, target, words.get(first).at());
            }
            return;
        }
        if (found.isEmpty()) {
            requests.suppliableGap(
                    first < words.size() ? words.get(first).at() : at,
                    programs.finder.whyMissing(target.isEmpty() ? "its script" : code(target)));
            return;
        }
        ProgramSearchPath workingDirectory = lookup.within(command.resolve(""));
        RayApiModel ray = programs.start(
                requests,
                command.environment(),
                words.subList(first, words.size()),
                option.isEmpty() ? lookup.beside(found.get()) : workingDirectory,
                workingDirectory);
        String packageName =
                found.get().path().endsWith("__main__.py") ? target : target.replaceFirst("\\.?[^.]*$", "");
        ray.follow(() -> programs.main(ray, found.get().script(), option.endsWith("m") ? packageName : ""));
    }

    /**
     * Marks the requests from Berth's built-in model of a library as uncertain, and warns, because the repository has
     * its own copy of the library. Such a copy is often older or patched.
     */
    private void doubtModel(int earlierRequests, String module, PyValueLocation at) {
        PyUnknown why = new PyUnknown("the repository's own copy of " + code(module), at);
        requests.all.stream().skip(earlierRequests).forEach(request -> request.possible = why);
        gap(
                at,
                "the repository has its own copy of " + code(module)
                        + ", which may differ from the release that Berth's built-in library model describes. Copy that model into "
                        + code(LibraryModelCatalog.FILE) + " to confirm that it applies");
    }

    private Optional<ProgramSearchPath.Found> findProgram(Command command, String option, TracedValue target) {
        String text = requireNonNull(target.text());
        if (option.endsWith("c")) {
            return Optional.of(lookup.inline(text, target.at()));
        }
        TracedValue own = written.get(ProgramSearchPath.normalised(command.resolve(text)));
        if (option.isEmpty() && own != null) {
            return Optional.of(lookup.inline(requireNonNull(own.text()), own.at()));
        }
        if (option.isEmpty()) {
            return lookup.script(command.resolve(text));
        }
        String path = text.replace('.', '/');
        return Stream.of(path + ".py", path + "/__main__.py", "src/" + path + ".py", "src/" + path + "/__main__.py")
                .flatMap(each -> lookup.script(command.resolve(each)).stream())
                .findFirst();
    }
}
