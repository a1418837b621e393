package dev.berth.engine.format.document;

import static java.util.stream.Collectors.joining;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.edit.TextEdit;
import dev.berth.engine.input.InputException;
import dev.berth.engine.text.SourceText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A mapping in a text that a form rewrites. What is new is written in block style, and so is what outgrows its line; all else
 * stays as it was typed. Only the mapping's own lines are parsed, unless anchors tie it to the rest of the text.
 */
public final class FormEditedMapping {
    private final String before;
    private final SourceText own;
    private final String after;
    private final Function<SourceText, DocumentValue> locate;

    private FormEditedMapping(String before, SourceText own, String after, Function<SourceText, DocumentValue> locate) {
        this.before = before;
        this.own = own;
        this.after = after;
        this.locate = locate;
    }

    /** The passage of an item of a list. */
    public static FormEditedMapping of(DocumentValue item) {
        SourceText source = item.source;
        String text = source.text();
        boolean inBrackets = item.parent == null || item.parent.delimited;
        int start = inBrackets ? item.entryStart : source.lineStart(item.entryStart);
        int end = inBrackets ? item.entryEnd : source.lineEnd(item.entryEnd);
        boolean alone = item.editable
                && !isTied(item)
                && (inBrackets || text.substring(start, item.entryStart).matches(" *- +"));
        return alone
                ? new FormEditedMapping(
                        text.substring(0, start),
                        new SourceText(source.name(), text.substring(start, end)),
                        text.substring(end),
                        part -> at(part, item.entryStart - start))
                : new FormEditedMapping("", source, "", whole -> at(whole, item.entryStart));
    }

    private static boolean isTied(DocumentValue value) {
        return value.isAlias()
                || !value.aliases.isEmpty()
                || (value.isMapping()
                        && value.source.text().substring(value.start, value.end).contains("<<"))
                || value.children.stream().anyMatch(FormEditedMapping::isTied);
    }

    /** The named mapping that starts at an offset. It is found by structure: halfway through a change, no reader may take it. */
    public static DocumentValue at(SourceText source, int offset) {
        return DocumentParser.parse(source).stream()
                .flatMap(document -> within(document, offset))
                .findFirst()
                .orElseThrow(() -> new InputException(
                        source.name(), "This workload cannot be edited here. Edit its text instead."));
    }

    private static Stream<DocumentValue> within(DocumentValue value, int offset) {
        if (!value.covers(value.source.name(), offset)) {
            return Stream.empty();
        }
        if (value.isScalar()) {
            return value.key().equals("serveConfigV2")
                    ? DocumentParser.parseEmbedded(value).stream().flatMap(config -> within(config, offset))
                    : Stream.empty();
        }
        return value.isMapping() && value.entryStart == offset && value.has("name")
                ? Stream.of(value)
                : value.children.stream().flatMap(child -> within(child, offset));
    }

    /** The whole text, with the mapping changed into {@code wanted}. Throws as {@link DocumentRewriter#into} does. */
    public String with(Map<String, Object> wanted) {
        Object was = DocumentRewriter.plain(locate.apply(own));
        SourceText text = DocumentRewriter.into(own, locate, wanted);
        while (true) {
            List<TextEdit> edits = new ArrayList<>();
            unfold(locate.apply(text), was, edits);
            SourceText unfolded = TextEdit.apply(text, edits);
            if (edits.isEmpty() || !holds(unfolded, wanted)) {
                return before + text.text() + after;
            }
            text = unfolded;
        }
    }

    /** Not all that brackets take is valid outside them, such as {@code "a":1}. */
    private boolean holds(SourceText text, Map<String, Object> wanted) {
        try {
            return DocumentRewriter.same(locate.apply(text), wanted);
        } catch (InputException broken) {
            return false;
        }
    }

    /** Opens the outermost brackets that are due. {@code was} is what the user had typed in this place. */
    private static void unfold(DocumentValue value, @Nullable Object was, List<TextEdit> edits) {
        if (value.children.isEmpty() || value.isAlias() || DocumentRewriter.same(value, was)) {
            return;
        }
        if (value.delimited) {
            if (isDue(value, was)) {
                edits.add(inBlockStyle(value));
            }
            return;
        }
        for (int at = 0; at < value.children.size(); at++) {
            DocumentValue child = value.children.get(at);
            // A further item takes the style of the list's last.
            Object counterpart = was instanceof Map<?, ?> map
                    ? map.get(child.key())
                    : was instanceof List<?> list && !list.isEmpty() ? list.get(Math.min(at, list.size() - 1)) : null;
            if (value.equals(child.parent)) {
                unfold(child, counterpart, edits);
            }
        }
    }

    private static boolean isDue(DocumentValue value, @Nullable Object was) {
        SourceText source = value.source;
        int line = source.lineStart(value.entryStart);
        if (value.parent == null || value.parent.delimited || source.lineEnd(line) < value.end) {
            return false;
        }
        boolean typed = was instanceof Map<?, ?> map ? !map.isEmpty() : was instanceof List<?> list && !list.isEmpty();
        boolean words = value.isList() && value.children.stream().allMatch(DocumentValue::isScalar);
        return value.end - line > YamlWriter.WIDTH || !(typed || words);
    }

    private static TextEdit inBlockStyle(DocumentValue value) {
        SourceText source = value.source;
        String text = source.text();
        int end = source.lineEnd(value.end);
        String comment = text.substring(value.end, end);
        int column = value.entryStart - source.lineStart(value.entryStart);
        List<String> lines = Lists.map(
                value.children,
                child -> (value.isList() ? "- " : "") + text.substring(child.entryStart, child.entryEnd));
        int bracket = text.indexOf(value.isList() ? '[' : '{', value.keyEnd);
        if (value.key == null) {
            String lead = source.newline() + " ".repeat(column);
            return new TextEdit(
                    source.name(),
                    bracket,
                    end,
                    lines.get(0)
                            + comment
                            + lines.stream().skip(1).map(line -> lead + line).collect(joining()));
        }
        String lead = source.newline() + " ".repeat(column + 2);
        return new TextEdit(
                source.name(),
                value.keyEnd,
                end,
                text.substring(value.keyEnd, bracket).stripTrailing() + comment + lead + String.join(lead, lines));
    }
}
