package dev.berth.views.editor;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the {@link CaretContext} in a Python program. Only the strings of a label selector and of an accelerator type
 * have completions.
 */
final class PythonCaretContextFinder {
    private static final int LOOK_BACK = 2_000;
    private static final Pattern TOKEN =
            Pattern.compile("#[^\\n]*+|([\"'])([^\"'\\n]*+)(\\1?)(\\s*+:)?|(\\w++)\\s*+=|[(\\[{}\\]),]");

    private PythonCaretContextFinder() {}

    static CaretContext at(String text, int start, int caret) {
        Deque<String> open = new ArrayDeque<>();
        String key = "";
        boolean inString = false;
        for (Matcher token = TOKEN.matcher(text).region(text.lastIndexOf('\n', start - LOOK_BACK) + 1, start);
                token.find(); ) {
            inString = token.group(1) != null && token.group(3).isEmpty() && token.end() == start;
            if (token.group(4) != null || token.group(5) != null) {
                key = requireNonNullElse(token.group(5), token.group(2));
            } else if ("([{".contains(token.group())) {
                open.push(key.isEmpty() && !token.group().equals("(") ? requireNonNullElse(open.peek(), "") : key);
                key = "";
            } else if (")]},".contains(token.group())) {
                if (!token.group().equals(",")) {
                    open.poll();
                }
                key = "";
            }
        }
        boolean inSelector = inString
                && requireNonNullElse(open.peek(), "").toLowerCase(Locale.ROOT).contains("selector");
        String word = text.substring(start, caret);
        if (inSelector) {
            return new CaretContext(List.of("label_selector"), key.isEmpty() ? null : key, "", start, word);
        }
        boolean inAcceleratorType = inString && key.equals("accelerator_type");
        return new CaretContext(List.of("python"), inAcceleratorType ? key : "", "", start, word);
    }
}
