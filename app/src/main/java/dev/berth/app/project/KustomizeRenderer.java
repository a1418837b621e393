package dev.berth.app.project;

import static dev.berth.engine.wording.Words.quote;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.format.document.DocumentParser;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.render.RenderedManifest;
import dev.berth.engine.format.render.Renderer;
import dev.berth.engine.input.InputException;
import dev.berth.engine.text.Location;
import dev.berth.engine.text.SourceText;
import dev.berth.service.files.UserFiles;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** {@code kustomize build}, or kubectl's, on local files alone and with no plugins. */
record KustomizeRenderer(Path folder, FileTree tree, Map<String, String> environment, RenderSandbox.Memory memory)
        implements Renderer {
    static final List<String> NAMES = List.of("kustomization.yaml", "kustomization.yml", "Kustomization");
    private static final List<String> BASES = List.of("resources", "bases", "components");
    private static final List<String> PLUGINS = List.of("generators", "transformers", "validators");

    /** The keys under which kustomize loads a file, and would fetch an address. Case means nothing to it. */
    private static final Pattern LOADS =
            Pattern.compile("(?i)paths?|files|envs?|crds|configurations|patches|patchesStrategicMerge|targetFilePath");

    static Optional<Path> fileOf(FileTree tree, Path folder) {
        return Lists.first(Lists.map(NAMES, folder::resolve), tree::isFile);
    }

    /** The entries of a kustomization that name what it builds on. */
    static List<DocumentValue> bases(DocumentValue root) {
        return listed(root, BASES);
    }

    private static List<DocumentValue> listed(DocumentValue root, List<String> keys) {
        return keys.stream()
                .flatMap(key ->
                        root.entries().stream().filter(entry -> entry.key().equalsIgnoreCase(key) && !entry.isNull()))
                .flatMap(entry -> entry.items().stream())
                .toList();
    }

    @Override
    public RenderedManifest render(UnaryOperator<SourceText> latest) {
        Path file =
                fileOf(tree, folder).orElseThrow(() -> FileTree.refuse(folder, "There is no kustomization.yaml here."));
        Location blamed = Location.startOf(file.toString());
        RenderSandbox stage = new RenderSandbox(tree, latest, blamed);
        collect(stage, file, new HashSet<>());
        String printed = stage.render("kustomize", folder, memory, top -> {
            Optional<ExternalProgram> own = ExternalProgram.find("kustomize", environment);
            // With no PATH it finds no Git, whatever it takes for a remote base.
            return own.or(() -> ExternalProgram.find("kubectl", environment))
                    .orElseThrow(
                            () -> new InputException(
                                    blamed,
                                    "An overlay is rendered with kustomize. Install `kustomize` or `kubectl` (https://kubectl.docs.kubernetes.io/installation/), and put it on the PATH."))
                    .with("PATH", top.resolve(".none").toString())
                    .run(
                            top,
                            List.of(
                                    own.isPresent() ? "build" : "kustomize",
                                    RenderSandbox.copy(top, folder).toString()),
                            blamed);
        });
        return new RenderedManifest(
                RenderedManifest.Tool.KUSTOMIZE,
                new SourceText(folder.resolve("(rendered by kustomize)").toString(), printed),
                stage.kept(),
                null);
    }

    @Override
    public boolean mayUse(String file) {
        RenderSandbox stage = new RenderSandbox(tree, UnaryOperator.identity(), Location.startOf(folder.toString()));
        try {
            fileOf(tree, folder).ifPresent(top -> collect(stage, top, new HashSet<>()));
        } catch (InputException broken) {
            // What the rest of it names is not known.
            return true;
        }
        return stage.kept().stream()
                .anyMatch(kept -> UserFiles.realName(kept.name()).equals(file));
    }

    private void collect(RenderSandbox stage, Path file, Set<Path> seen) {
        if (!seen.add(file)) {
            return;
        }
        List<DocumentValue> roots = DocumentParser.parse(stage.text(file));
        for (DocumentValue base :
                roots.stream().flatMap(root -> bases(root).stream()).toList()) {
            Path path = local(file, base, base.text());
            if (tree.isFile(path)) {
                stage.keep(path);
            } else {
                collect(
                        stage,
                        fileOf(tree, path)
                                .orElseThrow(
                                        () -> base.refuse(
                                                quote(base.text())
                                                        + " is no file here, and no folder with a kustomization. Berth fetches no remote base: `kustomize localize` makes a copy.")),
                        seen);
            }
        }
        stage.keep(file);
        for (DocumentValue root : roots) {
            loaded(stage, file, root, false);
            for (DocumentValue plugin : listed(root, PLUGINS)) {
                boolean inline = plugin.text().contains("\n") || plugin.text().startsWith("{");
                Path path = inline ? file : local(file, plugin, plugin.text());
                if (!tree.isFile(path)) {
                    throw plugin.refuse(
                            "Berth takes a generator or a transformer only from a file here, or written in place.");
                }
                stage.keep(path);
                (inline ? DocumentParser.parseEmbedded(plugin) : DocumentParser.parse(stage.text(path)))
                        .forEach(settings -> loaded(stage, file, settings, false));
            }
        }
    }

    /** One that is missing is left for kustomize to report. */
    private void loaded(RenderSandbox stage, Path file, DocumentValue value, boolean loads) {
        if (value.isMapping()) {
            value.entries()
                    .forEach(entry -> loaded(
                            stage, file, entry, LOADS.matcher(entry.key()).matches()));
        } else if (value.isList()) {
            value.items().forEach(item -> loaded(stage, file, item, loads));
        } else if (loads
                && !value.text().strip().contains("\n")
                && !value.text().startsWith("{")) {
            for (String name : List.of(value.text(), value.text().replaceFirst("^[^=]*=", ""))) {
                Path path = local(file, value, name);
                if (!name.startsWith("/") && tree.isFile(path)) {
                    stage.keep(path);
                }
            }
        }
    }

    private static Path local(Path file, DocumentValue written, String name) {
        if (name.contains("://") || name.startsWith("git@") || name.startsWith("github.com")) {
            throw written.refuse(
                    "Berth fetches nothing that a kustomization names. `kustomize localize` makes a copy of "
                            + quote(name) + ".");
        }
        return ProjectFileReader.path(file, written, name);
    }
}
