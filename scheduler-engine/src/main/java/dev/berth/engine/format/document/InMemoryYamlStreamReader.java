package dev.berth.engine.format.document;

import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.scanner.Constant;

/**
 * Feeds SnakeYAML's scanner from a text that is wholly in memory. SnakeYAML's own reader copies its buffer as a scalar
 * grows, which takes quadratic time.
 */
final class InMemoryYamlStreamReader extends StreamReader {
    private static final int[] NO_SNIPPET = {};
    private final String text;
    private int index;
    private int documentStart;
    private int line;
    private int column;

    InMemoryYamlStreamReader(String text) {
        super("");
        this.text = text;
    }

    /** Returns the current position. Its index counts UTF-16 units, as Berth's locations do. */
    @Override
    public Mark getMark() {
        return new Mark("", index, line, column, NO_SNIPPET, 0);
    }

    @Override
    public void forward(int length) {
        for (int end = Math.min(text.length(), index + length); index < end; ) {
            char passed = text.charAt(index++);
            if (Constant.LINEBR.has(passed) || (passed == '\r' && peek() != '\n')) {
                line++;
                column = 0;
            } else if (passed != '\uFEFF') {
                column++;
            }
        }
    }

    @Override
    public int peek() {
        return peek(0);
    }

    @Override
    public int peek(int ahead) {
        return index + ahead < text.length() ? text.charAt(index + ahead) : '\0';
    }

    @Override
    public String prefix(int length) {
        return text.substring(index, Math.min(text.length(), index + length));
    }

    @Override
    public String prefixForward(int length) {
        String prefix = prefix(length);
        index += length;
        column += length;
        return prefix;
    }

    @Override
    public int getColumn() {
        return column;
    }

    @Override
    public int getDocumentIndex() {
        return index - documentStart;
    }

    @Override
    public void resetDocumentIndex() {
        documentStart = index;
    }

    @Override
    public int getIndex() {
        return index;
    }

    @Override
    public int getLine() {
        return line;
    }
}
