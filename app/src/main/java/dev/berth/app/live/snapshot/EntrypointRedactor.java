package dev.berth.app.live.snapshot;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reduces a job's command line to an outline that is safe to show and store. Any argument may be a secret, so a word is
 * kept only if its position shows that it is the program, the script or the module.
 */
public final class EntrypointRedactor {
    private static final String ELLIPSIS = "…";
    private static final int MAX_OUTLINE_LENGTH = 240;

    /**
     * Matches the next shell word or command separator. It fails at a substitution, a redirection or an unclosed quote,
     * because word boundaries are uncertain after those.
     */
    private static final Pattern TOKEN =
            Pattern.compile("(?s)(?:[ \\t\\r]|\\\\\\r?\\n)*+(?:(?<end>&&|\\|\\||[;\\n|&])|(?<word>(?!#)(?:'[^']*+'"
                    + "|\"(?:[^\"\\\\`$]|\\\\.|\\$(?![({]))*+\"|\\\\.|\\$\\{\\w++}|\\$(?![({'])|[^\\s;&|<>()'\"\\\\`$])++)"
                    + "(?=[\\s;&|]|\\z))");

    private static final Pattern ASSIGNMENT = Pattern.compile("(?s)([A-Za-z_]\\w*)=.*");
    /**
     * Matches a plain file path. It excludes {@code : @ ? =}, so a URL or a setting, which may hold a secret, never
     * matches.
     */
    private static final Pattern PATH = Pattern.compile("(?U)([\"']?)[\\w./~$][\\w./~$+-]*\\1");

    private static final Pattern PYTHON = Pattern.compile("python[\\d.]*");
    private static final Pattern SHELL = Pattern.compile("(ba|da|z)?sh");
    /** Programs whose first argument is itself a command. */
    private static final Set<String> WRAPPERS = Set.of("env", "exec", "nohup", "time");

    private static final Set<String> RUNNERS = Set.of("uv", "poetry", "pipenv", "pixi");
    private static final Set<String> LAUNCHERS = Set.of("torchrun", "deepspeed", "accelerate");

    private EntrypointRedactor() {}

    /** Returns an outline such as {@code TOKEN=*** python train.py …}, where {@code …} stands for the omitted words. */
    public static String outline(String entrypoint) {
        List<List<String>> commands = splitCommands(entrypoint.strip());
        List<String> outlines = new ArrayList<>();
        for (List<String> command : commands) {
            List<String> kept = new ArrayList<>();
            boolean foundScript = keepProgram(command, kept);
            // An unquoted `;` or `&` in a password makes the rest of it look like a command. So a command after the
            // first is kept only if it runs a script.
            String outline = outlines.isEmpty() || foundScript ? String.join(" ", kept) : ELLIPSIS;
            if (outlines.isEmpty()
                    || foundScript
                    || !outlines.get(outlines.size() - 1).endsWith(ELLIPSIS)) {
                outlines.add(outline);
            }
        }
        String text = String.join("; ", outlines);
        return text.length() > MAX_OUTLINE_LENGTH ? text.substring(0, MAX_OUTLINE_LENGTH) + ELLIPSIS : text;
    }

    /**
     * Splits a command line into the words of each command. A remainder that cannot be split safely is replaced by an
     * ellipsis.
     */
    private static List<List<String>> splitCommands(String line) {
        List<List<String>> commands = new ArrayList<>(List.of(new ArrayList<>()));
        Matcher token = TOKEN.matcher(line);
        int done = 0;
        while (token.region(done, line.length()).lookingAt()) {
            if (token.group("end") != null) {
                commands.add(new ArrayList<>());
            } else {
                commands.get(commands.size() - 1).add(token.group("word"));
            }
            done = token.end();
        }
        if (done < line.length()) {
            commands.get(commands.size() - 1).add(ELLIPSIS);
        }
        commands.removeIf(List::isEmpty);
        return commands;
    }

    /** Adds the outline of one command to {@code kept}, and returns whether it names a script or a module. */
    private static boolean keepProgram(List<String> words, List<String> kept) {
        int index = keepPrefix(words, kept);
        int script = -1;
        if (isPath(words, index)) {
            String program = words.get(index).replaceAll(".*/|[\"']", "");
            kept.add(words.get(index++));
            script = scriptIndex(program, words, index);
        }
        if (script >= 0) {
            boolean module = words.get(script - 1).matches("-[A-Za-z]*m");
            if (script - index > (module ? 1 : 0)) {
                kept.add(ELLIPSIS);
            }
            kept.add(module ? "-m " + words.get(script) : words.get(script));
            index = script + 1;
        }
        if (index < words.size()) {
            kept.add(ELLIPSIS);
        }
        return script >= 0;
    }

    /** Keeps the names of variables and the wrappers before the program, and returns the program's position. */
    private static int keepPrefix(List<String> words, List<String> kept) {
        int index = 0;
        for (; index < words.size(); index++) {
            String word = words.get(index);
            Matcher assignment = ASSIGNMENT.matcher(word);
            if (assignment.matches()) {
                kept.add(assignment.group(1) + "=***");
            } else if (WRAPPERS.contains(word)) {
                kept.add(word);
            } else if (RUNNERS.contains(word) && words.indexOf("run") == index + 1) {
                kept.add(word + " " + words.get(++index));
            } else {
                break;
            }
        }
        return index;
    }

    /** Returns the index of the script or module among the words, or -1 if it cannot be identified with certainty. */
    private static int scriptIndex(String program, List<String> words, int first) {
        int index = first;
        if (PYTHON.matcher(program).matches()) {
            while (matches(words, index, "-[bBdEiIOPqsSuvx]+|-[WX].*")) {
                index += matches(words, index, "-[WX]") ? 2 : 1;
            }
            index += matches(words, index, "-[bBdEiIOPqsSuvx]*m") ? 1 : 0;
        } else if (SHELL.matcher(program).matches()) {
            while (matches(words, index, "-[eluvx]+")) {
                index++;
            }
        } else if (LAUNCHERS.contains(program)) {
            // A launcher's script follows the launcher's own options. Stop at an option that makes it run something
            // other than a script.
            while (index < words.size() && !matches(words, index, "[^-].*\\.py|-m|--module|--no[-_]python")) {
                index++;
            }
        } else {
            return -1;
        }
        return isPath(words, index) ? index : -1;
    }

    private static boolean matches(List<String> words, int index, String pattern) {
        return index < words.size() && words.get(index).matches(pattern);
    }

    private static boolean isPath(List<String> words, int index) {
        return index < words.size() && PATH.matcher(words.get(index)).matches();
    }
}
