package dev.berth.app.discovery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.berth.app.store.LocalTextFiles;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.command.RelativePathStrings;
import dev.berth.engine.command.RepositoryFiles;
import dev.berth.engine.command.ShellCommandFinder;
import dev.berth.engine.input.FileType;
import dev.berth.engine.input.InputException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Holds in memory the text of each file in a repository that may define a Ray cluster, a workload, or a shell command
 * that starts either.
 */
public final class RepositoryIndex implements RepositoryFiles {
    private static final int MOST_FILES = 200_000;
    private static final int SHEBANG_BYTES = 40;
    private static final int MAX_FILE_BYTES = 1 << 20;
    private static final int MAX_NOTEBOOK_BYTES = 16 << 20;
    private static final Pattern IGNORED_NAMES =
            Pattern.compile("\\.(?!github$|gitlab-ci\\.|env).*|node_modules|venv|site-packages|__pycache__|target");
    private static final Pattern OTHER_SOURCES =
            Pattern.compile("Kustomization|env\\.[a-z]+|\\.env.*|.*\\.(env|tf|tfvars|ipynb)");

    private final Map<String, String> texts = new TreeMap<>();
    private final Map<String, List<String>> pathsByName = new HashMap<>();
    private final Map<String, String> unread = new TreeMap<>();
    private final List<String> commandFiles;
    private final Map<String, Boolean> namedByCommandFiles = new HashMap<>();

    RepositoryIndex(Path folder) {
        Path root = folder.toAbsolutePath().normalize();
        for (Path file : files(root)) {
            String path = pathOf(root, file);
            texts.put(path, read(file, path));
            pathsByName
                    .computeIfAbsent(RelativePathStrings.nameOf(path), name -> new ArrayList<>())
                    .add(path);
        }
        commandFiles = new ArrayList<>(where(ShellCommandFinder::reads));
    }

    /**
     * Lists the files under a folder that may be Berth's inputs or may refer to them, as a Makefile does. Symbolic
     * links to folders are not followed.
     */
    public static List<Path> files(Path folder) {
        Path root = folder.toAbsolutePath().normalize();
        List<Path> found = new ArrayList<>();
        Deque<File> folders = new ArrayDeque<>(List.of(root.toFile()));
        for (int seen = 0; !folders.isEmpty(); ) {
            for (File entry : requireNonNullElse(folders.pop().listFiles(), new File[0])) {
                if (++seen > MOST_FILES) {
                    throw new InputException(
                            root.toString(),
                            "There are more than " + MOST_FILES + " files here. Choose a folder further down.");
                }
                if (IGNORED_NAMES.matcher(entry.getName()).matches()) {
                    continue;
                }
                if (entry.isDirectory() && !Files.isSymbolicLink(entry.toPath())) {
                    if (!new File(entry, "pyvenv.cfg").exists()) {
                        folders.push(entry);
                    }
                } else if (ShellCommandFinder.needsShebang(entry.getName())) {
                    if (entry.isFile() && beginsAsShellScript(entry)) {
                        found.add(entry.toPath());
                    }
                } else if (isWorthReading(pathOf(root, entry.toPath())) && (entry.isFile() || !entry.exists())) {
                    found.add(entry.toPath());
                }
            }
        }
        Collections.sort(found);
        return found;
    }

    private static boolean beginsAsShellScript(File file) {
        try (InputStream in = Files.newInputStream(file.toPath())) {
            return new String(in.readNBytes(SHEBANG_BYTES), UTF_8).matches("(?s)#![^\\n]*\\b(ba)?sh\\b.*");
        } catch (IOException unreadable) {
            return false;
        }
    }

    private static String pathOf(Path root, Path file) {
        return root.relativize(file).toString().replace(File.separatorChar, '/');
    }

