package dev.berth.engine.python.shell;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.python.syntax.PyValueLocation;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.TracedValue;
import dev.berth.engine.text.SourceMappedText;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Receives the external commands that a shell script runs, and supplies the files that it loads with {@code source}. */
public interface ShellCommandListener {
    /**
     * One external command that the script runs.
     *
     * @param environment the exported variables
     * @param directory the working directory, as an absolute path; null if it is unknown
     * @param possible the unknown condition that decides whether the command runs; null if it surely does
     * @param repeats the unknown value that decides how often it runs; null if that is known
     * @param inBackground whether the script goes on without waiting for it
     */
    record Command(
            List<TracedValue> words,
            PyDict environment,
            @Nullable String directory,
            @Nullable PyUnknown possible,
            @Nullable PyUnknown repeats,
            boolean inBackground) {
        public Command withWords(List<TracedValue> others) {
            return new Command(others, environment, directory, possible, repeats, inBackground);
        }

        /** Returns the word at a position; empty if there is none, or it is unknown. */
        public String text(int position) {
            return position < words.size()
                    ? requireNonNullElse(words.get(position).text(), "")
                    : "";
        }

        /**
         * Resolves a path in this command against the shell's working directory. Returns an empty string for a relative
         * path if that directory is unknown.
         */
        public String resolve(String path) {
            if (path.startsWith("/")) {
                return path;
            }
            return directory == null ? "" : directory + "/" + path;
        }
    }

    void run(Command command);

    /** Called when the script writes a here-document to a file. {@code text} is unknown if it may not be what the file then holds. */
    default void write(String absolutePath, TracedValue text) {}

    Optional<SourceMappedText> read(String absolutePath);

    /** Reports shell code that Berth could not evaluate and that may start Ray work. The user sees {@code why} in a warning. */
    void gap(PyValueLocation at, String why);
}
