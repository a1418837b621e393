package dev.berth.engine.python;

import dev.berth.engine.python.shell.ShellCommandListener;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads which application {@code uvicorn} or {@code gunicorn} serves. */
public final class WebServerCommand {
    public static final String PROGRAMS = "uvicorn|gunicorn";

    private static final Pattern APPLICATION = Pattern.compile("([A-Za-z_][\\w.]*):([A-Za-z_]\\w*)");

    // These options and variables change which code is loaded, or in how many processes.
    private static final String DECISIVE_OPTION =
            "--(app-dir|factory|chdir|config|pythonpath|env|env-file|workers)(=.*)?|-[cew].*";
    private static final String DECISIVE_VARIABLE =
            "WEB_CONCURRENCY|GUNICORN_CMD_ARGS|UVICORN_(WORKERS|FACTORY|APP_DIR|ENV_FILE)";

    /** An option, with its value, that leaves one plain process. The value is empty if it is unknown. */
    private static final String HARMLESS_OPTION =
            " (--workers[ =]1|-w ?1|(-b|--bind|--host|--port|--log-level|--timeout) \\S*)(?= |$)";

    private WebServerCommand() {}

    /**
     * Returns Python code that does what the server does: it imports the application, and hands it to the server, which
     * may run its handlers. Returns empty unless the application is found, and is loaded plainly in one process.
     *
     * @param exists tells whether a file is there, by its path from the working directory
     */
    static Optional<String> asPython(ShellCommandListener.Command command, Predicate<String> exists) {
        String arguments = IntStream.range(1, command.words().size())
                .mapToObj(index -> " " + command.text(index))
                .collect(Collectors.joining());
        List<String> words = Stream.of(arguments.replaceAll(HARMLESS_OPTION, "").split(" ", -1))
                .skip(1)
                .toList();
        if (words.stream().anyMatch(word -> word.isEmpty() || word.matches(DECISIVE_OPTION))
                || command.environment().entries.keySet().stream()
                        .anyMatch(name -> name.toString().matches(DECISIVE_VARIABLE))
                || (command.text(0).endsWith("gunicorn") && exists.test("gunicorn.conf.py"))) {
            return Optional.empty();
        }
        return words.stream()
                .map(APPLICATION::matcher)
                .filter(Matcher::matches)
                .findFirst()
                .filter(found -> Stream.of(".py", "/__init__.py")
                        .anyMatch(ending -> exists.test(found.group(1).replace('.', '/') + ending)))
                .map(found -> "import uvicorn; from %1$s import %2$s; uvicorn.Server(%2$s)"
                        .formatted(found.group(1), found.group(2)));
    }
}