    /**
     * Returns whether a file may, by its name, be an input of Berth or refer to one. A CSV file may be a list of node
     * prices, but counts only if its name contains {@code price}, because repositories also hold large data sets as
     * CSV.
     */
    private static boolean isWorthReading(String path) {
        String name = RelativePathStrings.nameOf(path);
        if (FileType.PRICE_LIST.matches(name)) {
            return name.toLowerCase(Locale.ROOT).contains("price");
        }
        return FileType.of(name).isPresent()
                || ShellCommandFinder.reads(path)
                || OTHER_SOURCES.matcher(name).matches()
                || PinnedRayVersionFinder.FILES.matcher(name).matches();
    }

    /**
     * Returns a file's text, or only its first MiB if it is too large or cannot be decoded. That is enough to match it
     * with a cluster; a later plan reports the file as unread.
     */
    private String read(Path file, String path) {
        String why = "It is larger than 1 MiB.";
        try {
            if (file.toFile().length() <= (path.endsWith(".ipynb") ? MAX_NOTEBOOK_BYTES : MAX_FILE_BYTES)) {
                return new LocalTextFiles().read(file).text();
            }
        } catch (InputException noText) {
            why = String.valueOf(noText.getMessage());
        }
        if (file.toFile().length() <= MAX_FILE_BYTES || !path.matches(".*\\.(json|lock)")) {
            unread.put(path, why);
        }
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(MAX_FILE_BYTES), UTF_8);
        } catch (IOException unreadable) {
            return "";
        }
    }

    @Override
    public Optional<String> text(String path) {
        return Optional.ofNullable(texts.get(path));
    }

    @Override
    public List<String> filesIn(String folder) {
        return where(path -> RelativePathStrings.folderOf(path).equals(folder));
    }

    Collection<String> paths() {
        return texts.keySet();
    }

    @Override
    public List<String> endingWith(String steps) {
        return Lists.filter(
                pathsByName.getOrDefault(RelativePathStrings.nameOf(steps), List.of()),
                path -> ("/" + path).endsWith("/" + steps));
    }

    /** Returns a file's text; empty if there is no such file. */
    String textOf(String path) {
        return texts.getOrDefault(path, "");
    }

    /** Returns a pattern for a text that has {@code later} after {@code first}. It tries only the first match of that, and so takes linear time. */
    static String inOrder(String first, String later) {
        return "\\A(?>[\\s\\S]*?(?:" + first + "))[\\s\\S]*?(?:" + later + ")";
    }

    boolean holds(String path, Pattern content) {
        return content.matcher(textOf(path)).find();
    }

    /** Returns group 1 of the first match in a file; empty if there is none. */
    String firstGroup(Pattern pattern, String file) {
        return pattern.matcher(textOf(file))
                .results()
                .findFirst()
                .map(found -> found.group(1))
                .orElse("");
    }

    List<String> where(Predicate<String> pathTest) {
        return Lists.filter(texts.keySet(), pathTest);
    }

    /** Returns whether a script, Makefile, workflow or document has the name of a file, with any folder. */
    boolean isNamedByACommandFile(String path) {
        return namedByCommandFiles.computeIfAbsent(RelativePathStrings.nameOf(path), name -> {
            Pattern wholeName = Pattern.compile("(?<![\\w.-])" + Pattern.quote(name) + "(?![\\w-])");
            return commandFiles.stream().anyMatch(file -> textOf(file).contains(name) && holds(file, wholeName));
        });
    }

    /** Removes the files that match, as if the repository did not hold them. */
    void forget(Predicate<String> pathTest) {
        texts.keySet().removeIf(pathTest);
        unread.keySet().retainAll(texts.keySet());
        commandFiles.retainAll(texts.keySet());
        pathsByName.values().forEach(paths -> paths.retainAll(texts.keySet()));
    }

    /** Returns the scripts, Makefiles, workflows and documents. */
    List<String> commandFiles() {
        return commandFiles;
    }

    /** Returns the files that could not be read in full, as a map from path to reason. */
    Map<String, String> unread() {
        return unread;
    }
}
