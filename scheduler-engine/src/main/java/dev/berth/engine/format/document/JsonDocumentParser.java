package dev.berth.engine.format.document;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.berth.engine.text.SourceText;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * Parses JSON with Jackson. This is many times faster than the YAML parser, and accepts tabs and escapes that YAML
 * refuses.
 */
final class JsonDocumentParser {
    private static final JsonFactory FACTORY = new JsonFactory();

    private JsonDocumentParser() {}

    /** Returns the parsed documents, or empty if the text is not valid JSON. */
    static Optional<List<DocumentValue>> parse(SourceText source, DocumentBuilder builder) {
        try (JsonParser parser = FACTORY.createParser(source.text().toCharArray())) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                int start = (int) parser.currentTokenLocation().getCharOffset();
                switch (token) {
                    case START_OBJECT -> builder.begin(DocumentValue.Form.MAPPING, true, start);
                    case START_ARRAY -> builder.begin(DocumentValue.Form.LIST, true, start);
                    case END_OBJECT, END_ARRAY -> builder.finish(start + 1);
                    case FIELD_NAME, VALUE_STRING ->
                        builder.scalar(
                                parser.getText(), true, start, stringEnd(source.text(), start, parser.getTextLength()));
                    default -> builder.scalar(parser.getText(), false, start, start + parser.getTextLength());
                }
            }
        } catch (IOException notJson) {
            return Optional.empty();
        }
        return Optional.of(builder.documents());
    }

    private static int stringEnd(String text, int openingQuote, int length) {
        int unescaped = openingQuote + length + 1;
        if (text.charAt(unescaped) == '"' && text.charAt(unescaped - 1) != '\\') {
            return unescaped + 1;
        }
        int index = openingQuote + 1;
        while (text.charAt(index) != '"') {
            index += text.charAt(index) == '\\' ? 2 : 1;
        }
        return index + 1;
    }
}
