package dev.berth.views.editor;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The style classes of one line of YAML, JSON or Python. A line is enough, so only what is on screen need be styled. */
final class Highlighter {
    /** A stretch of a line and its classes. */
    record Span(int length, List<String> classes) {}

    private static final Pattern TOKEN = Pattern.compile(
            "(?<comment>(?:^|(?<=\\s))#.*)|(?<key>(?:\"[^\"]*+\"|'[^']*+'|[\\w][\\w./:-]*?)(?=:(?:\\s|$)|(?<=\"):))|(?<string>\"[^\"]*+\"|'[^']*+')|(?<anchor>[&*][\\w-]++)"
                    + "|(?<number>(?:\\d[\\d.]*+(?:[mkKMGT]i?)?|true|false|null)(?![\\w./-]))|[\\w][\\w./-]*+|(?<punctuation>[\\[\\]{},:|-])");
    private static final Pattern PYTHON = Pattern.compile(
            "(?<comment>#.*)|(?<string>[rbfRBF]{0,2}(?:\"(?:[^\"\\\\]++|\\\\.)*+\"?|'(?:[^'\\\\]++|\\\\.)*+'?))"
                    + "|(?<key>(?:and|as|assert|async|await|break|class|continue|def|del|elif|else|except|finally|for|from|global|if|import|in|is|lambda|nonlocal|not|or|pass|raise|return|try|while|with|yield)\\b)"
                    + "|(?<anchor>@[\\w.]++)|(?<number>\\d[\\w.]*+|(?:True|False|None)\\b)|\\w++|(?<punctuation>[\\[\\]{}(),:=])");
    private static final List<String> KINDS = List.of("comment", "key", "string", "anchor", "number", "punctuation");

    private Highlighter() {}

    static List<Span> spans(String line, List<Marks.Mark> marks) {
        return spans(line, marks, false);
    }

    static List<Span> spans(String line, List<Marks.Mark> marks, boolean python) {
        String[] kinds = new String[line.length()];
        Arrays.fill(kinds, "plain");
        Matcher token = (python ? PYTHON : TOKEN).matcher(line);
        while (token.find()) {
            KINDS.stream()
                    .filter(kind -> token.start(kind) >= 0)
                    .findFirst()
                    .ifPresent(kind -> Arrays.fill(kinds, token.start(), token.end(), kind));
        }
        List<Span> spans = new ArrayList<>();
        for (int at = 0; at < line.length(); at++) {
            int column = at;
            List<String> classes = marks.stream()
                    .filter(mark -> mark.covers(column))
                    .findFirst()
                    .map(mark ->
                            List.of(kinds[column], "squiggle-" + mark.severity().id()))
                    .orElse(List.of(kinds[at]));
            boolean continues =
                    !spans.isEmpty() && spans.get(spans.size() - 1).classes.equals(classes);
            spans.add(new Span(continues ? spans.remove(spans.size() - 1).length + 1 : 1, classes));
        }
        return spans;
    }
}
