package dev.berth.engine.edit;

import dev.berth.engine.input.InputException;
import dev.berth.engine.text.SourceText;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** Replaces a range of a file's text. */
public record TextEdit(String file, int start, int end, String replacement) {
    private static final int STRIDE = 1024;

    /** The one edit that turns a text into another, without what the two share at either end. */
    public static TextEdit between(String file, String before, String after) {
        int shorter = Math.min(before.length(), after.length());
        int start = 0;
        int tail = 0;
        // In strides first, which is several times faster on a large text.
        for (int step : new int[] {STRIDE, 1}) {
            while (start + step <= shorter && before.regionMatches(start, after, start, step)) {
                start += step;
            }
        }
        for (int step : new int[] {STRIDE, 1}) {
            while (tail + step <= shorter - start
                    && before.regionMatches(before.length() - tail - step, after, after.length() - tail - step, step)) {
                tail += step;
            }
        }
        return new TextEdit(file, start, before.length() - tail, after.substring(start, after.length() - tail));
    }

    /** The text with those of the edits that belong to it. Equal edits, as aliases give, count once. */
    public static SourceText apply(SourceText source, Collection<TextEdit> edits) {
        List<TextEdit> own = edits.stream()
                .filter(edit -> edit.file.equals(source.name()))
                .distinct()
                .sorted(Comparator.comparingInt(TextEdit::start))
                .toList();
        if (own.isEmpty()) {
            return source;
        }
        StringBuilder text = new StringBuilder();
        int copied = 0;
        for (TextEdit edit : own) {
            if (edit.start < copied) {
                throw new InputException(source.locate(edit.start, edit.end), "Two edits overlap here.");
            }
            text.append(source.text(), copied, edit.start).append(edit.replacement);
            copied = edit.end;
        }
        return new SourceText(
                source.name(),
                text.append(source.text(), copied, source.text().length()).toString());
    }
}
