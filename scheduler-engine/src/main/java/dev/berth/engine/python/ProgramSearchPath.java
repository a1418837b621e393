package dev.berth.engine.python;

import dev.berth.engine.format.document.DocumentParser;
import dev.berth.engine.python.config.ProgramFiles;
import dev.berth.engine.python.library.LibraryModelCatalog;
import dev.berth.engine.python.syntax.ManifestArgumentLocation;
import dev.berth.engine.python.syntax.ParsedScript;
import dev.berth.engine.python.syntax.PyValueLocation;
import dev.berth.engine.python.syntax.ShellOrConfigValueLocation;
import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.text.SourceMappedText;
import dev.berth.engine.text.SourceText;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds a Python program's scripts, modules and data files by trying a list of folders and ConfigMaps in order. */
final class ProgramSearchPath {
    /** A script that was found, with the path that matched and the search root (a folder or the ConfigMaps) that holds it. */
    record Found(ParsedScript script, String path, Root root) {}

    /**
     * One entry of the search path, such as a folder or the ConfigMaps. Given a relative path, it returns that file's
     * text if it has the file.
     */
    interface Root extends Function<String, Optional<SourceMappedText>> {}

    private static final int LONGEST_PATH = 1024;

    /** A data file is not read if its path starts with this, that is, if it climbs three or more folders above the code. */
    private static final String TOO_FAR_UP = "../../../";

    private final List<Root> roots;

    ProgramSearchPath(List<Root> roots) {
        this.roots = roots;
    }

    Optional<ParsedScript> module(String path) {
        return find(path).map(Found::script);
    }

    /** Returns Berth's built-in library models, plus those in the first {@code berth-libraries.yaml} found in the search folders. */
    LibraryModelCatalog libraryModels() {
        return LibraryModelCatalog.of(roots.stream()
                .flatMap(root -> root.apply(LibraryModelCatalog.FILE).stream())
                .findFirst());
    }

    /** Finds a Python script by the path that a command gives. */
    Optional<Found> script(String path) {
        return candidates(path).flatMap(each -> find(each).stream()).findFirst();
    }

    /** Finds a file such as a shell script or a config file, by the path that a command or a program gives. */
    Optional<SourceMappedText> text(String path) {
        return candidates(path)
                .filter(each -> !each.startsWith(TOO_FAR_UP))
                .flatMap(each -> roots.stream().flatMap(root -> root.apply(each).stream()))
                .findFirst();
    }

    /**
     * Returns the relative paths to try in the repository. An absolute path refers to the container, so each suffix is
     * tried, longest first: {@code /app/src/a.py} gives {@code app/src/a.py}, {@code src/a.py} and {@code a.py}.
     */
    private static Stream<String> candidates(String path) {
        if (path.length() > LONGEST_PATH) {
            return Stream.empty();
        }
        if (path.startsWith(ProgramFiles.WORKING_DIRECTORY + "/")) {
            return Stream.of(normalised("./" + path.substring(ProgramFiles.WORKING_DIRECTORY.length() + 1)));
        }
        String whole = normalised(path);
        if (!path.startsWith("/")) {
            return Stream.of(whole);
        }
        return IntStream.range(0, whole.length())
                .filter(index -> whole.charAt(index) == '/')
                .mapToObj(slash -> whole.substring(slash + 1));
    }

    private Optional<Found> find(String path) {
        return roots.stream()
                .flatMap(root -> root.apply(path).map(text -> new Found(ParsedScript.of(text), path, root)).stream())
                .findFirst();
    }

    /** Wraps the code that a command gives with {@code python -c} or a here-document. */
    Found inline(String code, PyValueLocation at) {
        return new Found(ParsedScript.of(placed(code, at)), "", path -> Optional.empty());
    }

    /** Maps code to the file that holds it: line by line where it stands there as it is, and otherwise to its first line. */
    private static SourceMappedText placed(String code, PyValueLocation at) {
        PyValueLocation origin = at;
        while (origin instanceof PyValueLocation.Derived derived) {
            origin = derived.from();
        }
        SourceText file = fileOf(origin).orElse(null);
        int start = origin.location().start();
        if (file == null) {
            return new SourceMappedText(code, new SourceText(at.location().file(), code), offset -> offset, false);
        }
        boolean isVerbatim = file.text().startsWith(code, start);
        return new SourceMappedText(code, file, offset -> isVerbatim ? start + offset : start, false);
    }

    private static Optional<SourceText> fileOf(PyValueLocation place) {
        if (place instanceof ManifestArgumentLocation given) {
            return Optional.of(DocumentParser.excerpt(given.scalar()).file());
        }
        if (place instanceof ShellOrConfigValueLocation inScript) {
            return Optional.of(inScript.file().file());
        }
        return place instanceof SyntaxNode node ? Optional.of(node.script.file()) : Optional.empty();
    }

    /** Returns a lookup that tries the script's own folder first, as Python's imports do. */
    ProgramSearchPath beside(Found script) {
        String folder = folderOf(script.path);
        return new ProgramSearchPath(
                Stream.concat(Stream.<Root>of(path -> script.root.apply(folder + path)), roots.stream())
                        .toList());
    }

    /** Returns a search path that looks in the working directory {@code folder} first, and then in this path's folders. */
    ProgramSearchPath within(String folder) {
        Root inside = path -> text(folder + path);
        // The default working directory is this path's own folders, which would only be searched twice.
        return (folder.isEmpty() || folder.equals(ProgramFiles.WORKING_DIRECTORY + "/"))
                ? this
                : new ProgramSearchPath(
                        Stream.concat(Stream.of(inside), roots.stream()).toList());
    }

    /** Returns the path up to and including its last separator. */
    static String folderOf(String path) {
        return path.substring(0, Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
    }

    static String nameOf(String path) {
        return path.substring(folderOf(path).length());
    }

    /** Returns the path without {@code .} steps, and with each {@code ..} applied where it can be. */
    static String normalised(String path) {
        Deque<String> steps = new ArrayDeque<>();
        for (String step : path.replace('\\', '/').split("/", -1)) {
            if (step.equals("..") && !steps.isEmpty() && !steps.getLast().equals("..")) {
                steps.removeLast();
            } else if (!step.equals(".") && (!step.isEmpty() || steps.isEmpty())) {
                steps.add(step);
            }
        }
        return String.join("/", steps);
    }
}
