package dev.berth.app.store;

import dev.berth.engine.input.InputException;
import dev.berth.engine.input.InputLimits;
import dev.berth.engine.text.SourceText;
import dev.berth.service.failure.FailureMessages;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads a list that kubectl printed and that is larger than any other input may be. */
public final class LargeListFile {
    /** How such a list starts, in YAML or in JSON. */
    private static final Pattern START =
            Pattern.compile("(?s)(#[^\\n]*\\n|\\s)*+\\{?\\s*\"?(apiVersion|kind)\"?: ?.{0,300}?\\bitems\"?: ?.*");

    private static final int START_BYTES = 2000;

    private LargeListFile() {}

    /** Returns the text of the file if it is such a list. A list past the limit is refused before it is read. */
    public static Optional<SourceText> read(Path file) {
        long size = file.toFile().length();
        if (size <= InputLimits.FILE_CHARACTERS) {
            return Optional.empty();
        }
        try (InputStream in = Files.newInputStream(file)) {
            if (!START.matcher(new String(in.readNBytes(START_BYTES), StandardCharsets.ISO_8859_1))
                    .matches()) {
                return Optional.empty();
            }
            if (size > InputLimits.KUBECTL_LIST_BYTES) {
                throw new InputException(
                        file.toString(),
                        "This list is larger than " + (InputLimits.KUBECTL_LIST_BYTES >> 20)
                                + " MiB, the most that Berth reads from one file. "
                                + "Print one file for each namespace, or let `--raycluster` read the cluster.");
            }
            byte[] bytes = Files.readAllBytes(file);
            // One wider character would double the text's memory. Names, labels and amounts are ASCII, so nothing that
            // is read changes.
            for (int index = 0; index < bytes.length; index++) {
                if (bytes[index] < 0) {
                    bytes[index] = '?';
                }
            }
            return Optional.of(new SourceText(file.toString(), new String(bytes, StandardCharsets.ISO_8859_1)));
        } catch (IOException unreadable) {
            throw new InputException(file.toString(), FailureMessages.describe(unreadable) + ".");
        }
    }
}
