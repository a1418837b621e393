package dev.berth.engine.python.interpreter;

import static dev.berth.engine.wording.Words.code;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A program's options, and what a command line makes of them. */
final class CommandLineOptions {
    /**
     * One option or positional argument.
     *
     * @param flags none for a positional argument
     * @param values how many words it takes; -1 for all that follow
     * @param constant what it stores if it takes none
     * @param fallback null if it is required
     */
    record Option(
            List<String> flags,
            String name,
            int values,
            boolean repeats,
            @Nullable TracedValue type,
            @Nullable TracedValue constant,
            @Nullable TracedValue fallback,
            ValuePlace at) {}

    final List<Option> all = new ArrayList<>();
    /** The words that it has not taken, from the first that names a subcommand on. */
    List<TracedValue> rest = List.of();

    private final Interpreter run;

    CommandLineOptions(Interpreter run) {
        this.run = run;
    }

    PyDict parse(List<TracedValue> words, Set<String> subcommands, SyntaxNode at) {
        PyDict parsed = run.dict("Namespace");
        for (Option option : all) {
            if (parsed.get(option.name) == null) {
                String shown = option.flags.isEmpty() ? option.name : option.flags.get(option.flags.size() - 1);
                TracedValue fallback = option.fallback == null
                        ? TracedValue.unknown(
                                "the argument " + code(shown) + ", which the command does not give", option.at)
                        : option.fallback;
                parsed.put(option.name, fallback.raw() instanceof String ? typed(option, fallback, at) : fallback);
            }
        }
        Deque<TracedValue> left = new ArrayDeque<>(words);
        Iterator<Option> positional =
                all.stream().filter(option -> option.flags.isEmpty()).iterator();
        Set<String> repeated = new HashSet<>();
        rest = List.of();
        while (!left.isEmpty()) {
            TracedValue word = left.element();
            String text = requireNonNullElse(word.as(String.class), "");
            Option option = isFlag(word) ? named(text.replaceFirst("=.*", "")) : null;
            if (subcommands.contains(text)) {
                rest = List.copyOf(left);
                break;
            } else if (option != null) {
                left.remove();
                if (text.contains("=")) {
                    left.push(new TracedValue(
                            text.substring(text.indexOf('=') + 1), word.at().after(text.indexOf('=') + 1)));
                }
            } else if (!isFlag(word) && positional.hasNext()) {
                option = positional.next();
            } else {
                // A word that is unknown could be any option.
                Optional.ofNullable(left.remove().doubt())
                        .ifPresent(why -> BuiltinMethods.forget(new TracedValue(parsed, at), why));
                continue;
            }
            TracedValue value = take(option, left, at);
            List<TracedValue> earlier = repeated.add(option.name)
                    ? List.of()
                    : LoopExecutor.items(run, requireNonNull(parsed.get(option.name))).items;
            parsed.put(
                    option.name,
                    option.repeats
                            ? run.list(
                                    Stream.concat(earlier.stream(), Stream.of(value))
                                            .toList(),
                                    null,
                                    value.at().fixed())
                            : value);
        }
        return parsed;
    }

    private static boolean isFlag(TracedValue word) {
        return word.raw() instanceof String text && text.matches("(?s)-[^\\d.].*");
    }

    /** By a whole flag, else by the start of just one. */
    private @Nullable Option named(String flag) {
        List<Option> starting = all.stream()
                .filter(option -> option.flags.stream().anyMatch(each -> each.startsWith(flag)))
                .toList();
        return starting.stream()
                .filter(option -> option.flags.contains(flag))
                .findFirst()
                .orElse(starting.size() == 1 ? starting.get(0) : null);
    }

    private TracedValue take(Option option, Deque<TracedValue> left, SyntaxNode at) {
        List<TracedValue> taken = new ArrayList<>();
        while (!left.isEmpty() && !isFlag(left.element()) && taken.size() != option.values) {
            taken.add(typed(option, left.remove(), at));
        }
        if (taken.isEmpty() && option.values >= 0) {
            return requireNonNullElse(option.constant, TracedValue.none(option.at));
        }
        return option.values == 1 ? taken.get(0) : run.list(taken, null, option.at.fixed());
    }

    private TracedValue typed(Option option, TracedValue word, SyntaxNode at) {
        return option.type == null ? word : run.call(option.type, CallArguments.of(at, word));
    }
}
