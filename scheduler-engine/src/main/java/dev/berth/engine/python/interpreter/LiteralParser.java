package dev.berth.engine.python.interpreter;

import static dev.berth.engine.wording.Words.quote;

import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.TracedValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads number and string literals, f-strings among them. */
final class LiteralParser {
    private static final Pattern ESCAPE =
            Pattern.compile("(?s)\\\\(\\r?\\n|x\\p{XDigit}{2}|u\\p{XDigit}{4}|[0-7]{1,3}|.)");

    private LiteralParser() {}

    static TracedValue number(SyntaxNode node) {
        String digits = node.text().replace("_", "").toLowerCase(Locale.ROOT);
        try {
            if (node.is("float")) {
                return TracedValue.of(Double.parseDouble(digits), node);
            }
            int radix = switch (digits.substring(0, Math.min(2, digits.length()))) {
                case "0x" -> 16;
                case "0o" -> 8;
                case "0b" -> 2;
                default -> 10;
            };
            return TracedValue.of(Long.parseLong(radix == 10 ? digits : digits.substring(2), radix), node);
        } catch (NumberFormatException tooLargeOrComplex) {
            return TracedValue.unknown("the number " + quote(node.text()), node);
        }
    }

    static TracedValue string(Interpreter interpreter, SyntaxNode node, Function<SyntaxNode, TracedValue> evaluate) {
        String prefix = node.is("string") ? node.first().text().toLowerCase(Locale.ROOT) : "";
        List<TracedValue> parts = new ArrayList<>();
        for (SyntaxNode part : node.children()) {
            if (part.is("string_content")) {
                parts.add(content(part, prefix));
            } else if (part.is("string")) {
                parts.add(evaluate.apply(part));
            } else if (part.is("interpolation")) {
                parts.add(interpolation(interpreter, part, evaluate));
            }
        }
        return prefix.contains("b")
                ? TracedValue.unknown("a string of bytes", node)
                : interpreter.texts.concatenate(parts, node);
    }

    private static TracedValue content(SyntaxNode part, String prefix) {
        String text = part.text().replace("\r\n", "\n");
        text = prefix.contains("f") ? text.replace("{{", "{").replace("}}", "}") : text;
        if (prefix.contains("r") || text.indexOf('\\') < 0) {
            return TracedValue.of(text, part);
        }
        if (text.contains("\\N") || text.contains("\\U")) {
            return TracedValue.unknown("an unusual escape in a string", part);
        }
        return TracedValue.of(
                ESCAPE.matcher(text).replaceAll(found -> Matcher.quoteReplacement(unescaped(found.group(1)))), part);
    }

    private static String unescaped(String escape) {
        if (escape.endsWith("\n")) {
            return "";
        }
        if (escape.matches("[0-7]+")) {
            return Character.toString(Integer.parseInt(escape, 8));
        }
        if (escape.length() > 1) {
            return Character.toString(Integer.parseInt(escape.substring(1), 16));
        }
        int known = "\\'\"abfnrtv".indexOf(escape);
        return known < 0 ? "\\" + escape : String.valueOf("\\'\"\007\b\f\n\r\t\013".charAt(known));
    }

    private static TracedValue interpolation(
            Interpreter interpreter, SyntaxNode part, Function<SyntaxNode, TracedValue> evaluate) {
        SyntaxNode expression = part.get("expression");
        TracedValue value = evaluate.apply(expression);
        SyntaxNode conversion = part.find("type_conversion");
        SyntaxNode format = part.find("format_specifier");
        boolean showsItsName = part.text()
                .substring(expression.end - part.start)
                .stripLeading()
                .startsWith("=");
        if (showsItsName || (format != null && !format.children().isEmpty())) {
            return interpreter.unknownResult(part, value);
        }
        if (conversion != null) {
            value = conversion.text().equals("!s")
                    ? interpreter.texts.str(value, part)
                    : interpreter.texts.repr(value, part);
        }
        return interpreter.texts.format(
                value, format == null ? "" : format.text().substring(1), part);
    }
}
