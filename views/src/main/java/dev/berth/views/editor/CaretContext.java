package dev.berth.views.editor;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The position of the caret in a document's structure. It is inferred without parsing, because text that is being typed
 * is seldom valid.
 *
 * @param path the keys that enclose the caret, the innermost first
 * @param key the key whose value the caret is in; null if a key is being typed
 * @param kind the {@code kind} of the enclosing list item; empty if it has none
 * @param start the offset at which the word under the caret starts
 */
record CaretContext(List<String> path, @Nullable String key, String kind, int start, String word) {
    private static final int LONGEST_ITEM = 20_000;
    private static final Pattern BLOCK_KEY = Pattern.compile("([ -]*)\"?([\\w./-]+)\"?:(\\s.*)?");
    private static final Pattern FLOW_TOKEN = Pattern.compile("\\([^)]*\\)?|\"?([\\w./-]+)\"?:(?:\\s|$)|[{}\\[\\],]");
    private static final Pattern KIND = Pattern.compile("\\bkind\"?: *\"?(\\w+)");

    static CaretContext at(String text, int caret) {
        return at(text, caret, false);
    }

    static CaretContext at(String text, int caret, boolean python) {
        int start = caret;
        while (start > 0
                && (Character.isLetterOrDigit(text.charAt(start - 1)) || "._/-".indexOf(text.charAt(start - 1)) >= 0)) {
            start--;
        }
        if (python) {
            return PythonCaretContextFinder.at(text, start, caret);
        }
        int lineStart = text.lastIndexOf('\n', start - 1) + 1;
        String line = text.substring(lineStart, start);
        Deque<String> open = new ArrayDeque<>();
        String key = null;
        Matcher token = FLOW_TOKEN.matcher(line);
        while (token.find()) {
            if (token.group(1) != null) {
                key = token.group(1);
            } else if (!token.group().startsWith("(")) {
                if ("{[".contains(token.group())) {
                    open.push(key == null ? "" : key);
                } else if (!token.group().equals(",")) {
                    open.poll();
                }
                key = null;
            }
        }
        List<String> path =
                open.stream().filter(name -> !name.isEmpty()).collect(Collectors.toCollection(ArrayList::new));
        int indent = line.length() - line.replaceFirst("^[ -]*", "").length();
        int itemStart = lineStart;
        boolean startsItem = line.stripLeading().startsWith("-");
        Matcher above = BLOCK_KEY.matcher(text);
        for (int end = lineStart - 1; end > 0 && indent > 0; ) {
            int begin = text.lastIndexOf('\n', end - 1) + 1;
            int lead = begin;
            while (lead < end && (text.charAt(lead) == ' ' || text.charAt(lead) == '-')) {
                lead++;
            }
            // Check the indentation first. Most lines above cannot enclose the caret, and running the pattern on
            // thousands of them would delay typing.
            boolean matters =
                    lead - begin < indent || (lead - begin == indent && itemStart == lineStart && !startsItem);
            if (matters && above.region(begin, end).matches()) {
                if (above.group(1).length() < indent) {
                    indent = above.group(1).length();
                    path.add(above.group(2));
                } else if (above.group(1).contains("-")) {
                    itemStart = begin;
                }
            }
            end = begin - 1;
        }
        Matcher kind = KIND.matcher(text).region(itemStart, Math.min(text.length(), caret + LONGEST_ITEM));
        boolean own = kind.find()
                && (kind.start() < caret || !text.substring(caret, kind.start()).contains("- name"));
        return new CaretContext(path, key, own ? kind.group(1) : "", start, text.substring(start, caret));
    }

    String parent() {
        return path.isEmpty() ? "" : path.get(0);
    }
}
