package dev.berth.engine.format.document;

import dev.berth.engine.input.InputException;
import dev.berth.engine.input.InputLimits;
import dev.berth.engine.text.Excerpt;
import dev.berth.engine.text.Location;
import dev.berth.engine.text.SourceText;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Turns text into values. */
public final class DocumentParser {
    static final SourceText NO_TEXT = new SourceText("", "");

    private DocumentParser() {}

    /** The text of a string that holds a file, placed in the outer file if it is a literal block. */
    public static Excerpt excerpt(DocumentValue string) {
        SourceText file = string.source;
        if (!string.literalBlock || !string.editable) {
            return new Excerpt(string.text(), file, offset -> string.entryStart, false);
        }
        SourceText inner = new SourceText("", string.text());
        int firstLine = file.locate(string.start, string.start).line();
        return new Excerpt(
                inner.text(),
                file,
                offset -> {
                    Location at = inner.locate(offset, offset);
                    // The indentation is whatever the outer line has more.
                    return Math.max(
                            0,
                            file.lineEnd(file.startOfLine(firstLine + at.line())) - (inner.lineEnd(offset) - offset));
                },
                true);
    }

    /** The documents of a YAML or JSON text, without the empty ones. */
    public static List<DocumentValue> parse(SourceText source) {
        if (source.text().length() > InputLimits.FILE_CHARACTERS) {
            throw new InputException(
                    source.name(), "This file is larger than " + (InputLimits.FILE_CHARACTERS >> 20) + " MiB.");
        }
        if (mayHoldTooManyValues(source.text())) {
            // Refuses the file before its values have filled the heap.
            parse(source, DocumentBuilder::counting);
        }
        return withoutEmpty(parse(source, DocumentBuilder::keeping));
    }

    /** Stands for the document of a text that has none. */
    public static DocumentValue blank(SourceText source) {
        return new DocumentValue(source, DocumentValue.Form.SCALAR, 0, 0);
    }

    private static boolean mayHoldTooManyValues(String text) {
        return text.length() > 2 * InputLimits.VALUES
                && text.chars().filter(c -> ",[{\n".indexOf(c) >= 0).count() > InputLimits.VALUES;
    }

    private static List<DocumentValue> parse(SourceText source, Function<SourceText, DocumentBuilder> tree) {
        Optional<List<DocumentValue>> json = source.text().stripLeading().startsWith("{")
                ? JsonDocumentParser.parse(source, tree.apply(source))
                : Optional.empty();
        return json.orElseGet(
                () -> new YamlDocumentParser(source, 0, source.text().length(), tree.apply(source)).parse());
    }

    /** The documents inside a string, such as a RayService's {@code serveConfigV2}, with places in the outer file. */
    public static List<DocumentValue> parseEmbedded(DocumentValue string) {
        String inner = string.text();
        if (string.literalBlock && string.editable) {
            // An indented document is still a document, so a literal block is read where it stands.
            int body = Math.min(string.source.nextLineStart(string.start), string.end);
            return withoutEmpty(
                    new YamlDocumentParser(string.source, body, string.end, DocumentBuilder.keeping(string.source))
                            .parse());
        }
        try {
            return parse(new SourceText(string.source.name(), inner)).stream()
                    .map(each -> relocate(each, string))
                    .toList();
        } catch (InputException broken) {
            throw string.refuse("Inside `" + string.key() + "`, on its line "
                    + broken.location().line() + ": " + broken.getMessage());
        }
    }

    private static DocumentValue relocate(DocumentValue value, DocumentValue string) {
        DocumentValue moved = new DocumentValue(string.source, value.form, string.entryStart, string.entryEnd);
        moved.text = value.text;
        moved.key = value.key;
        moved.delimited = value.delimited;
        moved.editable = false;
        moved.children =
                value.children.stream().map(child -> relocate(child, string)).toList();
        moved.children.forEach(child -> child.parent = moved);
        return moved;
    }

    private static List<DocumentValue> withoutEmpty(List<DocumentValue> documents) {
        return documents.stream().filter(each -> !each.isNull()).toList();
    }
}
