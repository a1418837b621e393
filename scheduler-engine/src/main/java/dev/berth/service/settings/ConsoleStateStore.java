package dev.berth.service.settings;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Berth's own data. */
public interface ConsoleStateStore {
    /**
     * Text that is not saved yet.
     *
     * @param path null for a document without a file
     * @param base the file's text when the edits began
     */
    record Unsaved(String name, @Nullable String path, String text, String base) {}

    /** The defaults if there are no settings, or they are damaged. */
    ConsoleSettings settings();

    void save(ConsoleSettings settings) throws IOException;

    /** What consoles that have ended left unsaved. It stays stored until the next {@link #keep}. */
    List<Unsaved> recover();

    /** Replaces this console's unsaved texts. */
    void keep(List<Unsaved> texts) throws IOException;
}
