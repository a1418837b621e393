package dev.berth.views.editor;

import java.util.ArrayDeque;
import java.util.Deque;

/** Detects lines that are too long for the editor to lay out quickly, and breaks minified JSON into lines. */
final class MinifiedJsonFormatter {
    private static final int MAX_LINE_LENGTH = 20_000;
    private static final int DEEPEST_BREAK = 3;

    private MinifiedJsonFormatter() {}

    static boolean hasOverlongLine(String text) {
        for (int start = 0; start < text.length(); ) {
            int end = text.indexOf('\n', start);
            if ((end < 0 ? text.length() : end) - start > MAX_LINE_LENGTH) {
                return true;
            }
            start = end < 0 ? text.length() : end + 1;
        }
        return false;
    }

    /**
     * Returns the JSON with a line for each node, node type and workload. Only white space changes. Text that is not a
     * JSON object is returned as it is.
     */
    static String breakIntoLines(String text) {
        if (!text.stripLeading().startsWith("{")) {
            return text;
        }
        StringBuilder out = new StringBuilder();
        Deque<Character> open = new ArrayDeque<>();
        boolean quoted = false;
        for (int at = 0; at < text.length(); at++) {
            char c = text.charAt(at);
            out.append(c);
            if (quoted && c == '\\' && at + 1 < text.length()) {
                out.append(text.charAt(++at));
            } else if (c == '"') {
                quoted = !quoted;
            } else if (!quoted && (c == '}' || c == ']')) {
                open.poll();
            } else if (!quoted && (c == '{' || c == '[' || c == ',')) {
                if (c != ',') {
                    open.push(c);
                }
                if (open.size() <= DEEPEST_BREAK && open.stream().skip(1).noneMatch(bracket -> bracket == '[')) {
                    out.append('\n')
                            .append(
                                    "  ".repeat(open.size()),
                                    0,
                                    2 * open.size() - (text.startsWith(" ", at + 1) && !open.isEmpty() ? 1 : 0));
                }
            }
        }
        return out.toString();
    }
}
