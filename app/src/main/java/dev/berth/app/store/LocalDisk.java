package dev.berth.app.store;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.source.InputException;
import dev.berth.engine.source.Limits;
import dev.berth.engine.source.Location;
import dev.berth.views.port.Disk;
import dev.berth.views.port.Failures;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** The file system. */
public final class LocalDisk implements Disk {
    @Override
    public Content read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return decode(file.toString(), in);
        } catch (IOException unreadable) {
            throw refuse(file.toString(), unreadable);
        }
    }

    /** UTF-8, or UTF-16 with a byte-order mark. */
    public static Content decode(String name, InputStream in) {
        try {
            byte[] bytes = in.readNBytes(Limits.FILE_CHARACTERS + 1);
            if (bytes.length > Limits.FILE_CHARACTERS) {
                throw new InputException(
                        Location.startOf(name), "This file is larger than " + (Limits.FILE_CHARACTERS >> 20) + " MiB.");
            }
            UnicodeReader reader = new UnicodeReader(new ByteArrayInputStream(bytes));
            StringWriter text = new StringWriter(bytes.length);
            reader.transferTo(text);
            Content content = new Content(
                    text.toString(), Charset.forName(requireNonNullElse(reader.getEncoding(), "UTF-8")), false);
            return new Content(content.text(), content.charset(), content.bytes().length < bytes.length);
        } catch (IOException unreadable) {
            throw refuse(name, unreadable);
        }
    }

    @Override
    public void write(Path file, byte[] bytes) throws IOException {
        // Through a link, to the file that it names; and with that file's permissions.
        Path target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
        if (Files.exists(target) && !Files.isWritable(target)) {
            throw new AccessDeniedException(file.toString());
        }
        Path temporary = target.resolveSibling("." + target.getFileName() + "." + UUID.randomUUID() + ".tmp");
        try {
            if (Files.exists(target)) {
                Files.copy(target, temporary, StandardCopyOption.COPY_ATTRIBUTES);
            }
            Files.write(
                    temporary,
                    bytes,
                    StandardOpenOption.CREATE,
                    StandardOpenOption.TRUNCATE_EXISTING,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DSYNC);
            Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(temporary);
        }
    }

    @Override
    public List<Path> expand(Path path) {
        if (!Files.isDirectory(path)) {
            return List.of(path);
        }
        try (Stream<Path> entries = Files.list(path)) {
            List<Path> files = entries.filter(file -> Files.isRegularFile(file)
                            && file.getFileName().toString().matches("(?i)[^.].*\\.(ya?ml|json)"))
                    .sorted()
                    .toList();
            if (files.isEmpty()) {
                throw new InputException(
                        Location.startOf(path.toString()), "This folder has no .yaml, .yml or .json file.");
            }
            return files;
        } catch (IOException unreadable) {
            throw refuse(path.toString(), unreadable);
        }
    }

    private static InputException refuse(String name, IOException cause) {
        return new InputException(
                Location.startOf(name),
                cause instanceof CharacterCodingException
                        ? "This is not UTF-8 text. Save it as UTF-8."
                        : Failures.describe(cause) + ".");
    }
}
