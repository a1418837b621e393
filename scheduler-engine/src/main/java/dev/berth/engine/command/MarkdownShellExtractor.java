package dev.berth.engine.command;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the commands of a document: its fenced blocks, and the lines and code spans outside them that submit work or install a chart. */
final class MarkdownShellExtractor {
    private static final int MOST_CONTINUED_LINES = 100;
    private static final Pattern FENCE = Pattern.compile("\\s*+(?:`{3,}+|~{3,}+)\\s*+(\\w*+).*");
    private static final Pattern ONE_LINE_FENCE = Pattern.compile("\\s*+```([^`]++)```\\s*+");
    private static final Pattern SHELL_LANGUAGE =
            Pattern.compile("(?i)|(ba|z)?sh|shell\\w*|console|text|commandline|cmd|terminal");
    private static final Pattern PROMPT = Pattern.compile("^\\s*(\\(\\S+\\) )?[$%>❯] ");

    /** Matches a placeholder for the reader to fill in, such as {@code <your-bucket>}, which a shell would misread as a redirection. */
    private static final Pattern BLANK = Pattern.compile("<[A-Za-z][^<>\\n|]{0,60}(?<! )>");

    private static final String DEPLOYS =
            "(?:ray (?:job submit|submit|exec)|serve (?:run|deploy)|helm (?:install|upgrade)) ";
    private static final Pattern IN_PROSE = Pattern.compile(
            "^\\s*+(?:[-*]\\s+|\\d+[.)]\\s+)?(?:\\$ )?(" + DEPLOYS + "[^`]*+)$|`(" + DEPLOYS + "[^`]++)`");

    private MarkdownShellExtractor() {}

    static List<EmbeddedShellSnippet> of(String path, String text) {
        List<EmbeddedShellSnippet> blocks = new ArrayList<>();
        List<String> lines = text.lines().toList();
        for (int index = 0; index < lines.size(); index++) {
            Matcher oneLine = ONE_LINE_FENCE.matcher(lines.get(index));
            if (oneLine.matches()) {
                blocks.add(new EmbeddedShellSnippet(
                        "",
                        commands(List.of(oneLine.group(1))),
                        index + 1,
                        RelativePathStrings.folderOf(path),
                        Map.of()));
                continue;
            }
            Matcher fence = FENCE.matcher(lines.get(index));
            if (!fence.matches()) {
                inProse(path, lines, index).ifPresent(blocks::add);
                continue;
            }
            int first = ++index;
            while (index < lines.size() && !FENCE.matcher(lines.get(index)).matches()) {
                index++;
            }
            if (SHELL_LANGUAGE.matcher(fence.group(1)).matches()) {
                blocks.add(new EmbeddedShellSnippet(
                        "",
                        commands(lines.subList(first, index)),
                        first + 1,
                        RelativePathStrings.folderOf(path),
                        Map.of()));
            }
        }
        return blocks;
    }

    private static Optional<EmbeddedShellSnippet> inProse(String path, List<String> lines, int index) {
        Matcher found = IN_PROSE.matcher(lines.get(index));
        if (!found.find()) {
            return Optional.empty();
        }
        List<String> command = new ArrayList<>(List.of(requireNonNullElse(found.group(1), found.group(2))));
        for (int next = index + 1;
                next < lines.size()
                        && command.size() < MOST_CONTINUED_LINES
                        && lines.get(next - 1).stripTrailing().endsWith("\\");
                next++) {
            command.add(lines.get(next));
        }
        return Optional.of(new EmbeddedShellSnippet(
                "", commands(command), index + 1, RelativePathStrings.folderOf(path), Map.of()));
    }

    /**
     * Returns a code block as shell text. If some lines start with a prompt such as {@code $}, the other lines are
     * sample output; those are blanked, which keeps the line numbers.
     */
    private static String commands(List<String> lines) {
        boolean showsPrompts =
                lines.stream().anyMatch(line -> PROMPT.matcher(line).find());
        StringBuilder text = new StringBuilder();
        boolean continues = false;
        for (String written : lines) {
            // MkDocs puts the number of a note after a line's backslash.
            String line = written.replaceFirst("\\\\ ++# \\(\\d+\\)!? *$", "\\\\");
            boolean isCommand =
                    !showsPrompts || continues || PROMPT.matcher(line).find();
            text.append(isCommand ? PROMPT.matcher(line).replaceFirst("").stripTrailing() : "")
                    .append('\n');
            continues = isCommand && line.stripTrailing().endsWith("\\");
        }
        return BLANK.matcher(text).replaceAll(Matcher.quoteReplacement(EmbeddedShellSnippet.UNKNOWN));
    }
}
