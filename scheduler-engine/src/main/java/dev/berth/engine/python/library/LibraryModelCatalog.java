package dev.berth.engine.python.library;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.input.InputException;
import dev.berth.engine.python.value.TracedValue;
import dev.berth.engine.text.SourceMappedText;
import dev.berth.engine.text.SourceText;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The YAML library models available to one program, each of which describes what a library such as vLLM requests from
 * Ray. The repository's own models take precedence over Berth's built-in ones.
 */
public final class LibraryModelCatalog {
    /** The file beside a program's code, or in a folder above it, that holds the repository's own models. */
    public static final String FILE = "berth-libraries.yaml";

    /**
     * Maps each built-in model file to the Python packages that it describes. A file is loaded only when a program uses
     * one of those packages.
     */
    static final Map<String, List<String>> SHIPPED = Map.of(
            "vllm.yaml", List.of("vllm"),
            "sglang.yaml", List.of("sglang"),
            "verl.yaml", List.of("verl"),
            "openrlhf.yaml", List.of("openrlhf"),
            "rllib.yaml", List.of("ray.rllib", "ray.tune"),
            "ray-data-llm.yaml", List.of("ray.data.llm"),
            "xgboost-ray.yaml", List.of("xgboost_ray"));

    private static final Map<String, LibraryModelFile> LOADED = new ConcurrentHashMap<>();

    /** A command line that matched a library model entry, such as {@code vllm serve}, with the arguments that follow the matched words. */
    public static final class Command {
        final LibraryModelFile model;
        final ModelledCallable entry;
        final List<TracedValue> arguments;

        private Command(LibraryModelFile model, ModelledCallable entry, List<TracedValue> arguments) {
            this.model = model;
            this.entry = entry;
            this.arguments = arguments;
        }
    }

    private final List<LibraryModelFile> own;

    private LibraryModelCatalog(List<LibraryModelFile> own) {
        this.own = own;
    }

    /**
     * Creates a catalog from the repository's {@code berth-libraries.yaml}, if there is one. Throws
     * {@link InputException} if that file is malformed.
     */
    public static LibraryModelCatalog of(Optional<SourceMappedText> file) {
        return new LibraryModelCatalog(file.map(LibraryModelCatalog::asFile)
                .map(LibraryModelFileReader::read)
                .orElse(List.of()));
    }

    /** Pads a model that is embedded in a ConfigMap with leading blank lines, so that errors report the line number in the manifest. */
    private static SourceText asFile(SourceMappedText excerpt) {
        int start = excerpt.inFile().applyAsInt(0);
        int linesAbove = excerpt.file().locate(start, start).line() - 1;
        return new SourceText(excerpt.file().name(), "\n".repeat(linesAbove) + excerpt.text());
    }

    /**
     * Whether a model in the repository's {@code berth-libraries.yaml} covers the Python module at this path. If so,
     * the model is used and the module's source is not read.
     */
    public boolean replacesModule(String path) {
        if (own.isEmpty()) {
            return false;
        }
        String module = path.replaceFirst("(/__init__)?\\.py$", "").replace('/', '.');
        return own.stream().anyMatch(model -> model.covers(module));
    }

    /** Returns the library models that may describe a name such as {@code vllm.LLM}, the repository's own first. */
    List<LibraryModelFile> modelsFor(String dottedName) {
        List<LibraryModelFile> models = new ArrayList<>(own);
        SHIPPED.forEach((file, packages) -> {
            if (packages.stream().anyMatch(name -> LibraryModelFile.isWithin(dottedName, name))) {
                models.add(LOADED.computeIfAbsent(file, LibraryModelCatalog::load));
            }
        });
        return models;
    }

    /**
     * Finds the model of a command.
     *
     * @param program the words that name what is run: {@code vllm}, {@code python -m verl.trainer.main_ppo} or {@code python launch.py}
     * @param rest the words after those
     */
    public Optional<Command> command(List<String> program, List<TracedValue> rest) {
        List<String> typed = Stream.concat(
                        program.stream(), rest.stream().map(word -> requireNonNullElse(word.text(), "")))
                .toList();
        for (LibraryModelFile model : modelsFor(program.get(program.size() - 1))) {
            for (ModelledCallable entry : model.entries().values()) {
                for (List<String> words : entry.commands()) {
                    if (words.size() >= program.size()
                            && words.size() <= typed.size()
                            && words.equals(typed.subList(0, words.size()))) {
                        return Optional.of(
                                new Command(model, entry, rest.subList(words.size() - program.size(), rest.size())));
                    }
                }
            }
        }
        return Optional.empty();
    }

    /**
     * Whether the command is described by the repository's {@code berth-libraries.yaml} rather than by a built-in
     * model. The arguments are as for {@link #command}.
     */
    public boolean hasOwnCommand(List<String> program, List<TracedValue> rest) {
        return command(program, rest).filter(found -> own.contains(found.model)).isPresent();
    }

    static LibraryModelFile load(String file) {
        try (InputStream in =
                requireNonNull(LibraryModelCatalog.class.getResourceAsStream("/dev/berth/engine/libraries/" + file))) {
            return LibraryModelFileReader.read(new SourceText(file, new String(in.readAllBytes(), UTF_8)))
                    .get(0);
        } catch (IOException brokenJar) {
            throw new UncheckedIOException(brokenJar);
        }
    }
}
