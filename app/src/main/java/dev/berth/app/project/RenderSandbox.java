package dev.berth.app.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.input.FileType;
import dev.berth.engine.input.InputException;
import dev.berth.engine.input.InputLimits;
import dev.berth.engine.text.Location;
import dev.berth.engine.text.SourceText;
import dev.berth.service.failure.FailureMessages;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The files of one rendering. A renderer sees only a copy of them, so it renders edits and revisions alike, and changes nothing. */
final class RenderSandbox {
    private static final int MOST_FILES = 5_000;
    private static final int MOST_REMEMBERED = 32;

    /** What renderers printed lately, by all that went in. */
    static final class Memory {
        private final Map<List<Object>, String> printed = new ConcurrentHashMap<>();
    }

    private final Map<Path, byte[]> files = new LinkedHashMap<>();
    private final List<SourceText> kept = new ArrayList<>();
    private final FileTree tree;
    private final UnaryOperator<SourceText> latest;
    private final Location blamed;
    private long size;

    RenderSandbox(FileTree tree, UnaryOperator<SourceText> latest, Location blamed) {
        this.tree = tree;
        this.latest = latest;
        this.blamed = blamed;
    }

    List<SourceText> kept() {
        return kept;
    }

    SourceText text(Path file) {
        return latest.apply(tree.text(file));
    }

    /** Adds a file that findings may point at, if it is text. It overrides those added before. */
    void keep(Path file) {
        if (files.containsKey(file)) {
            return;
        }
        if (isSource(FileTree.name(file))) {
            SourceText text = text(file);
            kept.add(text);
            add(file, text.text().getBytes(UTF_8));
        } else {
            add(file, tree.bytes(file));
        }
    }

    void add(Path file, byte[] bytes) {
        files.put(file, bytes);
        size += bytes.length;
        if (files.size() > MOST_FILES || size > InputLimits.FILE_CHARACTERS) {
            throw new InputException(
                    blamed,
                    "This takes more than " + MOST_FILES + " files, or " + (InputLimits.FILE_CHARACTERS >> 20)
                            + " MiB, to render.");
        }
    }

    void drop(Predicate<Path> which) {
        files.keySet().removeIf(which);
    }

    /** Where the copy of a path is. */
    static Path copy(Path top, Path path) {
        Path whole = path.toAbsolutePath().normalize();
        return top.resolve(requireNonNull(whole.getRoot()).relativize(whole));
    }

    /** What a program prints, given the folder of the copies; or a refusal in its own words. */
    String render(String tool, Object arguments, Memory memory, Function<Path, ExternalProgram.Ended> run) {
        List<Object> key = new ArrayList<>(List.of(tool, arguments));
        files.forEach((file, bytes) -> key.add(List.of(file, ByteBuffer.wrap(bytes))));
        if (memory.printed.size() > MOST_REMEMBERED) {
            memory.printed.clear();
        }
        String known = memory.printed.get(key);
        String printed = known != null ? known : render(tool, run);
        memory.printed.put(key, printed);
        return printed;
    }

    private String render(String tool, Function<Path, ExternalProgram.Ended> run) {
        Path top = null;
        try {
            top = Files.createTempDirectory("berth").toRealPath();
            for (Map.Entry<Path, byte[]> file : files.entrySet()) {
                Files.createDirectories(FileTree.parent(copy(top, file.getKey())));
                Files.write(copy(top, file.getKey()), file.getValue());
            }
            ExternalProgram.Ended ended = run.apply(top);
            if (ended.status() != 0) {
                throw new InputException(
                        blamed,
                        tool + " says: "
                                + ended.complaint().replace(top.toString(), "").replaceAll("\\s*\\R\\s*", " "));
            }
            return ended.text();
        } catch (IOException failed) {
            throw new InputException(
                    blamed, "Cannot copy the files for " + tool + ". " + FailureMessages.describe(failed) + ".");
        } finally {
            if (top != null) {
                delete(top.toFile());
            }
        }
    }

    private static void delete(File file) {
        Stream.of(requireNonNullElse(file.listFiles(), new File[0])).forEach(RenderSandbox::delete);
        if (!file.delete()) {
            file.deleteOnExit();
        }
    }

    /** Whether a file of this name is text that a chart, an overlay or a program may be made of. */
    static boolean isSource(String name) {
        return KustomizeRenderer.NAMES.contains(name)
                || FileType.of(name).filter(type -> type != FileType.PRICE_LIST).isPresent();
    }
}
