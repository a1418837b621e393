package dev.berth.engine.text;

import java.util.function.IntUnaryOperator;

/**
 * A text that is a file, or stands inside one.
 *
 * @param inFile turns an offset of the text into one of the file
 * @param editable false if those offsets are not exact
 */
public record Excerpt(String text, SourceText file, IntUnaryOperator inFile, boolean editable) {
    public static Excerpt of(SourceText file) {
        return new Excerpt(file.text(), file, IntUnaryOperator.identity(), true);
    }

    public Excerpt part(int start, int end) {
        return new Excerpt(text.substring(start, end), file, offset -> inFile.applyAsInt(start + offset), editable);
    }
}
