package dev.berth.engine.python.library;

import static dev.berth.engine.wording.Words.code;
import static dev.berth.engine.wording.Words.quote;
import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.python.syntax.PyValueLocation;
import dev.berth.engine.python.value.KeyValueCommandArgument;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.TracedValue;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the words of a modelled command as keyword arguments: flags as argparse takes them, and Hydra's overrides. */
final class CommandLineToKeywordsParser {
    private static final Pattern FLAG = Pattern.compile("(?s)--?([A-Za-z][\\w.+-]*+)(=.*)?");
    private static final Pattern OVERRIDE = Pattern.compile("(?s)\\+{0,2}([\\w.@/-]++)(=.*)");

    private final ModelledCallable entry;
    private final Deque<TracedValue> words;
    private final PyDict arguments = new PyDict();

    private CommandLineToKeywordsParser(ModelledCallable entry, List<TracedValue> words) {
        this.entry = entry;
        this.words = new ArrayDeque<>(words);
    }

    /** Returns the arguments by the names that were typed. They are open if a word may be any argument. */
    static PyDict parse(ModelledCallable entry, List<TracedValue> words) {
        return new CommandLineToKeywordsParser(entry, words).parse();
    }

    private PyDict parse() {
        Deque<String> positional = new ArrayDeque<>(entry.parameters().positional());
        while (!words.isEmpty()) {
            TracedValue word = words.remove();
            Matcher flag = FLAG.matcher(spelling(word));
            Matcher override = OVERRIDE.matcher(spelling(word));
            if (flag.matches() && flag.group(2) != null) {
                put(flag.group(1), valueAfter(word, flag.start(2) + 1), word);
            } else if (flag.matches()) {
                readFlag(flag.group(1), word);
            } else if (entry.takesOverrides() && override.matches()) {
                put(override.group(1), valueAfter(word, override.start(2) + 1), word);
            } else if (!positional.isEmpty() && !mayBeSeveralWords(word)) {
                put(positional.remove(), valueAfter(word, 0), word);
            } else {
                arguments.open = word.text() == null
                        ? word.whyUnsure()
                        : new PyUnknown("the word " + quote(spelling(word)), word.at());
            }
        }
        return arguments;
    }

    private void readFlag(String name, TracedValue flag) {
        ModelledCallable.Parameters parameters = entry.parameters();
        String variable = parameters.variableOf(name);
        String negated = parameters.variableOf(name.replaceFirst("^no[-_]", ""));
        if (parameters.isSwitch(variable) || parameters.isSwitch(negated)) {
            boolean on = parameters.isSwitch(variable);
            put(on ? name : negated, TracedValue.of(on, flag.at().fixed()), flag);
        } else if (parameters.defaults().containsKey(variable)) {
            put(
                    name,
                    nextIsValue()
                            ? valueAfter(words.remove(), 0)
                            : TracedValue.unknown("a flag that has no value", flag.at()),
                    flag);
        } else {
            // The model does not say how many values any other flag takes. Only the first of them may be unknown, since
            // a later one may be a flag.
            for (boolean first = true;
                    nextIsValue() && (first || words.element().text() != null);
                    first = false) {
                words.remove();
            }
            put(
                    parameters.lists(negated) ? negated : name,
                    TracedValue.unknown("the value of " + code(spelling(flag)), flag.at()),
                    flag);
        }
    }

    private boolean nextIsValue() {
        TracedValue next = words.peek();
        return next != null
                && !FLAG.matcher(spelling(next)).matches()
                && !(entry.takesOverrides() && OVERRIDE.matcher(spelling(next)).matches())
                && !mayBeSeveralWords(next);
    }

    private static boolean mayBeSeveralWords(TracedValue word) {
        return word.text() == null && word.whyUnsure().reason().matches("(?s).*(\\$\\{?[@*]|\\[[@*]]).*");
    }

    /** Returns a word's text. Of a word with an unknown part, it returns the known {@code name=} that starts it, if any. */
    private static String spelling(TracedValue word) {
        KeyValueCommandArgument assigned = KeyValueCommandArgument.of(word);
        return requireNonNullElse(word.text(), assigned == null ? "" : assigned.key() + "=");
    }

    private void put(String name, TracedValue value, TracedValue word) {
        // The last of two spellings wins, so an earlier one must not keep its position.
        arguments.entries.remove(name);
        arguments.entries.put(name, new PyDict.Entry(value, word.at().fixed()));
    }

    /** Returns the rest of a word as the number, flag or text that it spells. */
    private TracedValue valueAfter(TracedValue word, int skipped) {
        String whole = word.text();
        if (whole == null) {
            return word.whyUnsure().spread();
        }
        String text = whole.substring(skipped);
        PyValueLocation at = skipped == 0 ? word.at() : word.at().after(skipped);
        if (text.matches("[+-]?\\d{1,18}")) {
            return TracedValue.of(Long.parseLong(text), at);
        }
        if (text.matches("[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d++)?")) {
            return TracedValue.of(Double.parseDouble(text), at);
        }
        return entry.takesOverrides() ? hydraValue(text, at) : TracedValue.of(text, at);
    }

    private static TracedValue hydraValue(String text, PyValueLocation at) {
        if (text.contains("${")) {
            return TracedValue.unknown("the interpolation " + quote(text), at);
        }
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true" -> TracedValue.of(true, at);
            case "false" -> TracedValue.of(false, at);
            case "null" -> TracedValue.none(at);
            default -> TracedValue.of(text.replaceFirst("^(['\"])(.*)\\1$", "$2"), at);
        };
    }
}
