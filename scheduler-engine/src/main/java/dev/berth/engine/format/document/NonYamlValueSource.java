package dev.berth.engine.format.document;

import dev.berth.engine.edit.TextEdit;
import dev.berth.engine.origin.SourceChange;
import dev.berth.engine.text.Location;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The place of a value that another language gave, and how to change it there. Such values go through the same readers. */
public interface NonYamlValueSource {
    Location location();

    boolean covers(String file, int offset);

    List<TextEdit> edits(DocumentValue at, SourceChange change);

    /** A scalar; one that is not {@code quoted} may be a null. */
    default DocumentValue scalar(@Nullable String key, String text, boolean quoted) {
        DocumentValue value = made(key, DocumentValue.Form.SCALAR, List.of());
        value.text = text;
        value.delimited = quoted;
        return value;
    }

    default DocumentValue mapping(@Nullable String key, List<DocumentValue> entries) {
        return made(key, DocumentValue.Form.MAPPING, entries);
    }

    default DocumentValue list(@Nullable String key, List<DocumentValue> items) {
        return made(key, DocumentValue.Form.LIST, items);
    }

    private DocumentValue made(@Nullable String key, DocumentValue.Form form, List<DocumentValue> children) {
        DocumentValue value = new DocumentValue(DocumentParser.NO_TEXT, form, 0, 0);
        value.foreign = this;
        value.key = key;
        value.children = children;
        // A child from a YAML file stays where it is there.
        children.stream().filter(child -> child.foreign != null).forEach(child -> child.parent = value);
        return value;
    }
}
