package dev.berth.views.editor;

import dev.berth.engine.finding.Severity;
import dev.berth.views.state.planning.Problem;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Splits one line of YAML, JSON or Python into styled spans. It needs no other lines, so only visible lines have to be
 * styled.
 */
final class SyntaxHighlighter {
    /** A run of characters that have the same style classes. */
    record Span(int length, List<String> classes) {}

    private static final Pattern YAML_TOKEN = Pattern.compile(
            "(?<comment>(?:^|(?<=\\s))#.*)|(?<key>(?:\"[^\"]*+\"|'[^']*+'|[\\w][\\w./:-]*?)(?=:(?:\\s|$)|(?<=\"):))|(?<string>\"[^\"]*+\"|'[^']*+')|(?<anchor>[&*][\\w-]++)"
                    + "|(?<number>(?:\\d[\\d.]*+(?:[mkKMGT]i?)?|true|false|null)(?![\\w./-]))|[\\w][\\w./-]*+|(?<punctuation>[\\[\\]{},:|-])");
    private static final Pattern PYTHON_TOKEN = Pattern.compile(
            "(?<comment>#.*)|(?<string>[rbfRBF]{0,2}(?:\"(?:[^\"\\\\]++|\\\\.)*+\"?|'(?:[^'\\\\]++|\\\\.)*+'?))"
                    + "|(?<key>(?:and|as|assert|async|await|break|class|continue|def|del|elif|else|except|finally|for|from|global|if|import|in|is|lambda|nonlocal|not|or|pass|raise|return|try|while|with|yield)\\b)"
                    + "|(?<anchor>@[\\w.]++)|(?<number>\\d[\\w.]*+|(?:True|False|None)\\b)|\\w++|(?<punctuation>[\\[\\]{}(),:=])");
    private static final List<String> KINDS = List.of("comment", "key", "string", "anchor", "number", "punctuation");

    private SyntaxHighlighter() {}

    /**
     * Returns the spans of a line. Each span becomes a scene node, so they are kept few: spaces and a key's colon join
     * the span before them, and all text past the last visible column is one span.
     */
    static List<Span> spans(String line, List<Problem> problems, boolean python, int columnsInSight) {
        String[] kinds = new String[line.length()];
        Arrays.fill(kinds, "plain");
        Matcher token = (python ? PYTHON_TOKEN : YAML_TOKEN).matcher(line);
        int styled = line.length();
        while (token.find()) {
            if (token.start() > columnsInSight) {
                styled = token.start();
                break;
            }
            for (String kind : KINDS) {
                if (token.start(kind) >= 0) {
                    Arrays.fill(kinds, token.start(), token.end(), kind);
                }
            }
        }
        List<Span> spans = new ArrayList<>();
        for (int at = 0; at < styled; at++) {
            char letter = line.charAt(at);
            if (at > 0 && (letter == ' ' || (letter == ':' && !python && kinds[at - 1].equals("key")))) {
                kinds[at] = kinds[at - 1];
            }
        }
        for (int start = 0, end = 0; start < styled; start = end) {
            Severity squiggle = squiggle(problems, start);
            while (end < styled && kinds[end].equals(kinds[start]) && squiggle(problems, end) == squiggle) {
                end++;
            }
            spans.add(new Span(
                    end - start,
                    squiggle == null ? List.of(kinds[start]) : List.of(kinds[start], "squiggle-" + squiggle.id())));
        }
        if (styled < line.length()) {
            spans.add(new Span(line.length() - styled, List.of("plain")));
        }
        return spans;
    }

    private static @Nullable Severity squiggle(List<Problem> problems, int column) {
        for (Problem problem : problems) {
            if (EditorProblemsByLine.covers(problem, column)) {
                return problem.severity();
            }
        }
        return null;
    }
}
