package dev.berth.engine.format.document;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.berth.engine.text.SourceText;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Reads JSON, which may hold tabs and escapes that YAML refuses, and is read many times faster. */
final class JsonDocumentParser {
    private static final JsonFactory FACTORY = new JsonFactory();

    private JsonDocumentParser() {}

    /** Empty if the text is not JSON. */
    static Optional<List<DocumentValue>> parse(SourceText source, DocumentBuilder tree) {
        try (JsonParser parser = FACTORY.createParser(source.text().toCharArray())) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                int start = (int) parser.currentTokenLocation().getCharOffset();
                switch (token) {
                    case START_OBJECT -> tree.begin(DocumentValue.Form.MAPPING, true, start);
                    case START_ARRAY -> tree.begin(DocumentValue.Form.LIST, true, start);
                    case END_OBJECT, END_ARRAY -> tree.finish(start + 1);
                    case FIELD_NAME, VALUE_STRING ->
                        tree.scalar(
                                parser.getText(), true, start, stringEnd(source.text(), start, parser.getTextLength()));
                    default -> tree.scalar(parser.getText(), false, start, start + parser.getTextLength());
                }
            }
        } catch (IOException notJson) {
            return Optional.empty();
        }
        return Optional.of(tree.documents());
    }

    private static int stringEnd(String text, int openingQuote, int length) {
        int unescaped = openingQuote + length + 1;
        if (text.charAt(unescaped) == '"' && text.charAt(unescaped - 1) != '\\') {
            return unescaped + 1;
        }
        int at = openingQuote + 1;
        while (text.charAt(at) != '"') {
            at += text.charAt(at) == '\\' ? 2 : 1;
        }
        return at + 1;
    }
}
