package dev.berth.engine.python.stdlib;

import static dev.berth.engine.wording.Words.code;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.python.interpreter.Interpreter;
import dev.berth.engine.python.interpreter.RaisedException;
import dev.berth.engine.python.interpreter.UnreadLibraryMember;
import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.CallArguments;
import dev.berth.engine.python.value.KeyValueCommandArgument;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.PySequence;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.TracedValue;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One {@code parse_args}: it matches a command line against a parser, as {@code argparse} does. */
final class ArgparseCommandLineParser {
    private final Interpreter interpreter;
    private final ArgparseModel parser;
    private final SyntaxNode at;
    private final PyDict namespace;
    private final Deque<TracedValue> words = new ArrayDeque<>();
    private final Deque<ArgparseOption> positionals = new ArrayDeque<>();
    private final List<TracedValue> unrecognised = new ArrayList<>();

    /** The {@code dest} names of the options that the command line has set. */
    private final Set<String> set = new HashSet<>();

    private boolean onlyPositionalsFollow;

    ArgparseCommandLineParser(Interpreter interpreter, ArgparseModel parser, SyntaxNode at) {
        this.interpreter = interpreter;
        this.parser = parser;
        this.at = at;
        namespace = interpreter.dict("Namespace");
    }

    TracedValue parse(CallArguments call, boolean toleratesUnrecognised) {
        TracedValue given = call.get(0, "args");
        TracedValue target = call.get(1, "namespace");
        if (target != null && !target.isNone()) {
            return interpreter.unread.call(null, call);
        }
        boolean takesArgv = given == null || given.isNone();
        PySequence line = interpreter.iteration.collect(
                takesArgv ? new UnreadLibraryMember(interpreter, "sys").attribute("argv", at) : requireNonNull(given),
                at);
        read(line.items.subList(takesArgv ? Math.min(1, line.items.size()) : 0, line.items.size()), line.open);
        if (toleratesUnrecognised) {
            return TracedValue.tuple(
                    List.of(call.result(namespace), interpreter.list(unrecognised, namespace.open, at)), at);
        }
        if (!unrecognised.isEmpty() && namespace.open == null) {
            // Only an option's name is quoted, since a value may be a secret.
            String first = String.valueOf(unrecognised.get(0).text()).replaceFirst("(?s)=.*", "");
            throw usageError(first.matches("--[\\w-]+") ? "it takes no " + code(first) : "it takes fewer arguments");
        }
        return call.result(namespace);
    }

    private RaisedException usageError(String why) {
        RaisedException exit = interpreter.exceptions.exit(CallArguments.of(at, TracedValue.of(2L, at)));
        exit.usageError = why;
        return exit;
    }

    private void read(List<TracedValue> line, @Nullable PyUnknown lineIsOpen) {
        for (ArgparseOption option : parser.options) {
            TracedValue fallback = requireNonNullElse(option.given().get("default"), option.implicitDefault());
            boolean suppressed = (fallback.value() instanceof UnreadLibraryMember library
                            && library.name().equals("argparse.SUPPRESS"))
                    || option.action().matches("help|version");
            if (!suppressed && namespace.get(option.destination()) == null) {
                namespace.put(option.destination(), fallback);
            }
            if (option.flags().isEmpty()) {
                positionals.add(option);
            }
        }
        parser.defaults.entries.forEach(namespace.entries::putIfAbsent);
        if (parser.subcommandDestination != null) {
            namespace.put(parser.subcommandDestination, TracedValue.none(at.fixed()));
        }
        words.addAll(lineIsOpen == null ? line : List.of(lineIsOpen.traced()));
        while (!words.isEmpty()) {
            readNext();
        }
        finishDefaults();
    }

    private void readNext() {
        TracedValue word = words.element();
        String text = word.text();
        KeyValueCommandArgument assigned = text == null ? KeyValueCommandArgument.of(word) : null;
        if (assigned != null && assigned.key().startsWith("--")) {
            words.remove();
            words.push(assigned.value());
            words.push(TracedValue.of(assigned.key(), word.at().fixed()));
        } else if (text == null || text.startsWith("@")) {
            // An unknown word could be any option and could consume the words after it, so every parsed value becomes
            // unknown.
            interpreter.branches.forget(namespace, word.whyUnsure());
            interpreter.branches.mayRaise(word.whyUnsure());
            words.clear();
        } else if (text.equals("--") && !onlyPositionalsFollow) {
            onlyPositionalsFollow = true;
            words.remove();
        } else if (isFlag(word)) {
            readOption(words.remove(), text);
        } else if (!positionals.isEmpty()) {
            readPositionals();
        } else if (!parser.subcommands.isEmpty()) {
            readSubcommand(text);
        } else {
            unrecognised.add(words.remove());
        }
    }

