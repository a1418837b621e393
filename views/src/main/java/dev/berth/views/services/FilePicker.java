package dev.berth.views.services;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The platform's file dialogs. */
public interface FilePicker {
    List<Path> open();

    Optional<Path> folder();

    Optional<Path> save(String suggestedName);
}
