package dev.berth.engine.format.tree;

import static java.util.stream.Collectors.joining;

import dev.berth.engine.source.InputException;
import dev.berth.engine.source.Lists;
import dev.berth.engine.source.SourceText;
import dev.berth.engine.source.TextEdit;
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
public final class Passage {
    private final String before;
    private final SourceText own;
    private final String after;
    private final Function<SourceText, Value> locate;

    private Passage(String before, SourceText own, String after, Function<SourceText, Value> locate) {
        this.before = before;
        this.own = own;
        this.after = after;
        this.locate = locate;
    }

    /** The passage of an item of a list. */
    public static Passage of(Value item) {
        SourceText source = item.source;
        String text = source.text();
        boolean inBrackets = item.parent == null || item.parent.delimited;
        int start = inBrackets ? item.entryStart : source.lineStart(item.entryStart);
        int end = inBrackets ? item.entryEnd : source.lineEnd(item.entryEnd);
        boolean alone = item.editable
                && !isTied(item)
                && (inBrackets || text.substring(start, item.entryStart).matches(" *- +"));
        return alone
                ? new Passage(
                        text.substring(0, start),
                        new SourceText(source.name(), text.substring(start, end)),
                        text.substring(end),
                        part -> at(part, item.entryStart - start))
                : new Passage("", source, "", whole -> at(whole, item.entryStart));
    }

    private static boolean isTied(Value value) {
        return value.isAlias()
                || !value.aliases.isEmpty()
                || (value.isMapping()
                        && value.source.text().substring(value.start, value.end).contains("<<"))
                || value.children.stream().anyMatch(Passage::isTied);
    }

    /** The named mapping that starts at an offset. It is found by structure: halfway through a change, no reader may take it. */
    public static Value at(SourceText source, int offset) {
        return Documents.parse(source).stream()
                .flatMap(document -> within(document, offset))
                .findFirst()
                .orElseThrow(() -> new InputException(
                        source.name(), "This workload cannot be edited here. Edit its text instead."));
    }

    private static Stream<Value> within(Value value, int offset) {
        if (!value.covers(value.source.name(), offset)) {
            return Stream.empty();
        }
        if (value.isScalar()) {
            return value.key().equals("serveConfigV2")
                    ? Documents.parseEmbedded(value).stream().flatMap(config -> within(config, offset))
                    : Stream.empty();
        }
        return value.isMapping() && value.entryStart == offset && value.has("name")
                ? Stream.of(value)
                : value.children.stream().flatMap(child -> within(child, offset));
    }

    /** The whole text, with the mapping changed into {@code wanted}. Throws as {@link Morph#into} does. */
    public String with(Map<String, Object> wanted) {
        Object was = Morph.plain(locate.apply(own));
        SourceText text = Morph.into(own, locate, wanted);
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
            return Morph.same(locate.apply(text), wanted);
        } catch (InputException broken) {
            return false;
        }
    }

    /** Opens the outermost brackets that are due. {@code was} is what the user had typed in this place. */
    private static void unfold(Value value, @Nullable Object was, List<TextEdit> edits) {
        if (value.children.isEmpty() || value.isAlias() || Morph.same(value, was)) {
            return;
        }
        if (value.delimited) {
            if (isDue(value, was)) {
                edits.add(inBlockStyle(value));
            }
            return;
        }
        for (int at = 0; at < value.children.size(); at++) {
            Value child = value.children.get(at);
            // A further item takes the style of the list's last.
            Object counterpart = was instanceof Map<?, ?> map
                    ? map.get(child.key())
                    : was instanceof List<?> list && !list.isEmpty() ? list.get(Math.min(at, list.size() - 1)) : null;
            if (value.equals(child.parent)) {
                unfold(child, counterpart, edits);
            }
        }
    }

    private static boolean isDue(Value value, @Nullable Object was) {
        SourceText source = value.source;
        int line = source.lineStart(value.entryStart);
        if (value.parent == null || value.parent.delimited || source.lineEnd(line) < value.end) {
            return false;
        }
        boolean typed = was instanceof Map<?, ?> map ? !map.isEmpty() : was instanceof List<?> list && !list.isEmpty();
        boolean words = value.isList() && value.children.stream().allMatch(Value::isScalar);
        return value.end - line > YamlText.WIDTH || !(typed || words);
    }

    private static TextEdit inBlockStyle(Value value) {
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
