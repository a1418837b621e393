package dev.berth.engine.text;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A file's name and text, with an index of its lines for converting offsets to line and column numbers. */
public final class SourceText {
    private final String name;
    private final String text;
    /**
     * The line index, built on first use, because most modules of a Python program are read but never get a finding.
     */
    private volatile @Nullable Lines lines;

    public SourceText(String name, String text) {
        this.name = name;
        this.text = text;
    }

    private Lines lines() {
        Lines cached = lines;
        if (cached == null) {
            cached = new Lines(text);
            lines = cached;
        }
        return cached;
    }

    private static final class Lines {
        final int[] starts;
        final String newline;

        Lines(String text) {
            IntStream.Builder found = IntStream.builder().add(0);
            boolean hasCrLf = false;
            for (int index = 0; index < text.length(); index++) {
                char character = text.charAt(index);
                if (character == '\r' && text.startsWith("\n", index + 1)) {
                    hasCrLf = true;
                } else if (character == '\n' || character == '\r') {
                    found.add(index + 1);
                }
            }
            starts = found.build().toArray();
            newline = hasCrLf ? "\r\n" : "\n";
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

    /**
     * Returns the offset at which a line (counted from 1) starts, or the length of the text if there is no such line.
     */
    public int startOfLine(int line) {
        return line <= lines().starts.length ? lines().starts[line - 1] : text.length();
    }

    public int lineStart(int offset) {
        return lines().starts[lineIndex(offset)];
    }

    /**
     * Returns the offset of the first line break at or after {@code offset}, or the length of the text if there is
     * none.
     */
    public int lineEnd(int offset) {
        int next = lineIndex(offset) + 1;
        if (next == lines().starts.length) {
            return Math.max(offset, text.length());
        }
        int nextStart = lines().starts[next];
        int end = nextStart - (text.startsWith("\r\n", nextStart - 2) ? 2 : 1);
        return Math.max(offset, end);
    }

    public int nextLineStart(int offset) {
        int next = lineIndex(offset) + 1;
        return next < lines().starts.length ? lines().starts[next] : text.length();
    }
    /** Returns CRLF if the text contains one, and LF otherwise. */
    public String newline() {
        return lines().newline;
    }

    private int lineIndex(int offset) {
        int found = Arrays.binarySearch(lines().starts, offset);
        return found >= 0 ? found : -found - 2;
    }
}