    private boolean isFlag(TracedValue word) {
        KeyValueCommandArgument assigned = KeyValueCommandArgument.of(word);
        String text = requireNonNullElse(word.text(), assigned == null ? "" : assigned.key());
        return !onlyPositionalsFollow
                && text.startsWith("-")
                && text.length() > 1
                && !text.matches("-(\\d+|\\d*\\.\\d+)")
                && !text.split("=", 2)[0].contains(" ");
    }

    private void readOption(TracedValue word, String text) {
        String flag = text.split("=", 2)[0];
        List<String> all = parser.options.stream()
                .flatMap(option -> option.flags().stream())
                .toList();
        List<String> matching = all.contains(flag)
                ? List.of(flag)
                : Lists.filter(
                        all, each -> flag.startsWith("--") && parser.allowsAbbreviations && each.startsWith(flag));
        int valueStart = flag.length() < text.length() ? flag.length() + 1 : -1;
        if (matching.isEmpty() && !text.startsWith("--") && all.contains(text.substring(0, 2))) {
            // Only the first two characters match a flag, so this is a short option with its value attached (`-n4`) or
            // several short options together (`-vq`).
            matching = List.of(text.substring(0, 2));
            valueStart = 2;
        }
        if (matching.isEmpty()) {
            unrecognised.add(word);
            if (!words.isEmpty()
                    && words.element().text() == null
                    && KeyValueCommandArgument.of(words.element()) == null) {
                unrecognised.add(words.remove());
            }
            return;
        }
        if (matching.size() > 1) {
            throw usageError("a shortened option fits several");
        }
        String chosen = matching.get(0);
        ArgparseOption option = Lists.first(parser.options, each -> each.flags().contains(chosen))
                .orElseThrow();
        List<TracedValue> taken = new ArrayList<>();
        if (valueStart >= 0 && option.mostWords() == 0 && !text.startsWith("--")) {
            words.push(
                    TracedValue.of("-" + text.substring(valueStart), word.at().fixed()));
        } else if (valueStart >= 0) {
            taken.add(TracedValue.of(text.substring(valueStart), word.at().after(valueStart)));
        }
        while (valueStart < 0
                && taken.size() < option.mostWords()
                && !words.isEmpty()
                && (option.count().equals(ArgparseOption.REMAINDER) || !isFlag(words.element()))) {
            taken.add(words.remove());
        }
        if (option.doubt() == null && (taken.size() < option.fewestWords() || taken.size() > option.mostWords())) {
            throw usageError(code(option.destination()) + " has too few or too many values");
        }
        apply(option, chosen, taken);
    }

    /**
     * Distributes consecutive non-option words among the positional arguments. Each takes as many as its {@code nargs}
     * allows while leaving enough for the later ones.
     */
    private void readPositionals() {
        int available = (int) words.stream().takeWhile(word -> !isFlag(word)).count();
        List<ArgparseOption> matched = new ArrayList<>();
        int needed = 0;
        while (!positionals.isEmpty() && needed + positionals.element().fewestWords() <= available) {
            needed += positionals.element().fewestWords();
            matched.add(positionals.remove());
        }
        if (matched.isEmpty()) {
            throw usageError("its positional arguments do not fit");
        }
        int spare = available - needed - (parser.subcommands.isEmpty() ? 0 : 1);
        for (ArgparseOption option : matched) {
            int extra = Math.max(0, Math.min(spare, option.mostWords() - option.fewestWords()));
            spare -= extra;
            int count = option.count().equals(ArgparseOption.REMAINDER)
                    ? words.size()
                    : Math.min(words.size(), option.fewestWords() + extra);
            List<TracedValue> taken =
                    Stream.generate(words::remove).limit(count).toList();
            if (!taken.isEmpty()) {
                apply(option, "", taken);
            }
        }
    }

    private void readSubcommand(String name) {
        ArgparseModel chosen = parser.subcommands.get(name);
        if (chosen == null) {
            throw usageError("it has no such subcommand");
        }
        TracedValue word = words.remove();
        if (parser.subcommandDestination != null) {
            store(parser.subcommandDestination, word);
        }
        ArgparseCommandLineParser inner = new ArgparseCommandLineParser(interpreter, chosen, at);
        inner.read(List.copyOf(words), null);
        words.clear();
        unrecognised.addAll(inner.unrecognised);
        namespace.putAll(inner.namespace);
        inner.namespace.entries.keySet().forEach(destination -> set.add(destination.toString()));
    }

