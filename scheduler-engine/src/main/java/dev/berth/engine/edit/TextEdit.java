package dev.berth.engine.edit;

import dev.berth.engine.input.InputException;
import dev.berth.engine.text.SourceText;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** An edit that replaces one range of a file's text. */
public record TextEdit(String file, int start, int end, String replacement) {
    private static final int STRIDE = 1024;

    /** Returns the single edit that turns one text into another, excluding their common prefix and suffix. */
    public static TextEdit between(String file, String before, String after) {
        int shorter = Math.min(before.length(), after.length());
        int start = 0;
        int tail = 0;
        // Compare large blocks before single characters, which is several times faster on a large text.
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

    /**
     * Applies to a text the edits that name its file. Identical edits, which YAML aliases can produce, are applied
     * once.
     */
    public static SourceText apply(SourceText source, Collection<TextEdit> edits) {
        List<TextEdit> fileEdits = edits.stream()
                .filter(edit -> edit.file.equals(source.name()))
                .distinct()
                .sorted(Comparator.comparingInt(TextEdit::start))
                .toList();
        if (fileEdits.isEmpty()) {
            return source;
        }
        StringBuilder text = new StringBuilder();
        int copied = 0;
        for (TextEdit edit : fileEdits) {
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
