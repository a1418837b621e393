package dev.berth.engine.source;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** Replaces a range of a file's text. */
public record TextEdit(String file, int start, int end, String replacement) {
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
