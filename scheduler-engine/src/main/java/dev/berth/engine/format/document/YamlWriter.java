package dev.berth.engine.format.document;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.berth.engine.input.Quantity;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes maps, lists and scalars as YAML in the style of Berth's examples: short collections stay on one line. */
public final class YamlWriter {
    static final int WIDTH = 100;
    private static final Pattern PLAIN = Pattern.compile("(?:[A-Za-z_][\\w./-]*|\\d+(?:x\\d+)+)(?<!^0x\\d{1,9})");
    private static final Set<String> KEYWORDS =
            Set.of("true", "false", "yes", "no", "on", "off", "null", "none", "y", "n");

    private YamlWriter() {}

    public static String document(Map<String, ?> mapping) {
        return String.join("\n", lines(mapping)) + "\n";
    }

    /** Writes a value on one line: as strict JSON if {@code json}, and otherwise in YAML's flow style. */
    public static String inline(@Nullable Object value, boolean json) {
        StringBuilder out = new StringBuilder();
        append(out, value, json);
        return out.toString();
    }

    private static void append(StringBuilder out, @Nullable Object value, boolean json) {
        String separator = "";
        if (value instanceof Map<?, ?> map) {
            out.append('{');
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                append(out.append(separator), entry.getKey(), json);
                append(out.append(": "), entry.getValue(), json);
                separator = ", ";
            }
            out.append('}');
        } else if (value instanceof Collection<?> list) {
            out.append('[');
            for (Object item : list) {
                append(out.append(separator), item, json);
                separator = ", ";
            }
            out.append(']');
        } else if (value instanceof String text) {
            if (!json && PLAIN.matcher(text).matches() && !KEYWORDS.contains(text.toLowerCase(Locale.ROOT))) {
                out.append(text);
            } else if (needsNoEscape(text)) {
                out.append('"').append(text).append('"');
            } else {
                out.append(quoted(text));
            }
        } else {
            out.append(value instanceof Double amount ? Quantity.format(amount) : value);
        }
    }

    private static boolean needsNoEscape(String text) {
        for (int index = 0; index < text.length(); index++) {
            char c = text.charAt(index);
            if (c < ' ' || c > '~' || c == '"' || c == '\\') {
                return false;
            }
        }
        return true;
    }

    /** Returns a double-quoted string literal that JSON, YAML and Python all read as {@code text}. */
    public static String quoted(String text) {
        StringBuilder out = new StringBuilder("\"");
        for (char c : JsonStringEncoder.getInstance().quoteAsString(text)) {
            boolean unprintable = Character.isISOControl(c) || c == '\u2028' || c == '\u2029' || c >= '\uFFFE';
            if (unprintable) {
                out.append(String.format("\\u%04x", (int) c));
            } else {
                out.append(c);
            }
        }
        return out.append('"').toString();
    }

    /** Writes a mapping or a list in block style, as lines without leading indentation. */
    public static List<String> lines(Object collection) {
        List<String> lines = new ArrayList<>();
        if (collection instanceof Map<?, ?> map) {
            map.forEach((key, value) -> {
                String label = inline(key, false) + ":";
                if (fitsOneLine(value)) {
                    lines.add(label + " " + inline(value, false));
                    return;
                }
                lines.add(label);
                lines(value).forEach(line -> lines.add("  " + line));
            });
        } else {
            for (Object item : (Collection<?>) collection) {
                boolean named = item instanceof Map<?, ?> map && map.containsKey("name");
                List<String> inner = !named && fitsOneLine(item) ? List.of(inline(item, false)) : lines(item);
                for (int index = 0; index < inner.size(); index++) {
                    lines.add((index == 0 ? "- " : "  ") + inner.get(index));
                }
            }
        }
        return lines;
    }

    private static boolean fitsOneLine(@Nullable Object value) {
        Collection<?> parts = childrenOf(value);
        boolean flat = parts.stream().noneMatch(part -> part instanceof Map || part instanceof Collection);
        if (value instanceof Map) {
            return flat && inline(value, false).length() <= WIDTH;
        }
        boolean named = parts.stream().anyMatch(part -> part instanceof Map<?, ?> map && map.containsKey("name"));
        return flat || (!named && parts.size() < WIDTH && inline(value, false).length() <= WIDTH);
    }

    private static Collection<?> childrenOf(@Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            return map.values();
        }
        return value instanceof Collection<?> list ? list : List.of();
    }
}
