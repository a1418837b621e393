package dev.berth.engine.python;

import static dev.berth.engine.wording.Words.quote;

import dev.berth.engine.python.syntax.ValuePlace;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.TracedValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Splits an entrypoint into commands and their words, as a shell would. */
final class ShellSplitter {
    private static final String QUOTED = "'[^']*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"";
    private static final Pattern TOKEN = Pattern.compile(
            "(?s)(?<skip>\\\\\\r?\\n|#[^\\n]*+|\\d?>>?(?:&\\d|\\s*+[^\\s;&|]++))|(?<end>&&|\\|\\||[;\\n|&])|(?:"
                    + QUOTED + "|\\$\\([^)]*+\\)|\\\\[^\\r\\n]|[^\\s;&|>'\"\\\\])++");
    private static final Pattern PART =
            Pattern.compile("(?s)\\$\\{(\\w++)(?::?-([^}]*+))?}|\\$\\((\\w++)\\)|\\$(\\w++)|\\$[({]|`|\\\\.|['\"]");

    private ShellSplitter() {}

    /** A word before its variables are put in. */
    record Word(String typed, ValuePlace at) {
        /** Unknown if it takes a variable that is, or a command's output. */
        TracedValue value(PyDict environment) {
            // A command that was copied from a snapshot has these in place of its arguments and its variables' values.
            if (typed.equals("…") || typed.equals("***")) {
                return TracedValue.unknown("what a snapshot left out of the command", at);
            }
            StringBuilder text = new StringBuilder();
            char quote = 0;
            int done = 0;
            Matcher part = PART.matcher(typed);
            while (part.find(done)) {
                text.append(typed, done, part.start());
                char first = typed.charAt(part.start());
                done = quote == '\'' ? part.start() + 1 : part.end();
                String variable = Stream.of(part.group(1), part.group(3), part.group(4))
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null);
                if ((first == '\'' || first == '"') && (quote == 0 || quote == first)) {
                    quote = quote == 0 ? first : 0;
                } else if (quote == '\'' || first == '\'') {
                    text.append(first);
                } else if (first == '\\') {
                    text.append(
                            part.group(),
                            quote == 0 || "\"$\\`".contains(part.group().substring(1)) ? 1 : 0,
                            2);
                } else {
                    TracedValue set = variable == null ? null : environment.get(variable);
                    if (set != null && typed.replace("\"", "").equals(part.group())) {
                        return set;
                    }
                    String fallback = environment.open == null ? part.group(2) : null;
                    String known = set != null ? set.text() : fallback;
                    if (known == null) {
                        return TracedValue.unknown(quote(part.group()) + " in the command", at);
                    }
                    text.append(known);
                }
            }
            return TracedValue.of(
                    text.append(typed, done, typed.length()).toString(), typed.contains("$") ? at.fixed() : at);
        }
    }

    /** Each word is placed by {@code place}, given its offsets. */
    static List<List<Word>> commands(String line, BiFunction<Integer, Integer, ValuePlace> place) {
        List<List<Word>> commands = new ArrayList<>(List.of(new ArrayList<>()));
        for (Matcher token = TOKEN.matcher(line); token.find(); ) {
            if (token.group("end") != null) {
                commands.add(new ArrayList<>());
            } else if (token.group("skip") == null) {
                commands.get(commands.size() - 1).add(new Word(token.group(), place.apply(token.start(), token.end())));
            }
        }
        commands.removeIf(List::isEmpty);
        return commands;
    }
}
