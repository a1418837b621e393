package dev.berth.engine.python.interpreter;

import static dev.berth.engine.wording.Words.code;
import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The libraries that turn a command line into arguments: argparse, click, typer and fire. */
final class CommandLineLibraries {
    private static final Pattern FLAG = Pattern.compile("[\"'/](--?[\\w-]+)");
    private static final Pattern TYPE =
            Pattern.compile("(?:(?:\\w+\\.)?(?:Annotated|Optional)\\[\\s*)*(int|float|bool|str)\\b(?s).*");

    private CommandLineLibraries() {}

    /** A function with the options of its command line, and its subcommands. */
    private static final class Command implements PyObject {
        final Interpreter run;
        final CommandLineOptions options;
        final Map<String, Command> subcommands = new LinkedHashMap<>();

        @Nullable
        TracedValue function;

        Command(Interpreter run, @Nullable TracedValue function) {
            this.run = run;
            this.function = function;
            options = new CommandLineOptions(run);
        }

        static Command of(Interpreter run, TracedValue function) {
            return function.raw() instanceof Command command ? command : new Command(run, function);
        }

        /** Click's {@code @group.command()} and typer's {@code @app.command()}. */
        @Override
        public TracedValue attribute(String name, SyntaxNode at) {
            return PyObject.builtin(at, call -> switch (name) {
                case "command", "group" ->
                    decorator(call, target -> {
                        Command command = function == null ? bySignature(run, target, false) : of(run, target);
                        subcommands.put(nameOf(call.get(0, "name"), command), command);
                        return function == null ? target : new TracedValue(command, at);
                    });
                case "add_command" -> {
                    subcommands.put(nameOf(call.get(1, "name"), of(run, call.arg(0))), of(run, call.arg(0)));
                    yield TracedValue.none(at);
                }
                default -> run.unseen(call);
            });
        }

        private static String nameOf(@Nullable TracedValue given, Command command) {
            PyFunction own = command.function == null ? null : command.function.function();
            return given != null && given.raw() instanceof String name
                    ? name
                    : own == null ? "" : own.name().replace('_', '-');
        }

        @Override
        public TracedValue call(CallArguments call) {
            return invoke(run.argv.subList(1, run.argv.size()), call.at());
        }

        TracedValue invoke(List<TracedValue> words, SyntaxNode at) {
            if (function == null && subcommands.size() == 1) {
                return subcommands.values().iterator().next().invoke(words, at);
            }
            PyDict arguments = run.dict("").putAll(options.parse(words, subcommands.keySet(), at));
            List<TracedValue> rest = options.rest;
            TracedValue result = function == null
                    ? TracedValue.none(at)
                    : run.call(function, new CallArguments(List.of(), arguments, at));
            if (rest.isEmpty() && !subcommands.isEmpty()) {
                run.host.gap(at, "the command names none of the program's subcommands");
            }
            return rest.isEmpty()
                    ? result
                    : requireNonNull(subcommands.get(rest.get(0).raw().toString()))
                            .invoke(rest.subList(1, rest.size()), at);
        }
    }

    /** Null for a function that is not known here. */
    static @Nullable TracedValue call(Interpreter run, String name, CallArguments call) {
        return switch (name) {
            case "argparse.ArgumentParser" -> call.result(new ArgparseModel(run, call));
            case "click.command", "click.group" -> decorator(call, target -> call.result(Command.of(run, target)));
            case "click.option", "click.argument" ->
                PyObject.builtin(call.at(), applied -> {
                    Command command = Command.of(run, applied.arg(0));
                    // Decorators apply from the bottom up.
                    command.options.all.addAll(0, clickOption(run, call));
                    return applied.result(command);
                });
            case "typer.Typer" -> call.result(new Command(run, null));
            case "typer.Option", "typer.Argument" ->
                call.result(run.dict(name).putAll(call.named("default", "flag", "other")));
            case "typer.run", "fire.Fire" -> {
                if (!(call.arg(0).raw() instanceof PyFunction)) {
                    run.host.gap(call.at(), "Berth follows " + code(name) + " into a function only");
                    yield call.unknown();
                }
                yield bySignature(run, call.arg(0), name.startsWith("fire")).call(call);
            }
            default -> null;
        };
    }

    /** For a decorator that is used with or without brackets. */
    private static TracedValue decorator(CallArguments call, UnaryOperator<TracedValue> apply) {
        return call.at().is("decorator")
                ? apply.apply(call.arg(0))
                : PyObject.builtin(call.at(), applied -> apply.apply(applied.arg(0)));
    }

