package dev.berth.engine.python.interpreter;

import static java.util.Objects.requireNonNull;

import dev.berth.engine.input.InputException;
import dev.berth.engine.input.InputLimits;
import dev.berth.engine.text.Excerpt;
import dev.berth.engine.text.SourceText;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.treesitter.TSNode;
import org.treesitter.TSParser;
import org.treesitter.TreeSitterPython;

/** A Python text, parsed. */
public final class ParsedScript {
    private static final int MOST_KEPT = 512;
    /** The last tree of each file, so that an edit to one file parses that file alone. */
    private static final Map<String, ParsedScript> PARSED = new ConcurrentHashMap<>();

    final Excerpt excerpt;
    final SyntaxNode root;
    final boolean isValid;

    private ParsedScript(Excerpt excerpt) {
        this.excerpt = excerpt;
        // With one byte a character, tree-sitter's offsets are the text's.
        char[] ascii = excerpt.text().toCharArray();
        for (int at = 0; at < ascii.length; at++) {
            ascii[at] = ascii[at] == 0 || ascii[at] == '\uFEFF' ? ' ' : ascii[at] > 127 ? '_' : ascii[at];
        }
        TSParser parser = new TSParser();
        parser.setLanguage(new TreeSitterPython());
        TSNode top = parser.parseString(null, new String(ascii)).getRootNode();
        isValid = !top.hasError();
        root = new SyntaxNode(this, top, null, null);
    }

    public static ParsedScript of(Excerpt excerpt) {
        if (excerpt.text().length() > InputLimits.PYTHON_CHARACTERS) {
            throw new InputException(
                    excerpt.file().name(),
                    "This program is larger than " + (InputLimits.PYTHON_CHARACTERS >> 20) + " MiB.");
        }
        if (!excerpt.text().equals(excerpt.file().text())) {
            return new ParsedScript(excerpt);
        }
        if (PARSED.size() > MOST_KEPT) {
            PARSED.clear();
        }
        return requireNonNull(PARSED.compute(
                excerpt.file().name(),
                (name, old) ->
                        old != null && old.excerpt.text().equals(excerpt.text()) ? old : new ParsedScript(excerpt)));
    }

    /** Parses a file that may be asked for. What is kept already stays, since a reading may be using it. */
    public static void prepare(SourceText file) {
        if (file.text().length() <= InputLimits.PYTHON_CHARACTERS) {
            PARSED.computeIfAbsent(file.name(), name -> new ParsedScript(Excerpt.of(file)));
        }
    }

    public Excerpt excerpt() {
        return excerpt;
    }

    public SyntaxNode root() {
        return root;
    }

    public SourceText file() {
        return excerpt.file();
    }
}
