package dev.berth.engine.python.interpreter;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.python.syntax.PyValueLocation;
import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.PyBool;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.PyFloat;
import dev.berth.engine.python.value.PyInt;
import dev.berth.engine.python.value.PyList;
import dev.berth.engine.python.value.PyNone;
import dev.berth.engine.python.value.PyObject;
import dev.berth.engine.python.value.PySequence;
import dev.berth.engine.python.value.PyStr;
import dev.berth.engine.python.value.PyTuple;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.PyValue;
import dev.berth.engine.python.value.TracedValue;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns values into text, as {@code str}, {@code repr}, {@code format} and the {@code %} operator do. */
public final class TextFormatter {
    public static final int LONGEST_STRING = 100_000;

    private static final int LONGEST_SHOWN_CONTAINER = 100;
    private static final int MOST_PIECES = 200;
    private static final Pattern FORMAT = Pattern.compile(
            "(?:(?<fill>.)?(?<align>[<>^]))?(?<zero>0)?(?<width>\\d{1,3})?(?<comma>,)?(?:\\.(?<precision>\\d{1,2}))?(?<type>[dfs])?");
    private static final Pattern PERCENT_FIELD = Pattern.compile("%(?:\\((\\w+)\\))?(0?\\d*(?:\\.\\d+)?)(.?)");

    private final Interpreter interpreter;

    TextFormatter(Interpreter interpreter) {
        this.interpreter = interpreter;
    }

    /** Whether Java and Python count the text's characters alike. They differ beyond the Basic Multilingual Plane. */
    public static boolean isSimple(String text) {
        return text.length() == text.codePointCount(0, text.length());
    }

    public TracedValue checked(String text, PyValueLocation at) {
        interpreter.work(text.length() / 100, at);
        return text.length() > LONGEST_STRING
                ? TracedValue.unknown("a very long string", at)
                : TracedValue.of(text, at);
    }

    /** Joins strings. If one is unknown, so is the result, but it keeps its pieces for a command that is built from it. */
    public TracedValue concatenate(List<TracedValue> parts, PyValueLocation at) {
        StringBuilder text = new StringBuilder();
        for (TracedValue part : parts) {
            if (part.text() == null) {
                List<TracedValue> pieces = parts.stream()
                        .flatMap(each -> each.pieces().isEmpty() ? Stream.of(each) : each.pieces().stream())
                        .limit(MOST_PIECES + 1)
                        .toList();
                return part.whyUnsure().madeOf(pieces.size() > MOST_PIECES ? List.of() : pieces);
            }
            if (text.length() <= LONGEST_STRING) {
                text.append(part.text());
            }
        }
        return checked(text.toString(), at);
    }

    /** Python's {@code str}. A string is returned with its original source location, so that a fix can edit it there. */
    public TracedValue str(TracedValue value, SyntaxNode at) {
        if (value.value() instanceof PyStr || !value.pieces().isEmpty()) {
            return value;
        }
        if (value.value() instanceof PyUnknown unknown) {
            return unknown.among(Lists.filter(unknown.maybe(), each -> each.text() != null));
        }
        TracedValue own = value.value() instanceof PyObject object ? object.special("__str__", List.of(), at) : null;
        if (own == null
                && value.value() instanceof PyInstance instance
                && interpreter.exceptions.isException(instance.type())) {
            TracedValue arguments = instance.attributes().get("args");
            boolean isPlain = arguments != null
                    && arguments.value() instanceof PyTuple given
                    && given.items.size() == 1
                    && instance.type().resolutionOrder().stream()
                            .noneMatch(type -> type.name().equals("KeyError"));
            return isPlain
                    ? str(((PyTuple) requireNonNull(arguments).value()).items.get(0), at)
                    : TracedValue.unknown("the text of an exception", at);
        }
        return own != null ? own : repr(value, at);
    }

    public TracedValue repr(TracedValue value, SyntaxNode at) {
        TracedValue own = value.value() instanceof PyObject object ? object.special("__repr__", List.of(), at) : null;
        if (own != null) {
            return own;
        }
        String text = plainRepr(value, 0);
        if (text == null) {
            return value.whyUnsure().spread();
        }
        return checked(text, value.isScalar() ? value.at() : at);
    }

    /** Returns Python's {@code repr} of plain data; null for anything else. */
    public static @Nullable String plainRepr(TracedValue given, int depth) {
        PyValue value = given.value();
        if (value instanceof PyStr string) {
            return string.text().matches("[ -&(-\\[\\]-~]*") ? "'" + string.text() + "'" : null;
        }
        if (value instanceof PyInt integer) {
            return Long.toString(integer.number());
        }
        if (value instanceof PyFloat real) {
            return repr(real.number());
        }
        if (value instanceof PyBool flag) {
            return flag.isTrue() ? "True" : "False";
        }
        if (value instanceof PyNone) {
            return "None";
        }
        if (value instanceof PyDict dict) {
            return reprOf(dict, depth);
        }
        boolean isPlainTuple = value instanceof PyTuple tuple && tuple.type == null;
        if (!(value instanceof PySequence sequence)
                || !(value instanceof PyList || isPlainTuple)
                || sequence.open != null
                || depth > 2
                || sequence.items.size() > LONGEST_SHOWN_CONTAINER) {
            return null;
        }
        List<String> items = new ArrayList<>();
        for (TracedValue item : sequence.items) {
            String text = plainRepr(item, depth + 1);
            if (text == null) {
                return null;
            }
            items.add(text);
        }
        if (isPlainTuple) {
            return "(" + String.join(", ", items) + (items.size() == 1 ? ",)" : ")");
        }
        return "[" + String.join(", ", items) + "]";
    }

