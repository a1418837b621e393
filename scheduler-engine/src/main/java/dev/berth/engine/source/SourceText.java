package dev.berth.engine.source;

import java.util.Arrays;
import java.util.stream.IntStream;

/** A named text, with the line index that turns offsets into places. */
public final class SourceText {
    private final String name;
    private final String text;
    private final int[] lineStarts;
    private final String newline;

    public SourceText(String name, String text) {
        this.name = name;
        this.text = text;
        IntStream.Builder starts = IntStream.builder().add(0);
        char[] chars = text.toCharArray();
        boolean pairs = false;
        for (int at = 0; at < chars.length; at++) {
            if (chars[at] == '\r' && text.startsWith("\n", at + 1)) {
                pairs = true;
            } else if (chars[at] == '\n' || chars[at] == '\r') {
                starts.add(at + 1);
            }
        }
        lineStarts = starts.build().toArray();
        newline = pairs ? "\r\n" : "\n";
    }

    public String name() {
        return name;
    }

    public String text() {
        return text;
    }

    public Location locate(int start, int end) {
        int line = lineIndex(start);
        return new Location(name, line + 1, start - lineStarts[line] + 1, start, end);
    }

    /** The offset of a line, counted from 1; past the last, the end of the text. */
    public int startOfLine(int line) {
        return line <= lineStarts.length ? lineStarts[line - 1] : text.length();
    }

    public int lineStart(int offset) {
        return lineStarts[lineIndex(offset)];
    }

    /** The offset of the line break after {@code offset}, or the end of the text. */
    public int lineEnd(int offset) {
        int next = lineIndex(offset) + 1;
        int end = next == lineStarts.length
                ? text.length()
                : lineStarts[next] - (text.startsWith("\r\n", lineStarts[next] - 2) ? 2 : 1);
        return Math.max(offset, end);
    }

    public int nextLineStart(int offset) {
        int next = lineIndex(offset) + 1;
        return next < lineStarts.length ? lineStarts[next] : text.length();
    }
    /** The line break that this text uses. */
    public String newline() {
        return newline;
    }

    private int lineIndex(int offset) {
        int found = Arrays.binarySearch(lineStarts, offset);
        return found >= 0 ? found : -found - 2;
    }
}
