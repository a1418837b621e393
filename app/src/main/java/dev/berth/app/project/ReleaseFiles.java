package dev.berth.app.project;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.format.document.DocumentParser;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.input.FileType;
import dev.berth.engine.input.InputException;
import dev.berth.engine.text.SourceText;
import dev.berth.service.files.UserFiles;
import dev.berth.service.project.Project;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads the files that declare a release, with their unsaved edits, and remembers those that findings and fixes may refer to. */
final class ReleaseFiles {
    private static final int MOST_FOLDERS = 2_000;

    final FileTree tree;
    private final UnaryOperator<SourceText> latest;
    private final Map<Path, SourceText> kept = new LinkedHashMap<>();

    ReleaseFiles(FileTree tree, UnaryOperator<SourceText> latest) {
        this.tree = tree;
        this.latest = latest;
    }

    SourceText keep(Path file) {
        return kept.computeIfAbsent(file, path -> latest.apply(tree.text(path)));
    }

    List<SourceText> kept() {
        return List.copyOf(kept.values());
    }

    static List<SourceText> distinct(Stream<SourceText> files) {
        Set<String> names = new HashSet<>();
        return files.filter(file -> names.add(file.name())).toList();
    }

    /** Returns whether a file, given by its real name, is one of a release's chart or values files. */
    static boolean mayUse(FileTree tree, ChartInstall install, String file) {
        return (install.chart() instanceof ChartSource.Local local
                        && ChartFiles.foldersOf(tree, local.path()).stream()
                                .anyMatch(folder ->
                                        file.startsWith(UserFiles.realName(folder.toString()) + File.separator)))
                || install.values().stream()
                        .anyMatch(values -> values instanceof ChartInstall.ValuesFile own
                                && UserFiles.realName(own.path().toString()).equals(file));
    }

    /** Returns a file's folder and those above it, up to the root of its Git repository or, outside one, of its project. */
    List<Path> foldersAround(Path file) {
        Path start = FileTree.parent(file);
        List<Path> folders = IntStream.rangeClosed(
                        0, start.toAbsolutePath().normalize().getNameCount())
                .mapToObj(up -> start.resolve("../".repeat(up)).normalize())
                .toList();
        Path root = Lists.first(folders, folder -> Files.exists(folder.resolve(".git")))
                .or(() -> Lists.first(folders, folder -> Files.exists(folder.resolve(Project.FILE))))
                .orElse(folders.get(0));
        return folders.subList(0, folders.indexOf(root) + 1);
    }

    /** Finds a path that is written from the root of a repository, which may itself lie in a folder of this one. */
    Optional<Path> fromRoot(Path file, DocumentValue written, String path, Predicate<Path> wanted) {
        List<Path> folders = new ArrayList<>(foldersAround(file));
        Collections.reverse(folders);
        return Lists.first(
                Lists.map(
                        folders,
                        folder -> ProjectFileReader.path(folder.resolve("_"), written, path.replaceFirst("^/+", ""))),
                wanted);
    }

    /** Returns the wanted documents of the nearest folder around a file that has any, among the YAML files that contain a word. */
    List<DocumentValue> nearest(Path file, String word, Predicate<DocumentValue> wanted) {
        Set<Path> seen = new HashSet<>();
        for (Path around : foldersAround(file)) {
            Deque<Path> pending = new ArrayDeque<>(List.of(around));
            List<DocumentValue> found = new ArrayList<>();
            while (!pending.isEmpty() && seen.size() < MOST_FOLDERS) {
                Path folder = pending.removeFirst();
                for (Path path : seen.add(folder.toAbsolutePath().normalize()) ? tree.list(folder) : List.<Path>of()) {
                    if (FileType.YAML.matches(FileTree.name(path))) {
                        found.addAll(Lists.filter(documentsWith(path, word), wanted));
                    } else if (!FileTree.name(path).matches("\\..*|node_modules|venv")
                            && !Files.isSymbolicLink(path)
                            && tree.isFolder(path)) {
                        pending.add(path);
                    }
                }
                if (folder.equals(around) && !found.isEmpty()) {
                    return found;
                }
            }
            if (!found.isEmpty()) {
                return found;
            }
        }
        return List.of();
    }

    private List<DocumentValue> documentsWith(Path file, String word) {
        try {
            SourceText text = latest.apply(tree.text(file));
            return text.text().contains(word)
                    ? Lists.filter(DocumentParser.parse(text), DocumentValue::isMapping)
                    : List.of();
        } catch (InputException templateOrUnreadable) {
            return List.of();
        }
    }
}
