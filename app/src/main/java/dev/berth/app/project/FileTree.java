package dev.berth.app.project;

import static java.util.Objects.requireNonNullElse;

import dev.berth.app.store.LocalFiles;
import dev.berth.engine.format.document.FileResolver;
import dev.berth.engine.input.InputException;
import dev.berth.engine.text.SourceText;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.List;

/** Files by their paths in the working tree, wherever their bytes come from. */
interface FileTree {
    /** Throws {@link InputException} if it cannot be read. */
    byte[] bytes(Path file);

    boolean isFile(Path path);

    /** Whether a file has this name, even one that cannot be read, such as a link that leads nowhere. */
    default boolean existsAsFile(Path path) {
        return isFile(path);
    }

    boolean isFolder(Path path);

    /** What a folder holds, by name. */
    List<Path> list(Path folder);

    /** At a revision, an input may not exist yet. */
    boolean isPast();

    default SourceText text(Path file) {
        return decode(file, bytes(file));
    }

    static SourceText decode(Path file, byte[] bytes) {
        return new SourceText(
                file.toString(),
                LocalFiles.decode(file.toString(), new ByteArrayInputStream(bytes))
                        .text());
    }

    static Path parent(Path file) {
        return requireNonNullElse(file.getParent(), Path.of(""));
    }

    static String name(Path file) {
        return String.valueOf(file.getFileName());
    }

    static InputException refuse(Path path, String message) {
        return new InputException(path.toString().isEmpty() ? "." : path.toString(), message);
    }

    default FileResolver resolver() {
        return new LocalFiles().resolver(this::text, this::existsAsFile);
    }
}
