package dev.berth.app.store;

import dev.berth.service.settings.ConsoleSettings;
import dev.berth.service.settings.ConsoleStateStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Keeps the console's settings, and its unsaved editor texts for recovery after a crash, in Berth's data folder. */
public final class FileConsoleStateStore implements ConsoleStateStore {
    /** The unsaved texts of one console. The process id and start time show whether that console is still running. */
    record UnsavedTextsFile(long process, long started, List<Unsaved> texts) {}

    private final VersionedJsonFile settings;
    private final Path unsavedFolder;
    private final VersionedJsonFile ownUnsavedFile;
    private final List<VersionedJsonFile> recovered = new ArrayList<>();

    public FileConsoleStateStore(Path home) {
        settings = new VersionedJsonFile(home.resolve("settings.json"));
        unsavedFolder = home.resolve("unsaved");
        ownUnsavedFile = new VersionedJsonFile(unsavedFolder.resolve(UUID.randomUUID() + ".json"));
    }

    @Override
    public ConsoleSettings settings() {
        return readIfIntact(settings, ConsoleSettings.class).orElse(ConsoleSettings.DEFAULT);
    }

    @Override
    public void save(ConsoleSettings changed) throws IOException {
        if (Files.exists(settings.path())
                && readIfIntact(settings, ConsoleSettings.class).isEmpty()) {
            // Keep the unreadable file: a later Berth may have written it, or it may have just one typo.
            Path aside = settings.path().resolveSibling("settings.unreadable.json");
            Files.move(settings.path(), aside, StandardCopyOption.REPLACE_EXISTING);
        }
        settings.write(changed);
    }

    @Override
    public synchronized List<Unsaved> recover() {
        List<Unsaved> texts = new ArrayList<>();
        List<VersionedJsonFile> files;
        try {
            files = VersionedJsonFile.in(unsavedFolder);
        } catch (IOException unreadable) {
            // Leave the files in place, so that a later start can recover them.
            return texts;
        }
        for (VersionedJsonFile file : files) {
            readIfIntact(file, UnsavedTextsFile.class)
                    .filter(kept -> kept.texts != null
                            && ProcessHandle.of(kept.process)
                                    .filter(process -> started(process) == kept.started)
                                    .isEmpty())
                    .ifPresent(kept -> {
                        texts.addAll(kept.texts);
                        recovered.add(file);
                    });
        }
        return texts;
    }

    @Override
    public synchronized void keep(List<Unsaved> texts) throws IOException {
        if (texts.isEmpty()) {
            Files.deleteIfExists(ownUnsavedFile.path());
        } else {
            ownUnsavedFile.write(
                    new UnsavedTextsFile(ProcessHandle.current().pid(), started(ProcessHandle.current()), texts));
        }
        for (VersionedJsonFile file : recovered) {
            Files.deleteIfExists(file.path());
        }
        recovered.clear();
    }

    private static long started(ProcessHandle process) {
        return process.info().startInstant().map(Instant::toEpochMilli).orElse(0L);
    }

    private static <T> Optional<T> readIfIntact(VersionedJsonFile file, Class<T> type) {
        try {
            return Optional.of(file.read(type));
        } catch (IOException absentOrDamaged) {
            return Optional.empty();
        }
    }
}
