package dev.berth.engine.format.python.eval;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.source.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An {@code argparse} parser. Its groups, and its set of subcommands, stand for itself. */
final class ArgumentParser implements Thing {
    private final Run run;
    private final Options options;
    private final Dict defaults = new Dict();
    private final Map<String, ArgumentParser> subcommands = new HashMap<>();
    private @Nullable String subcommandName;

    ArgumentParser(Run run, Call call) {
        this.run = run;
        options = new Options(run);
        Loops.items(run, requireNonNullElse(call.keywords().given("parents"), call.result(new Dict()))).items.stream()
                .flatMap(parent -> Stream.ofNullable(parent.as(ArgumentParser.class)))
                .forEach(parent -> options.all.addAll(parent.options.all));
    }

    @Override
    public Val attribute(String name, Node at) {
        return Thing.builtin(at, call -> method(name, call));
    }

    private Val method(String name, Call call) {
        switch (name) {
            case "add_argument" -> add(call);
            case "set_defaults" -> defaults.putAll(call.keywords());
            case "add_subparsers" ->
                subcommandName = call.keywords().given("dest") == null
                        ? null
                        : requireNonNull(call.keywords().get("dest")).as(String.class);
            case "add_parser" -> {
                return call.result(subcommands.computeIfAbsent(
                        call.arg(0).raw().toString(), key -> new ArgumentParser(run, call)));
            }
            case "parse_args", "parse_known_args" -> {
                Val given = call.get(0, "args");
                Seq words = given == null || given.isNone()
                        ? new Seq(run.argv.subList(1, run.argv.size()), 0)
                        : Loops.items(run, given);
                Val parsed = words.open != null ? words.open.spread() : call.result(parse(words.items, call.at()));
                return name.equals("parse_args") ? parsed : Val.list(List.of(parsed, call.unknown()), call.at());
            }
            case "error" -> throw new Run.Raised(call.at(), true);
            default -> {}
        }
        return call.result(this);
    }

    private Dict parse(List<Val> words, Node at) {
        options.all.replaceAll(each -> new Options.Option(
                each.flags(),
                each.name(),
                each.values(),
                each.repeats(),
                each.type(),
                each.constant(),
                defaults.get(each.name()) != null ? defaults.get(each.name()) : each.fallback(),
                each.at()));
        Dict parsed = run.dict("Namespace").putAll(defaults).putAll(options.parse(words, subcommands.keySet(), at));
        List<Val> rest = options.rest;
        if (subcommandName != null) {
            parsed.put(
                    subcommandName,
                    rest.isEmpty() ? Val.unknown("the subcommand, which the command does not give", at) : rest.get(0));
        }
        return rest.isEmpty()
                ? parsed
                : parsed.putAll(requireNonNull(subcommands.get(rest.get(0).raw().toString()))
                        .parse(rest.subList(1, rest.size()), at));
    }

    private void add(Call call) {
        List<String> names = call.words();
        List<String> flags = names.stream().filter(each -> each.startsWith("-")).toList();
        Dict given = call.keywords();
        Function<String, String> text = key -> given.given(key) == null
                ? ""
                : requireNonNull(given.get(key)).raw() instanceof Library library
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
        Val constant = both || action.equals("store_true") || action.equals("store_false")
                ? new Val(!action.equals("store_false"), call.at().fixed())
                : given.get("const");
        int values = both || action.startsWith("store_") || action.equals("count")
                ? 0
                : count.matches("\\d{1,4}") ? Integer.parseInt(count) : count.matches("[+*]") ? -1 : 1;
        boolean required = text.apply("required").equals("true") || (flags.isEmpty() && !count.matches("[?*]"));
        Val unset = action.equals("store_true") || action.equals("store_false")
                ? new Val(action.equals("store_false"), call.at().fixed())
                : Val.none(call.at().fixed());
        Val fallback = given.open != null
                ? given.open.spread()
                : required ? null : requireNonNullElse(given.get("default"), unset);
        Val type = action.matches("|store|store_\\w+|append") || both ? given.given("type") : call.unknown();
        options.all.add(new Options.Option(
                flags,
                name,
                values,
                action.equals("append"),
                type,
                action.equals("count") ? call.unknown() : constant,
                fallback,
                call.at()));
        if (both) {
            options.all.add(new Options.Option(
                    Lists.map(flags, flag -> flag.replaceFirst("^--", "--no-")),
                    name,
                    0,
                    false,
                    null,
                    new Val(false, call.at().fixed()),
                    fallback,
                    call.at()));
        }
    }
}
