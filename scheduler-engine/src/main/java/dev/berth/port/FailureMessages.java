package dev.berth.port;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.source.InputException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** A failure in plain words. */
public final class FailureMessages {
    private FailureMessages() {}

    public static String describe(IOException failure) {
        if (failure instanceof NoSuchFileException) {
            return "There is no such file or folder";
        }
        if (failure instanceof AccessDeniedException) {
            return "Permission is denied";
        }
        return requireNonNullElse(
                failure instanceof FileSystemException system ? system.getReason() : failure.getMessage(),
                "The file system refused");
    }

    public static String describe(RuntimeException failed) {
        return failed instanceof InputException refused
                ? refused.describe()
                : failed instanceof ClusterException
                        ? String.valueOf(failed.getMessage())
                        : "Berth has a fault here, which is worth reporting: "
                                + failed.getClass().getName();
    }
}
