package dev.berth.engine.text;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A named text, with the line index that turns offsets into places. */
public final class SourceText {
    private final String name;
    private final String text;
    /** Made when first asked for: most modules of a program are read and never pointed into. */
    private volatile @Nullable Lines lines;

    public SourceText(String name, String text) {
        this.name = name;
        this.text = text;
    }

    private Lines lines() {
        Lines known = lines;
        if (known == null) {
            known = new Lines(text);
            lines = known;
        }
        return known;
    }

    private static final class Lines {
        final int[] starts;
        final String newline;

        Lines(String text) {
            IntStream.Builder found = IntStream.builder().add(0);
            char[] chars = text.toCharArray();
            boolean pairs = false;
            for (int at = 0; at < chars.length; at++) {
                if (chars[at] == '\r' && text.startsWith("\n", at + 1)) {
                    pairs = true;
                } else if (chars[at] == '\n' || chars[at] == '\r') {
                    found.add(at + 1);
                }
            }
            starts = found.build().toArray();
            newline = pairs ? "\r\n" : "\n";
        }
    }

    public String name() {
        return name;
    }

    public String text() {
        return text;
    }

    public Location locate(int start, int end) {
        int line = lineIndex(start);
        return new Location(name, line + 1, start - lines().starts[line] + 1, start, end);
    }

    /** The offset of a line, counted from 1; past the last, the end of the text. */
    public int startOfLine(int line) {
        return line <= lines().starts.length ? lines().starts[line - 1] : text.length();
    }

    public int lineStart(int offset) {
        return lines().starts[lineIndex(offset)];
    }

    /** The offset of the line break after {@code offset}, or the end of the text. */
    public int lineEnd(int offset) {
        int next = lineIndex(offset) + 1;
        int end = next == lines().starts.length
                ? text.length()
                : lines().starts[next] - (text.startsWith("\r\n", lines().starts[next] - 2) ? 2 : 1);
        return Math.max(offset, end);
    }

    public int nextLineStart(int offset) {
        int next = lineIndex(offset) + 1;
        return next < lines().starts.length ? lines().starts[next] : text.length();
    }
    /** The line break that this text uses. */
    public String newline() {
        return lines().newline;
    }

    private int lineIndex(int offset) {
        int found = Arrays.binarySearch(lines().starts, offset);
        return found >= 0 ? found : -found - 2;
    }
}
