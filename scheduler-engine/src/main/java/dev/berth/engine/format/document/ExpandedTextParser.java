package dev.berth.engine.format.document;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.text.SourceRange;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Parses the text that a template gave, and moves each value to the place in the template where it was written. */
final class ExpandedTextParser {
    private final FlattenedText flat;
    private final Map<DocumentValue, DocumentValue> moved = new IdentityHashMap<>();

    private ExpandedTextParser(FlattenedText flat) {
        this.flat = flat;
    }

    static List<DocumentValue> parse(ExpandedText text) {
        FlattenedText flat = new FlattenedText(text, Map.of());
        return Lists.map(DocumentParser.parse(flat.text), new ExpandedTextParser(flat)::move);
    }

    private DocumentValue move(DocumentValue parsed) {
        SourceRange entry = flat.inTemplate(parsed.entryStart, parsed.entryEnd);
        DocumentValue value = new DocumentValue(entry.source(), parsed.form, entry.start(), entry.end());
        value.key = parsed.key;
        value.delimited = parsed.delimited;
        value.editable = false;
        value.content = flat.withGaps(parsed.text, entry);
        value.text = value.content.asWritten();
        value.unfilled = value.content.firstUnfilled().orElse(null);
        value.children = Lists.map(parsed.children, this::move);
        value.children.forEach(child -> child.parent = value);
        return value;
    }
}