    /**
     * Formats a float as Python's {@code repr} does, with the fewest digits that parse back to the same number. Returns
     * null for negative zero, and where Python would write an exponent.
     */
    private static @Nullable String repr(double number) {
        if (Double.compare(number, 0.0) == 0) {
            return "0.0";
        }
        if (Math.abs(number) < 1e-4 || Math.abs(number) >= 1e16) {
            return null;
        }
        BigDecimal shortest = IntStream.rangeClosed(1, 17)
                .mapToObj(digits -> new BigDecimal(number).round(new MathContext(digits)))
                .filter(each -> each.doubleValue() == number)
                .findFirst()
                .orElseThrow();
        String text = shortest.stripTrailingZeros().toPlainString();
        return text.contains(".") ? text : text + ".0";
    }

    /** Python's {@code format}, for the common parts of its mini-language. */
    public TracedValue format(TracedValue value, String specification, SyntaxNode at) {
        if (value.value() instanceof PyInstance instance
                && (instance.type().member("__format__") != null || instance.primitive() != null)) {
            return interpreter.unknownResult(at);
        }
        if (specification.isEmpty()) {
            return str(value, at);
        }
        Matcher parts = FORMAT.matcher(specification);
        String text = parts.matches() && value.isScalar() ? unpadded(value, parts) : null;
        if (text == null
                || !isSimple(text)
                || (parts.group("zero") != null
                        && (parts.group("align") != null
                                || parts.group("comma") != null
                                || text.startsWith("-")
                                || value.text() != null))) {
            return interpreter.unknownResult(at, value);
        }
        int missing = Math.max(0, Integer.parseInt(requireNonNullElse(parts.group("width"), "0")) - text.length());
        String fill = requireNonNullElse(parts.group("fill"), requireNonNullElse(parts.group("zero"), " "));
        int before = switch (requireNonNullElse(parts.group("align"), value.text() != null ? "<" : ">")) {
            case "<" -> 0;
            case "^" -> missing / 2;
            default -> missing;
        };
        return TracedValue.of(fill.repeat(before) + text + fill.repeat(missing - before), at);
    }

    private static @Nullable String unpadded(TracedValue value, Matcher parts) {
        String type = requireNonNullElse(parts.group("type"), "");
        String grouping = parts.group("comma") == null ? "%" : "%,";
        Double number = value.number();
        if (type.equals("f") && number != null && Double.isFinite(number) && Math.abs(number) < 1e15) {
            int digits = Integer.parseInt(requireNonNullElse(parts.group("precision"), "6"));
            BigDecimal rounded = new BigDecimal(number).setScale(digits, RoundingMode.HALF_EVEN);
            return rounded.signum() == 0 && Math.copySign(1, number) < 0
                    ? null
                    : String.format(Locale.ROOT, grouping + "." + digits + "f", rounded);
        }
        if (parts.group("precision") != null) {
            return null;
        }
        if (value.whole() != null && type.matches("d?")) {
            return String.format(Locale.ROOT, grouping + "d", value.whole());
        }
        return type.matches("s?") && parts.group("comma") == null ? value.text() : null;
    }

    /** The {@code %} operator of a string. */
    TracedValue percent(String template, TracedValue given, SyntaxNode at) {
        if (given.doubt() != null || (given.value() instanceof PyTuple tuple && tuple.open != null)) {
            return interpreter.unknownResult(at, given);
        }
        Deque<TracedValue> values =
                new ArrayDeque<>(given.value() instanceof PyTuple tuple ? tuple.items : List.of(given));
        List<TracedValue> parts = new ArrayList<>();
        Matcher field = PERCENT_FIELD.matcher(template);
        int done = 0;
        for (; field.find(); done = field.end()) {
            parts.add(TracedValue.of(template.substring(done, field.start()), at));
            if (field.group().equals("%%")) {
                parts.add(TracedValue.of("%", at));
                continue;
            }
            TracedValue value = field.group(1) == null
                    ? values.poll()
                    : interpreter.subscripts.get(given, TracedValue.of(field.group(1), at), at);
            if (value == null) {
                throw interpreter.exceptions.raise("TypeError", at);
            }
            parts.add(
                    switch (field.group(3)) {
                        case "s" -> field.group(2).isEmpty() ? str(value, at) : interpreter.unknownResult(at);
                        case "r" -> field.group(2).isEmpty() ? repr(value, at) : interpreter.unknownResult(at);
                        case "d", "f" -> format(value, field.group(2) + field.group(3), at);
                        default -> interpreter.unknownResult(at);
                    });
        }
        parts.add(TracedValue.of(template.substring(done), at));
        return values.isEmpty() || given.dict() != null ? concatenate(parts, at) : interpreter.unknownResult(at);
    }

    private static @Nullable String reprOf(PyDict dict, int depth) {
        if (!dict.isRealDict()
                || dict.defaultFactory != null
                || dict.keyDoubt() != null
                || depth > 2
                || dict.entries.size() > LONGEST_SHOWN_CONTAINER) {
            return null;
        }
        List<String> pairs = new ArrayList<>();
        for (Map.Entry<Object, PyDict.Entry> entry : dict.entries.entrySet()) {
            String key = plainRepr(PyDict.keyOf(entry), depth + 1);
            String value = plainRepr(entry.getValue().value(), depth + 1);
            if (key == null || value == null) {
                return null;
            }
            pairs.add(key + ": " + value);
        }
        return "{" + String.join(", ", pairs) + "}";
    }
}
