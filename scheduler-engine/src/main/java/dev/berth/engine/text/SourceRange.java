package dev.berth.engine.text;

/** A range of a text, which keeps the text itself, unlike a {@link Location}. */
public record SourceRange(SourceText source, int start, int end) {
    /** The range of a value that is written in no file, such as one from the command line. */
    public static final SourceRange NOWHERE = new SourceRange(new SourceText("", ""), 0, 0);

    public String text() {
        return source.text().substring(start, end);
    }

    public Location location() {
        return source.locate(start, end);
    }
}
