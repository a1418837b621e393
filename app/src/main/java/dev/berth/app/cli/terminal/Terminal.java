package dev.berth.app.cli.terminal;

import dev.berth.engine.format.document.YamlWriter;
import java.io.InputStream;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The process's standard streams and environment variables. All output goes through this class, which escapes control
 * characters so that none from a file or a cluster reaches the terminal.
 *
 * @param interactive whether both standard input and output are a terminal
 */
public record Terminal(
        InputStream in,
        PrintWriter out,
        PrintWriter err,
        Map<String, String> environment,
        boolean interactive,
        ProgressLine progress) {
    /** Creates a terminal that shows no progress. */
    public Terminal(
            InputStream in, PrintWriter out, PrintWriter err, Map<String, String> environment, boolean interactive) {
        this(in, out, err, environment, interactive, ProgressLine.NONE);
    }

    /** The text styles that reports use, with their ANSI codes. */
    public enum Style {
        PLAIN(""),
        BOLD("1"),
        DIM("2"),
        RED("31"),
        GREEN("32"),
        YELLOW("33"),
        BLUE("34");

        private final String code;

        Style(String code) {
            this.code = code;
        }
    }

    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\u202A-\\u202E\\u2066-\\u2069&&[^\\t]]");

    public boolean hasColour() {
        return interactive
                && environment.getOrDefault("NO_COLOR", "").isEmpty()
                && !"dumb".equals(environment.get("TERM"));
    }

    public static String escapeControls(String text) {
        return CONTROL.matcher(text)
                .replaceAll(
                        found -> String.format("\\\\u%04x", (int) found.group().charAt(0)));
    }

    public String paint(Style style, String text) {
        return style == Style.PLAIN || !hasColour()
                ? escapeControls(text)
                : "\033[" + style.code + "m" + escapeControls(text) + "\033[0m";
    }

    public void line(String text) {
        line(Style.PLAIN, text);
    }

    public void line(Style style, String text) {
        out.println(paint(style, text));
    }

    public void lines(String text) {
        text.lines().forEach(this::line);
    }

    public void diff(String indent, List<String> lines) {
        lines.forEach(line -> line(diffStyle(line), indent + line));
    }

    /**
     * Prints a patch. On a terminal it is coloured and control characters are escaped; when piped, every character is
     * kept so that the patch applies.
     */
    public void patch(List<String> lines) {
        if (interactive) {
            diff("", lines.stream().map(line -> line.replaceFirst("\r$", "")).toList());
        } else {
            lines.forEach(line -> out.print(line + "\n"));
        }
    }

    public void json(Object value) {
        out.println(YamlWriter.inline(value, true));
    }

    public void message(String text) {
        out.flush();
        err.println(escapeControls(text));
        err.flush();
    }

    private static Style diffStyle(String line) {
        if (line.startsWith("+")) {
            return Style.GREEN;
        }
        if (line.startsWith("-")) {
            return Style.RED;
        }
        return line.startsWith("@@") ? Style.BLUE : Style.PLAIN;
    }
}
