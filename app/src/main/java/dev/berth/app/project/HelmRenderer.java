package dev.berth.app.project;

import static dev.berth.engine.wording.Words.quote;
import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.format.document.DocumentParser;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.render.RenderedManifest;
import dev.berth.engine.format.render.Renderer;
import dev.berth.engine.input.FileType;
import dev.berth.engine.input.InputException;
import dev.berth.engine.text.SourceText;
import dev.berth.service.files.UserFiles;
import dev.berth.service.project.Project;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** {@code helm template}, with no plugins, no post-renderer and no cluster. */
record HelmRenderer(Project.Chart chart, FileTree tree, Map<String, String> environment, RenderSandbox.Memory memory)
        implements Renderer {
    static final String CHART = "Chart.yaml";
    static final String VALUES = "values.yaml";
    private static final String CHARTS = "charts";
    private static final String LOCK = "Chart.lock";
    private static final String LOCAL = "file://";
    private static final String ALLOWED = "BERTH_CHART_SOURCES";

    /** A schema may name others by their addresses, which Helm would fetch. */
    private static final String NO_SCHEMAS = "--skip-schema-validation";

    private static final int DEEPEST = 20;

    @Override
    public RenderedManifest render(UnaryOperator<SourceText> latest) {
        RenderSandbox stage = new RenderSandbox(tree, latest, chart.written());
        boolean local = tree.isFile(chart.folder().resolve(CHART));
        Path defaults = chart.folder().resolve(VALUES);
        if (local) {
            copy(stage, chart.folder(), 0);
            addDependencies(stage, chart.folder(), chart.folder(), 0);
            if (tree.isFile(defaults)) {
                stage.keep(defaults);
            }
        } else {
            checkReference();
        }
        chart.values().forEach(stage::keep);
        // A syntax error is better told with its line than in Helm's words.
        chart.values().forEach(file -> DocumentParser.parse(stage.text(file)));
        String printed =
                stage.render("helm", List.of(chart.reference(), chart.values()), memory, top -> run(top, local));
        Path beside = local ? chart.folder() : Path.of(chart.written().file()).resolveSibling("");
        return new RenderedManifest(
                RenderedManifest.Tool.HELM,
                new SourceText(beside.resolve("(rendered by helm)").toString(), printed),
                stage.kept(),
                local && !chart.values().contains(defaults) ? defaults.toString() : null);
    }

    @Override
    public boolean mayUse(String file) {
        return file.startsWith(UserFiles.realName(chart.folder().toString()) + File.separator)
                || chart.values().stream()
                        .anyMatch(
                                values -> UserFiles.realName(values.toString()).equals(file));
    }

    private ExternalProgram.Ended run(Path top, boolean local) {
        ExternalProgram helm = ExternalProgram.find("helm", environment)
                .orElseThrow(
                        () -> new InputException(
                                chart.written(),
                                "A chart is rendered with Helm. Install `helm` (https://helm.sh/docs/intro/install/), and put it on the PATH."))
                .with("HELM_PLUGINS", top.resolve(".none").toString())
                .with("HELM_NO_PLUGINS", "1")
                .with("KUBECONFIG", top.resolve(".none").toString());
        List<String> arguments = new ArrayList<>(List.of("template", NO_SCHEMAS));
        // The option's value is a line of CSV.
        chart.values()
                .forEach(file -> arguments.add(
                        "--values=\"" + RenderSandbox.copy(top, file).toString().replace("\"", "\"\"") + "\""));
        arguments.addAll(List.of(
                "--", "release", local ? RenderSandbox.copy(top, chart.folder()).toString() : chart.reference()));
        ExternalProgram.Ended ended = helm.run(top, arguments, chart.written());
        if (ended.complaint().contains("unknown flag: " + NO_SCHEMAS)) {
            arguments.remove(NO_SCHEMAS);
            return helm.run(top, arguments, chart.written());
        }
        return ended;
    }

    /** A repository that the user has added to Helm is agreed to; an address must be allowed. */
    private void checkReference() {
        String reference = chart.reference();
        if (reference.contains("://")) {
            if (Stream.of(environment.getOrDefault(ALLOWED, "").split(",", -1))
                    .map(source -> source.strip().replaceFirst("/$", ""))
                    .noneMatch(source -> source.matches(".+://.+") && (reference + "/").startsWith(source + "/"))) {
                throw new InputException(
                        chart.written(),
                        "Helm would connect to " + quote(reference) + " for this chart. To agree, set " + ALLOWED
                                + " to that address.");
            }
        } else if (!reference.matches("\\w[\\w.-]*/\\w[\\w.-]*") || tree.isFolder(chart.folder())) {
            throw new InputException(
                    chart.written(),
                    quote(reference) + " is no folder with a " + CHART + ", and no `repository/chart`.");
        }
    }

    private void copy(RenderSandbox stage, Path folder, int depth) {
        for (Path path : tree.list(folder)) {
            String name = FileTree.name(path);
            if (name.startsWith(".") && !name.equals(".helmignore")) {
                continue;
            }
            if (tree.isFolder(path) && depth < DEEPEST) {
                copy(stage, path, depth + 1);
            } else if (tree.isFile(path)
                    && (FileType.PYTHON.matches(name) || FileTree.name(folder).equals("templates"))) {
                stage.keep(path);
            } else if (tree.isFile(path) && !name.equals("values.schema.json") && !isValues(path)) {
                stage.add(path, tree.bytes(path));
            }
        }
    }

    private boolean isValues(Path path) {
        return path.equals(chart.folder().resolve(VALUES)) || chart.values().contains(path);
    }

    /**
     * A {@code file://} dependency is taken from its folder, as {@code helm dependency update} would pack it, since an archive of it
     * may be stale or of another revision. Downloaded ones are seldom in Git, so today's serve a revision that locks the same versions.
     *
     * @param staged where the renderer finds the chart of {@code folder}
     */
    private void addDependencies(RenderSandbox stage, Path folder, Path staged, int depth) {
        boolean downloads = false;
        for (DocumentValue dependency : dependencies(tree, folder.resolve(CHART))) {
            String repository = requireNonNullElse(dependency.textAt("repository"), "");
            Path source = repository.startsWith(LOCAL)
                    ? ProjectFileReader.path(folder.resolve(CHART), dependency, repository.substring(LOCAL.length()))
                    : null;
            if (source == null || !tree.isFile(source.resolve(CHART))) {
                downloads |= source == null;
            } else if (!source.startsWith(folder.resolve(CHARTS)) && depth < DEEPEST) {
                String name = dependency.require("name").text();
                stage.drop(file -> FileTree.parent(file).equals(staged.resolve(CHARTS))
                        && FileTree.name(file).matches(Pattern.quote(name) + "-v?\\d.*\\.tgz"));
                Path unpacked = staged.resolve(CHARTS)
                        .resolve(FileTree.name(source.toAbsolutePath().normalize()));
                copyAs(stage, source, unpacked, 0);
                addDependencies(stage, source, unpacked, depth + 1);
            }
        }
        if (downloads && tree.isPast()) {
            borrowDownloads(stage, folder, staged);
        }
    }

    private void copyAs(RenderSandbox stage, Path folder, Path staged, int depth) {
        for (Path path : Lists.filter(
                tree.list(folder),
                each -> !FileTree.name(each).matches("\\.(?!helmignore$).*|values\\.schema\\.json"))) {
            if (tree.isFolder(path) && depth < DEEPEST) {
                copyAs(stage, path, staged.resolve(FileTree.name(path)), depth + 1);
            } else if (tree.isFile(path)) {
                stage.add(staged.resolve(FileTree.name(path)), tree.bytes(path));
            }
        }
    }

    private void borrowDownloads(RenderSandbox stage, Path folder, Path staged) {
        FileTree disk = new WorkingTree(null);
        Path archives = folder.resolve(CHARTS);
        if (!disk.isFolder(archives) || !disk.isFile(folder.resolve(CHART))) {
            return;
        }
        for (DocumentValue dependency : dependencies(tree, folder.resolve(CHART))) {
            String name = dependency.require("name").text();
            Predicate<Path> isItsArchive = file -> FileTree.name(file).matches(Pattern.quote(name) + "-v?\\d.*\\.tgz");
            boolean same = Stream.of(CHART, LOCK)
                    .allMatch(file ->
                            pinOf(tree, folder.resolve(file), name).equals(pinOf(disk, folder.resolve(file), name))
                                    || !tree.isFile(folder.resolve(file)));
            boolean present =
                    tree.isFolder(archives) && tree.list(archives).stream().anyMatch(isItsArchive);
            if (same
                    && !present
                    && !String.valueOf(dependency.textAt("repository")).startsWith(LOCAL)) {
                Lists.filter(disk.list(archives), isItsArchive)
                        .forEach(file ->
                                stage.add(staged.resolve(CHARTS).resolve(FileTree.name(file)), disk.bytes(file)));
            }
        }
    }

    /** The version and the repository that a chart's file, or its lock, gives a dependency. */
    private static List<String> pinOf(FileTree from, Path file, String name) {
        return dependencies(from, file).stream()
                .filter(each -> name.equals(each.textAt("name")))
                .map(each -> each.textAt("version") + " " + each.textAt("repository"))
                .toList();
    }

    private static List<DocumentValue> dependencies(FileTree from, Path file) {
        return from.isFile(file)
                ? DocumentParser.parse(from.text(file)).stream()
                        .flatMap(root -> root.itemsAt("dependencies").stream())
                        .toList()
                : List.of();
    }
}
