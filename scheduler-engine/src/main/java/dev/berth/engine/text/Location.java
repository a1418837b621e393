package dev.berth.engine.text;

/** A range in a file. Line and column count from 1; the offsets are UTF-16 indexes into its text. */
public record Location(String file, int line, int column, int start, int end) {
    public static Location startOf(String file) {
        return new Location(file, 1, 1, 0, 0);
    }

    @Override
    public String toString() {
        return file + ":" + line + ":" + column;
    }
}
