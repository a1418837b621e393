package dev.berth.engine.python;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.python.config.ProgramFiles;
import dev.berth.engine.python.interpreter.Interpreter;
import dev.berth.engine.python.shell.ShellCommandListener;
import dev.berth.engine.python.stdlib.JavaLibraryModel;
import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.CallArguments;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.PySequence;
import dev.berth.engine.python.value.TracedValue;
import dev.berth.engine.wording.Words;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows {@code subprocess} and {@code os.system} calls into the command that they run. If the command is unknown it
 * returns null, and RayApiModel warns if that command might start Ray work.
 */
record SubprocessModel(Interpreter interpreter, Supplier<EntrypointFollower> followers) implements JavaLibraryModel {
    @Override
    public @Nullable TracedValue constant(String name, SyntaxNode at) {
        return name.equals("sys.executable") ? TracedValue.of("python", at.fixed()) : null;
    }

    @Override
    public @Nullable TracedValue call(String function, CallArguments call) {
        if (function.equals("uvicorn.run")) {
            importNamedApplication(call);
            return null;
        }
        if (function.matches("django\\.core\\.management\\.(execute_from_command_line|call_command)")) {
            interpreter.host.gap(call.at(), "Berth does not follow Django's management commands");
            return null;
        }
        TracedValue given = call.get(0, "args");
        if (given == null
                || !function.matches(
                        "os\\.system|subprocess\\.(run|call|check_call|check_output|Popen)|runpy\\.run_(path|module)")) {
            return null;
        }
        TracedValue directory = call.keywords().given("cwd");
        TracedValue variables = call.keywords().given("env");
        PyDict inherited = new PyDict()
                .putAll(
                        variables == null
                                ? interpreter.environment
                                : interpreter.subscripts.asMapping(variables, call.at()));
        Optional<PartlyKnownCommand> text =
                function.startsWith("runpy") ? Optional.empty() : PartlyKnownCommand.of(given, inherited);
        List<TracedValue> words =
                text.map(command -> command.inShell(given)).orElseGet(() -> wordsOf(function, given, call));
        if (words.isEmpty()
                || words.get(0).text() == null
                || (directory != null && directory.text() == null)
                || call.keywords().keyDoubt() != null) {
            return null;
        }
        PyDict environment = text.map(PartlyKnownCommand::environment).orElse(inherited);
        ShellCommandListener.Command here = new ShellCommandListener.Command(
                words,
                environment,
                ProgramFiles.WORKING_DIRECTORY,
                interpreter.branches.possible(),
                interpreter.branches.repeats(),
                function.endsWith("Popen"));
        EntrypointFollower follower = followers.get();
        follower.run(
                directory == null
                        ? here
                        : new ShellCommandListener.Command(
                                words,
                                environment,
                                here.resolve(requireNonNull(directory.text())),
                                here.possible(),
                                here.repeats(),
                                here.inBackground()));
        follower.endFinished();
        return interpreter
                .unknownResult(call.at(), call.unknown())
                .whyUnsure()
                .madeBy("subprocess")
                .traced();
    }

    /** Given {@code "module:app"} in place of the application, uvicorn imports that module, even if it is the running script. */
    private void importNamedApplication(CallArguments call) {
        TracedValue application = call.get(0, "app");
        String name = application == null ? null : application.text();
        if (name == null) {
            return;
        }
        TracedValue workers = call.keywords().given("workers");
        boolean isPlain = (workers == null || Objects.equals(workers.number(), 1.0))
                && call.keywords().keyDoubt() == null
                && Stream.of("factory", "app_dir")
                        .allMatch(key -> call.keywords().given(key) == null);
        TracedValue module = interpreter.modules.load(name.replaceFirst(":.*", ""), call.at());
        if (!isPlain) {
            interpreter.host.gap(
                    call.at(), "Berth follows uvicorn only with one worker, and without `factory` or `app_dir`");
        } else if (module.doubt() != null) {
            interpreter.host.gap(call.at(), "the module of " + Words.code(name) + " was not found");
        }
    }

    private List<TracedValue> wordsOf(String function, TracedValue given, CallArguments call) {
        if (function.startsWith("runpy")) {
            List<TracedValue> program = function.endsWith("path")
                    ? List.of(call.result("python"), given)
                    : List.of(call.result("python"), call.result("-m"), given);
            boolean asMain = requireNonNullElse(call.keywords().get("run_name"), call.none())
                    .is("__main__");
            return asMain
                    ? Stream.concat(
                                    program.stream(),
                                    interpreter.argv.items.stream().skip(1))
                            .toList()
                    : List.of();
        }
        boolean usesShell = Boolean.TRUE.equals(
                requireNonNullElse(call.keywords().given("shell"), call.none()).truth());
        if (usesShell && given.value() instanceof PySequence words && words.open == null) {
            // With `shell=True`, the list's first item is the whole command, and the others are the shell's arguments.
            return Stream.concat(Stream.of(call.result("sh"), call.result("-c")), words.items.stream())
                    .toList();
        }

        return given.value() instanceof PySequence list && list.open == null
                ? Lists.map(list.items, word -> interpreter.texts.str(word, call.at()))
                : List.of();
    }
}
