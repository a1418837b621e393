package dev.berth.engine.python;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.document.FileResolver;
import dev.berth.engine.format.kind.RemoteWorkingDirHint;
import dev.berth.engine.text.SourceMappedText;
import dev.berth.engine.text.SourceText;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the files of a scenario's programs, in the inputs, their ConfigMaps and the repository, and remembers what it found. */
final class ProgramFileFinder {
    private final List<SourceText> scripts;
    private final FileResolver files;
    private final ProgramOptions options;
    private final ConfigMapsAndHeadVariables pods;

    /**
     * The names of the files that some program has run, imported or read. An input script listed here is not run again
     * as a program of its own.
     */
    final Set<String> reached = new HashSet<>();

    /** The lookups that found no file. Each import tries every folder of the search path, and many of those overlap. */
    private final Set<List<String>> absent = new HashSet<>();

    /** One message for each file that the current program asked for and that exists but could not be read. */
    final Set<String> unreadable = new LinkedHashSet<>();

    /**
     * A phrase for messages that says where the current job's code comes from, such as a remote {@code working_dir};
     * null if the code is local.
     */
    @Nullable
    String remoteCode;

    ProgramFileFinder(
            List<SourceText> scripts, FileResolver files, ProgramOptions options, ConfigMapsAndHeadVariables pods) {
        this.scripts = scripts;
        this.files = files;
        this.options = options;
        this.pods = pods;
    }

    ProgramSearchPath lookup(String from, @Nullable DocumentValue runtimeEnv) {
        String folder = runtimeEnv == null ? null : runtimeEnv.textAt("working_dir");
        remoteCode = RemoteWorkingDirHint.of(runtimeEnv).orElse(null);
        return new ProgramSearchPath(roots(from)).within(folder == null || folder.contains("://") ? "" : folder + "/");
    }

    List<ProgramSearchPath.Root> roots(String from) {
        List<ProgramSearchPath.Root> roots = new ArrayList<>();
        options.folders().forEach(folder -> roots.add(folder(folder + "/_", "")));
        roots.add(pods::file);
        files.pathsToRoot(from).forEach(way -> roots.add(folder(from, way)));
        // As a last resort, accept any input script whose path ends with the wanted path, because the user may have
        // opened it from any folder.
        roots.add(path -> reach(scripts.stream()
                .filter(script -> ("/" + ProgramSearchPath.normalised(script.name())).endsWith("/" + path))
                .findFirst()));
        return roots;
    }

    ProgramSearchPath.Root folder(String from, String way) {
        return path -> reach(givenScript(from, way + path).or(() -> readUnlessAbsent(from, way + path)));
    }

    private Optional<SourceText> givenScript(String from, String path) {
        if (scripts.isEmpty()) {
            return Optional.empty();
        }
        String name = nameFrom(from, path);
        return Lists.first(
                scripts, script -> ProgramSearchPath.normalised(script.name()).equals(name));
    }

    private static String nameFrom(String from, String path) {
        return ProgramSearchPath.normalised(from + "/../" + path);
    }

    private Optional<SourceText> readUnlessAbsent(String from, String path) {
        List<String> lookup = List.of(from, path);
        try {
            return absent.contains(lookup) ? Optional.empty() : Optional.of(files.resolve(from, path));
        } catch (FileNotFoundException notThere) {
            absent.add(lookup);
        } catch (IOException cannot) {
            unreadable.add(code(nameFrom(from, path)) + " cannot be read. " + cannot.getMessage());
        }
        return Optional.empty();
    }

    /** Returns a message that explains why the file lookup just made for {@code name} found nothing. */
    String whyMissing(String name) {
        return takeUnreadable().stream()
                .findFirst()
                .orElse(name + " was not found"
                        + (remoteCode == null ? ". Open it too, or say with `--code` where it is" : ": " + remoteCode));
    }

    List<String> takeUnreadable() {
        List<String> reasons = List.copyOf(unreadable);
        unreadable.clear();
        return reasons;
    }

    private Optional<SourceMappedText> reach(Optional<SourceText> file) {
        file.ifPresent(found -> reached.add(found.name()));
        return file.map(SourceMappedText::of);
    }
}