    private static List<CommandLineOptions.Option> clickOption(Interpreter run, CallArguments call) {
        List<String> names = call.words();
        List<String> flags = names.stream()
                .filter(each -> each.startsWith("-"))
                .flatMap(each -> Arrays.stream(each.split("/", -1)))
                .map(String::strip)
                .toList();
        String name = names.stream()
                .filter(each -> !each.startsWith("-"))
                .findFirst()
                .or(() -> flags.stream().filter(each -> each.startsWith("--")).findFirst())
                .orElse(String.join("", flags));
        PyDict given = call.keywords();
        Predicate<String> on = key ->
                given.given(key) != null && requireNonNull(given.get(key)).raw().equals(true);
        boolean isSwitch = on.test("is_flag") || names.stream().anyMatch(each -> each.contains("/"));
        TracedValue fallback = given.given("default") != null
                ? given.get("default")
                : isSwitch
                        ? new TracedValue(false, call.at().fixed())
                        : on.test("required") || flags.isEmpty()
                                ? null
                                : TracedValue.none(call.at().fixed());
        TracedValue type = given.given("type");
        String kind = isSwitch
                ? "bool"
                : type == null
                        ? typeOf(fallback)
                        : type.raw() instanceof BuiltinFunctions.Named named
                                ? named.name()
                                : type.at() instanceof SyntaxNode written
                                        ? written.text()
                                                .replaceAll("(?i).*\\b(int|float).*", "$1")
                                                .toLowerCase(Locale.ROOT)
                                        : "";
        String off = names.stream()
                .filter(each -> each.contains("/"))
                .map(each -> each.replaceFirst(".*/\\s*", ""))
                .findFirst()
                .orElse("");
        return options(
                flags.stream().filter(each -> !each.equals(off)).toList(),
                off,
                name.replaceFirst("^-+", "").replace('-', '_').toLowerCase(Locale.ROOT),
                kind,
                fromVariable(run, given, fallback),
                call.at());
    }

    private static @Nullable TracedValue fromVariable(
            Interpreter run, PyDict declared, @Nullable TracedValue fallback) {
        TracedValue variable = declared.given("envvar");
        return variable != null && run.environment.get(variable.raw()) != null
                ? run.environment.get(variable.raw())
                : fallback;
    }

    private static String typeOf(@Nullable TracedValue fallback) {
        Object raw = fallback == null ? "" : fallback.raw();
        return raw instanceof Boolean ? "bool" : raw instanceof Long ? "int" : raw instanceof Double ? "float" : "";
    }

    private static List<CommandLineOptions.Option> options(
            List<String> flags, String off, String name, String type, @Nullable TracedValue fallback, SyntaxNode at) {
        if (type.equals("bool")) {
            TracedValue unset = fallback != null && fallback.raw() instanceof String text
                    ? new TracedValue(text.matches("(?i)1|true|yes|on"), at.fixed())
                    : fallback;
            return List.of(
                    new CommandLineOptions.Option(
                            flags, name, 0, false, null, new TracedValue(true, at.fixed()), unset, at),
                    new CommandLineOptions.Option(
                            List.of(off), name, 0, false, null, new TracedValue(false, at.fixed()), unset, at));
        }
        TracedValue convert = type.equals("int") || type.equals("float")
                ? PyObject.builtin(at, call -> BuiltinFunctions.convert(type, call.arg(0), at))
                : null;
        return List.of(new CommandLineOptions.Option(flags, name, 1, false, convert, null, fallback, at));
    }

    /** With {@code anyByName}, as in fire, a parameter without a default may be given by name too. */
    private static Command bySignature(Interpreter run, TracedValue function, boolean anyByName) {
        Command command = new Command(run, function);
        PyFunction own = function.function();
        for (PyFunction.Parameter parameter : own == null ? List.<PyFunction.Parameter>of() : own.parameters()) {
            TracedValue fallback = parameter.fallback();
            PyDict declared = fallback != null && fallback.raw() instanceof PyDict dict && dict.tag.startsWith("typer.")
                    ? dict
                    : null;
            String written = parameter.at().text();
            if (declared != null) {
                TracedValue given = declared.get("default");
                fallback = fromVariable(run, declared, given == null || given.doubt() != null ? null : given);
            }
            String dashed = parameter.name().replace('_', '-');
            List<String> named = FLAG.matcher(written)
                    .results()
                    .map(found -> found.group(1))
                    .filter(flag -> !flag.startsWith("--no-"))
                    .toList();
            boolean positional = written.contains("Argument(")
                    || (!anyByName && parameter.fallback() == null && !written.contains("Option("));
            List<String> flags =
                    positional ? List.of() : named.isEmpty() ? List.of("--" + dashed, "--" + parameter.name()) : named;
            Matcher annotation = TYPE.matcher(parameter.annotation());
            String type = annotation.matches() ? annotation.group(1) : typeOf(fallback);
            if (parameter.stars() == 0) {
                command.options.all.addAll(
                        options(flags, "--no-" + dashed, parameter.name(), type, fallback, parameter.at()));
            }
        }
        return command;
    }
}
