package dev.berth.service.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.engine.format.document.FileResolver;
import dev.berth.engine.input.InputException;
import dev.berth.engine.text.SourceText;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Reads and writes the user's files. Tests substitute an implementation in memory. */
public interface UserFiles {
    /** A file's text, with the charset and byte order mark needed to write it back in the same encoding. */
    record Content(String text, Charset charset, boolean byteOrderMark) {
        public static Content of(String text) {
            return new Content(text, UTF_8, false);
        }

        public Content with(String other) {
            return new Content(other, charset, byteOrderMark);
        }

        public byte[] bytes() {
            return (byteOrderMark ? '\uFEFF' + text : text).getBytes(charset);
        }
    }

    /** Has no stack trace, since most places where a module is looked for do not hold it. */
    final class NoSuchFile extends FileNotFoundException {
        private static final long serialVersionUID = 1;

        private NoSuchFile() {
            super("There is no such file or folder");
        }

        @Override
        public synchronized Throwable fillInStackTrace() {
            return this;
        }
    }

    /** Reads a text file. Throws {@link InputException}, with the reason in plain words, if the file cannot be read as text. */
    Content read(Path file);

    default SourceText source(Path file) {
        return new SourceText(file.toString(), read(file).text());
    }

    /** Replaces the file's content atomically. */
    void write(Path file, byte[] bytes) throws IOException;

    /** Returns the YAML and JSON files in a folder, or just the path itself if it is not a folder. */
    List<Path> expand(Path path);

    /** Returns a resolver that reads a referenced file from disk, relative to the file that refers to it. */
    default FileResolver resolver() {
        return resolver(
                this::source, file -> Files.exists(file, LinkOption.NOFOLLOW_LINKS) && !Files.isDirectory(file));
    }

    /**
     * Returns a resolver of paths relative to the file that names them, which uses {@code reader} and {@code exists} in
     * place of the disk.
     */
    default FileResolver resolver(Function<Path, SourceText> reader, Predicate<Path> exists) {
        return new FileResolver() {
            @Override
            public SourceText resolve(String from, String path) throws IOException {
                try {
                    Path file = Path.of(from).resolveSibling(path).normalize();
                    if (exists.test(file)) {
                        return reader.apply(file);
                    }
                } catch (InvalidPathException noName) {
                    throw new FileNotFoundException("That is not a valid file name on this system");
                } catch (InputException unreadable) {
                    throw new IOException(
                            String.valueOf(unreadable.getMessage()).replaceFirst("\\.$", ""), unreadable);
                }
                throw new NoSuchFile();
            }

            @Override
            public String identity(String name) {
                return realName(name);
            }

            @Override
            public List<String> pathsToRoot(String from) {
                return IntStream.rangeClosed(0, depthInRepository(from))
                        .mapToObj("../"::repeat)
                        .toList();
            }
        };
    }

    /** The absolute name of a file, with every link followed; the name unchanged if there is no such file. */
    static String realName(String name) {
        try {
            return Path.of(name).toRealPath().toString();
        } catch (IOException | InvalidPathException noFile) {
            return name;
        }
    }

    /** Returns how many folder levels a file lies below the root of its repository, or 0 if it is in no repository. */
    default int depthInRepository(String file) {
        return 0;
    }
}