    private void apply(ArgparseOption option, String flag, List<TracedValue> taken) {
        TracedValue old = requireNonNullElse(namespace.get(option.destination()), TracedValue.none(at));
        TracedValue constant = requireNonNullElse(
                option.given().get("const"), TracedValue.none(option.at().fixed()));
        TracedValue value = switch (option.action()) {
            case "store_true", "store_false" ->
                TracedValue.of(option.action().equals("store_true"), option.at().fixed());
            case ArgparseOption.BOTH_WAYS ->
                TracedValue.of(!flag.startsWith("--no-"), option.at().fixed());
            case "store_const" -> constant;
            case "count" ->
                interpreter.operators.binary(
                        "+", old.isNone() ? TracedValue.of(0L, at) : old, TracedValue.of(1L, at), at);
            case "append_const" -> extended(old, List.of(constant));
            case "append" -> extended(old, List.of(valueOf(option, taken, constant)));
            case "extend" -> extended(old, interpreter.iteration.collect(valueOf(option, taken, constant), at).items);
            case "help", "version" -> throw interpreter.exceptions.exit(CallArguments.of(at));
            default -> valueOf(option, taken, constant);
        };
        store(option.destination(), value.or(option.doubt()));
    }

    private void store(String destination, TracedValue value) {
        namespace.put(destination, value);
        set.add(destination);
    }

    private TracedValue extended(TracedValue old, List<TracedValue> more) {
        PySequence earlier = interpreter.iteration.collect(old.isNone() ? TracedValue.tuple(List.of(), at) : old, at);
        return interpreter.list(
                Stream.concat(earlier.items.stream(), more.stream()).toList(), earlier.open, at.fixed());
    }

    private TracedValue valueOf(ArgparseOption option, List<TracedValue> taken, TracedValue constant) {
        if (!option.count().matches("\\??")) {
            return interpreter.list(
                    Lists.map(taken, word -> checked(option, word)),
                    null,
                    option.at().fixed());
        }
        return taken.isEmpty() ? converted(option, constant) : checked(option, taken.get(0));
    }

    private TracedValue checked(ArgparseOption option, TracedValue word) {
        TracedValue value = converted(option, word);
        TracedValue choices = option.given().given("choices");
        if (choices != null && Boolean.FALSE.equals(interpreter.comparisons.contains(choices, value, at))) {
            throw usageError("the value of " + code(option.destination()) + " is not among its choices");
        }
        return value;
    }

    /**
     * Applies the option's {@code type=}. As in argparse, only strings are converted, so with {@code type=int} a
     * default of "4" becomes 4 and a default of 4.5 is unchanged.
     */
    private TracedValue converted(ArgparseOption option, TracedValue value) {
        TracedValue type = option.given().given("type");
        boolean mayBeText = value.text() != null || value.value() instanceof PyUnknown;
        return type == null || !mayBeText ? value : interpreter.call(type, at, value);
    }

    private void finishDefaults() {
        List<String> inUnmetGroups = parser.requiredGroups.stream()
                .filter(group -> Collections.disjoint(group, set))
                .flatMap(List::stream)
                .toList();
        for (ArgparseOption option : parser.options) {
            TracedValue fallback = namespace.get(option.destination());
            if (fallback == null || !set.add(option.destination())) {
                continue;
            }
            if (option.isRequired() || inUnmetGroups.contains(option.destination())) {
                // argparse would exit because a required argument is missing. More likely the user did not give Berth
                // the full command, so treat the value as unknown.
                String shown = option.flags().isEmpty()
                        ? option.destination()
                        : option.flags().get(option.flags().size() - 1);
                fallback = TracedValue.unknown(
                        "the argument " + code(shown) + ", which the command does not give", option.at());
                interpreter.branches.mayExit(fallback.whyUnsure());
            } else if (option.flags().isEmpty()
                    && fallback.isNone()
                    && !option.count().equals("?")) {
                fallback = interpreter.list(List.of(), null, option.at().fixed());
            } else {
                fallback = converted(option, fallback);
            }
            namespace.put(option.destination(), fallback.or(option.doubt()).or(parser.open));
        }
        namespace.open = namespace.open != null ? namespace.open : parser.open;
        if (!parser.subcommands.isEmpty()
                && parser.subcommandDestination != null
                && !set.contains(parser.subcommandDestination)) {
            namespace.put(
                    parser.subcommandDestination,
                    TracedValue.unknown("the subcommand, which the command does not give", at));
        }
    }
}
