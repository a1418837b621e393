package dev.berth.engine.python.interpreter;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.collect.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An {@code argparse} parser. Its groups, and its set of subcommands, stand for itself. */
final class ArgparseModel implements PyObject {
    private final Interpreter run;
    private final CommandLineOptions options;
    private final PyDict defaults = new PyDict();
    private final Map<String, ArgparseModel> subcommands = new HashMap<>();
    private @Nullable String subcommandName;

    ArgparseModel(Interpreter run, CallArguments call) {
        this.run = run;
        options = new CommandLineOptions(run);
        LoopExecutor.items(run, requireNonNullElse(call.keywords().given("parents"), call.result(new PyDict())))
                .items
                .stream()
                .flatMap(parent -> Stream.ofNullable(parent.as(ArgparseModel.class)))
                .forEach(parent -> options.all.addAll(parent.options.all));
    }

    @Override
    public TracedValue attribute(String name, SyntaxNode at) {
        return PyObject.builtin(at, call -> method(name, call));
    }

    private TracedValue method(String name, CallArguments call) {
        switch (name) {
            case "add_argument" -> add(call);
            case "set_defaults" -> defaults.putAll(call.keywords());
            case "add_subparsers" ->
                subcommandName = call.keywords().given("dest") == null
                        ? null
                        : requireNonNull(call.keywords().get("dest")).as(String.class);
            case "add_parser" -> {
                return call.result(
                        subcommands.computeIfAbsent(call.arg(0).raw().toString(), key -> new ArgparseModel(run, call)));
            }
            case "parse_args", "parse_known_args" -> {
                TracedValue given = call.get(0, "args");
                PyList words = given == null || given.isNone()
                        ? new PyList(run.argv.subList(1, run.argv.size()), 0)
                        : LoopExecutor.items(run, given);
                TracedValue parsed =
                        words.open != null ? words.open.spread() : call.result(parse(words.items, call.at()));
                return name.equals("parse_args")
                        ? parsed
                        : TracedValue.list(List.of(parsed, call.unknown()), call.at());
            }
            case "error" -> throw new Interpreter.Raised(call.at(), true);
            default -> {}
        }
        return call.result(this);
    }

    private PyDict parse(List<TracedValue> words, SyntaxNode at) {
        options.all.replaceAll(each -> new CommandLineOptions.Option(
                each.flags(),
                each.name(),
                each.values(),
                each.repeats(),
                each.type(),
                each.constant(),
                defaults.get(each.name()) != null ? defaults.get(each.name()) : each.fallback(),
                each.at()));
        PyDict parsed = run.dict("Namespace").putAll(defaults).putAll(options.parse(words, subcommands.keySet(), at));
        List<TracedValue> rest = options.rest;
        if (subcommandName != null) {
            parsed.put(
                    subcommandName,
                    rest.isEmpty()
                            ? TracedValue.unknown("the subcommand, which the command does not give", at)
                            : rest.get(0));
        }
        return rest.isEmpty()
                ? parsed
                : parsed.putAll(requireNonNull(subcommands.get(rest.get(0).raw().toString()))
                        .parse(rest.subList(1, rest.size()), at));
    }

    private void add(CallArguments call) {
        List<String> names = call.words();
        List<String> flags = names.stream().filter(each -> each.startsWith("-")).toList();
        PyDict given = call.keywords();
        Function<String, String> text = key -> given.given(key) == null
                ? ""
                : requireNonNull(given.get(key)).raw() instanceof LibraryMember library
                        ? library.name()
                        : requireNonNull(given.get(key)).raw().toString();
        String first = names.stream()
                .filter(each -> each.startsWith("--"))
                .findFirst()
                .orElse(names.isEmpty() ? "" : names.get(0));
        String name =
                text.apply("dest").isEmpty() ? first.replaceFirst("^-+", "").replace('-', '_') : text.apply("dest");
        String action = text.apply("action");
        String count = text.apply("nargs");
        boolean both = action.endsWith("BooleanOptionalAction");
        TracedValue constant = both || action.equals("store_true") || action.equals("store_false")
                ? new TracedValue(!action.equals("store_false"), call.at().fixed())
                : given.get("const");
        int values = both || action.startsWith("store_") || action.equals("count")
                ? 0
                : count.matches("\\d{1,4}") ? Integer.parseInt(count) : count.matches("[+*]") ? -1 : 1;
        boolean required = text.apply("required").equals("true") || (flags.isEmpty() && !count.matches("[?*]"));
        TracedValue unset = action.equals("store_true") || action.equals("store_false")
                ? new TracedValue(action.equals("store_false"), call.at().fixed())
                : TracedValue.none(call.at().fixed());
        TracedValue fallback = given.open != null
                ? given.open.spread()
                : required ? null : requireNonNullElse(given.get("default"), unset);
        TracedValue type = action.matches("|store|store_\\w+|append") || both ? given.given("type") : call.unknown();
        options.all.add(new CommandLineOptions.Option(
                flags,
                name,
                values,
                action.equals("append"),
                type,
                action.equals("count") ? call.unknown() : constant,
                fallback,
                call.at()));
        if (both) {
            options.all.add(new CommandLineOptions.Option(
                    Lists.map(flags, flag -> flag.replaceFirst("^--", "--no-")),
                    name,
                    0,
                    false,
                    null,
                    new TracedValue(false, call.at().fixed()),
                    fallback,
                    call.at()));
        }
    }
}
