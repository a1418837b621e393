package dev.berth.engine.python;

import dev.berth.engine.format.document.DocumentParser;
import dev.berth.engine.python.library.ModelCatalog;
import dev.berth.engine.python.syntax.ManifestValuePlace;
import dev.berth.engine.python.syntax.ParsedScript;
import dev.berth.engine.python.syntax.ValuePlace;
import dev.berth.engine.text.Excerpt;
import dev.berth.engine.text.SourceText;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds a program's files. */
final class ModuleLookup {
    /** A script, and the path by which it was found. */
    record Found(ParsedScript script, String path, Root root) {}

    /** Where relative paths are tried: a folder, or the ConfigMaps. */
    interface Root extends Function<String, Optional<Excerpt>> {}

    private static final int LONGEST_PATH = 1024;

    private final List<Root> roots;

    ModuleLookup(List<Root> roots) {
        this.roots = roots;
    }

    Optional<ParsedScript> module(String path) {
        return find(path).map(Found::script);
    }

    /** Returns the library models, with those of the first root that has a file of them. */
    ModelCatalog libraryModels() {
        return ModelCatalog.of(roots.stream()
                .flatMap(root -> root.apply(ModelCatalog.FILE).stream())
                .findFirst());
    }

    /** An absolute path is the container's, so each of its endings is tried, the longest first. */
    Optional<Found> script(String path) {
        String rest = path.length() > LONGEST_PATH ? "" : normalised(path);
        Optional<Found> found = path.startsWith("/") ? Optional.empty() : find(rest);
        while (found.isEmpty() && path.startsWith("/") && rest.contains("/")) {
            rest = rest.substring(rest.indexOf('/') + 1);
            found = find(rest);
        }
        return found;
    }

    private Optional<Found> find(String path) {
        return roots.stream()
                .flatMap(root -> root.apply(path).map(text -> new Found(ParsedScript.of(text), path, root)).stream())
                .findFirst();
    }

    /** Code that stands in a command. */
    Found inline(String code, ValuePlace at) {
        return new Found(
                ParsedScript.of(new Excerpt(
                        code,
                        at instanceof ManifestValuePlace given
                                ? DocumentParser.excerpt(given.scalar()).file()
                                : new SourceText(at.location().file(), code),
                        offset ->
                                at instanceof ManifestValuePlace ? at.location().start() : offset,
                        false)),
                "",
                path -> Optional.empty());
    }

    /** With a script's own folder first, as Python has it. */
    ModuleLookup beside(Found script) {
        String folder = folderOf(script.path);
        return new ModuleLookup(Stream.concat(Stream.<Root>of(path -> script.root.apply(folder + path)), roots.stream())
                .toList());
    }

    /** With a working folder first. */
    ModuleLookup within(String folder) {
        Root inside = path -> script(folder + path).map(found -> found.script.excerpt());
        return folder.isEmpty()
                ? this
                : new ModuleLookup(
                        Stream.concat(Stream.of(inside), roots.stream()).toList());
    }

    /** Up to and with the last separator. */
    static String folderOf(String path) {
        return path.substring(0, Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
    }

    static String nameOf(String path) {
        return path.substring(folderOf(path).length());
    }

    /** A path without the steps that cancel out. */
    static String normalised(String path) {
        Deque<String> steps = new ArrayDeque<>();
        for (String step : path.split("[/\\\\]", -1)) {
            if (step.equals("..") && !steps.isEmpty() && !steps.getLast().equals("..")) {
                steps.removeLast();
            } else if (!step.equals(".") && (!step.isEmpty() || steps.isEmpty())) {
                steps.add(step);
            }
        }
        return String.join("/", steps);
    }
}
