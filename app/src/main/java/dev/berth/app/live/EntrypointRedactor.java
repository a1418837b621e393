package dev.berth.app.live;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Outlines a job's command line, so that it can be shown and stored. Any argument may be a secret, and nothing tells
 * which. So a word is kept only where its position makes it the program, the script or the module.
 */
public final class EntrypointRedactor {
    private static final String ELLIPSIS = "…";
    private static final int MAX_OUTLINE_LENGTH = 240;

    /** It stops at a substitution, a redirection or an open quote, after which nothing tells where a word ends. */
    private static final Pattern TOKEN =
            Pattern.compile("(?s)(?:[ \\t\\r]|\\\\\\r?\\n)*+(?:(?<end>&&|\\|\\||[;\\n|&])|(?<word>(?!#)(?:'[^']*+'"
                    + "|\"(?:[^\"\\\\`$]|\\\\.|\\$(?![({]))*+\"|\\\\.|\\$\\{\\w++}|\\$(?![({'])|[^\\s;&|<>()'\"\\\\`$])++)"
                    + "(?=[\\s;&|]|\\z))");

    private static final Pattern ASSIGNMENT = Pattern.compile("(?s)([A-Za-z_]\\w*)=.*");
    /** It has no `:`, `@`, `?` or `=`, so it is neither a URL nor a setting. */
    private static final Pattern PATH = Pattern.compile("(?U)([\"']?)[\\w./~$][\\w./~$+-]*\\1");

    private static final Pattern PYTHON = Pattern.compile("python[\\d.]*");
    private static final Pattern SHELL = Pattern.compile("(ba|da|z)?sh");
    /** Their next word is a command again. */
    private static final Set<String> WRAPPERS = Set.of("env", "exec", "nohup", "time");

    private static final Set<String> RUNNERS = Set.of("uv", "poetry", "pipenv", "pixi");
    private static final Set<String> LAUNCHERS = Set.of("torchrun", "deepspeed", "accelerate");

    private EntrypointRedactor() {}

    /** Such as {@code TOKEN=*** python train.py …}, where {@code …} stands for all that was left out. */
    public static String outline(String entrypoint) {
        List<List<String>> commands = splitCommands(entrypoint.strip());
        List<String> outlines = new ArrayList<>();
        for (List<String> command : commands) {
            List<String> kept = new ArrayList<>();
            boolean foundScript = keepProgram(command, kept);
            // An unquoted `;` or `&` in a password makes its rest look like a command, so a later one needs a script.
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

    /** The words of each command. What cannot be split is one last word, which is never kept. */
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
        int at = keepPrefix(words, kept);
        int script = -1;
        if (isPath(words, at)) {
            String program = words.get(at).replaceAll(".*/|[\"']", "");
            kept.add(words.get(at++));
            script = scriptIndex(program, words, at);
        }
        if (script >= 0) {
            boolean module = words.get(script - 1).matches("-[A-Za-z]*m");
            if (script - at > (module ? 1 : 0)) {
                kept.add(ELLIPSIS);
            }
            kept.add(module ? "-m " + words.get(script) : words.get(script));
            at = script + 1;
        }
        if (at < words.size()) {
            kept.add(ELLIPSIS);
        }
        return script >= 0;
    }

    /** Keeps the names of variables and the wrappers before the program, and returns the program's position. */
    private static int keepPrefix(List<String> words, List<String> kept) {
        int at = 0;
        for (; at < words.size(); at++) {
            String word = words.get(at);
            Matcher assignment = ASSIGNMENT.matcher(word);
            if (assignment.matches()) {
                kept.add(assignment.group(1) + "=***");
            } else if (WRAPPERS.contains(word)) {
                kept.add(word);
            } else if (RUNNERS.contains(word) && words.indexOf("run") == at + 1) {
                kept.add(word + " " + words.get(++at));
            } else {
                break;
            }
        }
        return at;
    }

    /** The position of the script or module among the program's arguments; -1 if that is not certain. */
    private static int scriptIndex(String program, List<String> words, int first) {
        int at = first;
        if (PYTHON.matcher(program).matches()) {
            while (matches(words, at, "-[bBdEiIOPqsSuvx]+|-[WX].*")) {
                at += matches(words, at, "-[WX]") ? 2 : 1;
            }
            at += matches(words, at, "-[bBdEiIOPqsSuvx]*m") ? 1 : 0;
        } else if (SHELL.matcher(program).matches()) {
            while (matches(words, at, "-[eluvx]+")) {
                at++;
            }
        } else if (LAUNCHERS.contains(program)) {
            // These take a script after options of their own, unless they are told to run something else.
            while (at < words.size() && !matches(words, at, "[^-].*\\.py|-m|--module|--no[-_]python")) {
                at++;
            }
        } else {
            return -1;
        }
        return isPath(words, at) ? at : -1;
    }

    private static boolean matches(List<String> words, int at, String pattern) {
        return at < words.size() && words.get(at).matches(pattern);
    }

    private static boolean isPath(List<String> words, int at) {
        return at < words.size() && PATH.matcher(words.get(at)).matches();
    }
}
