package dev.berth.app.project;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.app.store.OversizeKubectlListLoader;
import dev.berth.engine.format.document.FileResolver;
import dev.berth.engine.input.InputLimits;
import dev.berth.engine.text.SourceText;
import dev.berth.service.failure.FailureMessages;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files on disk. It records the time and size of every path that it is asked about, so that later changes can be
 * detected.
 */
final class ChangeTrackingDiskTree implements DiskOrGitFileTree {
    private static final String STAMP_OF_MISSING_PATH = "0 0";

    private final Map<Path, String> stamps = new ConcurrentHashMap<>();
    private final Map<List<Object>, Object> results = new ConcurrentHashMap<>();
    private final Map<List<String>, SourceText> resolved = new ConcurrentHashMap<>();
    private final Map<Path, Boolean> existing = new ConcurrentHashMap<>();
    private final Map<Path, Boolean> folders = new ConcurrentHashMap<>();
    private final Map<String, String> identities = new ConcurrentHashMap<>();

    /**
     * The texts that are open in the console's editor, which replace the files on disk. Null outside the console. If it
     * is not null, {@link #text} also converts every line break to LF.
     */
    private final @Nullable Map<Path, String> open;

    ChangeTrackingDiskTree(@Nullable Map<Path, String> open) {
        this.open = open;
    }

    @Override
    public byte[] bytes(Path file) {
        String typed = open == null ? null : open.get(file);
        if (typed != null) {
            return typed.getBytes(UTF_8);
        }
        try (InputStream in = Files.newInputStream(tracked(file))) {
            return in.readNBytes(InputLimits.FILE_CHARACTERS + 1);
        } catch (IOException unreadable) {
            throw DiskOrGitFileTree.refuse(
                    file,
                    Files.isSymbolicLink(file) && !Files.exists(file)
                            ? "This is a link that leads to no file."
                            : FailureMessages.describe(unreadable) + ".");
        }
    }

    @Override
    public SourceText text(Path file) {
        SourceText text =
                OversizeKubectlListLoader.read(tracked(file)).orElseGet(() -> DiskOrGitFileTree.super.text(file));
        return open == null
                ? text
                : new SourceText(text.name(), text.text().replace("\r\n", "\n").replace('\r', '\n'));
    }

    @Override
    public boolean isFile(Path path) {
        return Files.isRegularFile(tracked(path));
    }

    @Override
    public boolean existsAsFile(Path path) {
        // Each import is looked for in several folders, and again for every environment and every edit that is tried.
        // Most of those paths lie in a folder that does not exist, which one look settles for them all.
        return mayHoldFiles(path.getParent())
                && existing.computeIfAbsent(
                        path, each -> isFile(each) || (Files.isSymbolicLink(each) && !Files.exists(each)));
    }

    /**
     * Returns false for a folder that does not exist; null stands for the working directory. Only the topmost missing folder is
     * tracked, since the time of one that exists changes with every unrelated file in it.
     */
    private boolean mayHoldFiles(@Nullable Path folder) {
        if (folder == null) {
            return true;
        }
        Boolean known = folders.get(folder);
        if (known == null) {
            known = mayHoldFiles(folder.getParent());
            if (known && !folder.toFile().exists()) {
                stamps.putIfAbsent(folder, STAMP_OF_MISSING_PATH);
                known = false;
            }
            folders.put(folder, known);
        }
        return known;
    }

    @Override
    public boolean isFolder(Path path) {
        return Files.isDirectory(tracked(path));
    }

    @Override
    public List<Path> list(Path folder) {
        try (Stream<Path> entries = Files.list(tracked(folder))) {
            return entries.sorted().toList();
        } catch (IOException unreadable) {
            throw DiskOrGitFileTree.refuse(folder, FailureMessages.describe(unreadable) + ".");
        }
    }

    @Override
    public boolean isRevision() {
        return false;
    }

    @Override
    public <T> T shared(Class<T> type, Object key, Supplier<T> work) {
        List<Object> typedKey = List.of(type, key);
        Object result = results.get(typedKey);
        if (result == null) {
            result = work.get();
            results.put(typedKey, result);
        }
        return type.cast(result);
    }

    /** Returns a resolver that caches its results, so that each referenced file is read from disk only once. */
    @Override
    public FileResolver resolver() {
        FileResolver disk = DiskOrGitFileTree.super.resolver();
        return new FileResolver() {
            @Override
            public SourceText resolve(String from, String path) throws IOException {
                List<String> key = List.of(from, path);
                SourceText file = resolved.get(key);
                if (file == null) {
                    file = disk.resolve(from, path);
                    resolved.put(key, file);
                }
                return file;
            }

            @Override
            public List<String> pathsToRoot(String from) {
                return disk.pathsToRoot(from);
            }

            @Override
            public Listing listAround(String from, Predicate<String> wanted) {
                return disk.listAround(from, wanted);
            }

            @Override
            public String identity(String name) {
                return identities.computeIfAbsent(name, disk::identity);
            }
        };
    }

    boolean isStale() {
        return stamps.entrySet().stream()
                .anyMatch(entry -> !stamp(entry.getKey()).equals(entry.getValue()));
    }

    private Path tracked(Path path) {
        stamps.computeIfAbsent(path, ChangeTrackingDiskTree::stamp);
        return path;
    }

    private static String stamp(Path path) {
        return path.toFile().lastModified() + " " + path.toFile().length();
    }

    ChangeTrackingDiskTree withText(Path file, String text) {
        Map<Path, String> texts = new HashMap<>(open == null ? Map.of() : open);
        texts.put(file, text);
        return new ChangeTrackingDiskTree(texts);
    }
}
