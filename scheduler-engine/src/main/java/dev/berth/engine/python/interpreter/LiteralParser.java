package dev.berth.engine.python.interpreter;

import static dev.berth.engine.wording.Words.quote;

import dev.berth.engine.input.Quantity;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Numbers and strings as they are written, and as {@code str} gives them. */
final class LiteralParser {
    static final int LONGEST_STRING = 100_000;
    private static final Pattern ESCAPE = Pattern.compile("\\\\(\\r?\\n|[\\\\'\"nt])");

    private LiteralParser() {}

    static TracedValue number(SyntaxNode node) {
        String digits = node.text().replace("_", "");
        try {
            return new TracedValue(
                    node.is("float")
                            ? (Object) Double.valueOf(digits)
                            : (Object) Long.decode(digits.replaceFirst("^0[oO]", "0")),
                    node);
        } catch (NumberFormatException unusual) {
            return TracedValue.unknown("the number " + quote(node.text()), node);
        }
    }

    static TracedValue string(SyntaxNode node, Function<SyntaxNode, TracedValue> evaluate) {
        StringBuilder text = new StringBuilder();
        PyUnknown open = null;
        String prefix = node.first().text().toLowerCase(Locale.ROOT);
        for (SyntaxNode part : node.children()) {
            if (part.is("string_content")) {
                String raw =
                        prefix.contains("f") ? part.text().replace("{{", "{").replace("}}", "}") : part.text();
                text.append(
                        prefix.contains("r")
                                ? raw
                                : ESCAPE.matcher(raw)
                                        .replaceAll(found -> Matcher.quoteReplacement(unescaped(found.group(1)))));
            } else if (part.is("interpolation") || part.is("string")) {
                TracedValue value = evaluate.apply(part.is("string") ? part : part.get("expression"));
                String plain = part.is("interpolation") && part.children().size() > 1 ? null : str(value);
                open = plain == null && open == null ? value.whyUnsure() : open;
                text.append(plain);
            }
        }
        return open != null ? open.spread() : checked(text.toString(), node);
    }

    private static String unescaped(String escape) {
        return escape.endsWith("\n") ? "" : escape.equals("n") ? "\n" : escape.equals("t") ? "\t" : escape;
    }

    static TracedValue checked(String text, ValuePlace at) {
        return text.length() > LONGEST_STRING
                ? TracedValue.unknown("a very long string", at)
                : new TracedValue(text, at);
    }

    /** Null unless the value is a scalar. */
    static @Nullable String str(TracedValue value) {
        Object raw = value.raw();
        if (raw instanceof Double number) {
            return Double.isFinite(number) ? Quantity.format(number) + (number == Math.rint(number) ? ".0" : "") : null;
        }
        return value.isNone()
                ? "None"
                : raw instanceof Boolean
                        ? SyntaxNode.literal(raw)
                        : raw instanceof String || raw instanceof Long ? raw.toString() : null;
    }
}
