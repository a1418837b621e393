package dev.berth.views.services;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Asks the user for files to open, a folder, or a file to save to. */
public interface FilePicker {
    List<Path> open();

    Optional<Path> folder();

    Optional<Path> save(String suggestedName);
}
