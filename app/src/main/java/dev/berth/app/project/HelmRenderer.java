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

/** Renders a chart with {@code helm template}, without plugins, a post-renderer or access to a cluster. */
record HelmRenderer(
        Project.Chart chart, FileTree tree, Map<String, String> environment, RenderSandbox.OutputCache outputCache)
        implements Renderer {
    static final String CHART = "Chart.yaml";
    static final String VALUES = "values.yaml";
    private static final String CHARTS = "charts";
    private static final String LOCK = "Chart.lock";
    private static final String FILE_SCHEME = "file://";
    private static final String ALLOWED_SOURCES_VARIABLE = "BERTH_CHART_SOURCES";

    /** Turns off schema validation, because a values schema may refer to URLs that Helm would fetch. */
    private static final String SKIP_SCHEMAS_FLAG = "--skip-schema-validation";

    private static final int MAX_DEPTH = 20;

    @Override
    public RenderedManifest render(UnaryOperator<SourceText> latest) {
        RenderSandbox sandbox = new RenderSandbox(tree, latest, chart.written());
        boolean local = tree.isFile(chart.folder().resolve(CHART));
        Path defaults = chart.folder().resolve(VALUES);
        if (local) {
            copy(sandbox, chart.folder(), 0);
            addDependencies(sandbox, chart.folder(), chart.folder(), 0);
            if (tree.isFile(defaults)) {
                sandbox.addUserFile(defaults);
            }
        } else {
            checkReference();
        }
        chart.values().forEach(sandbox::addUserFile);
        // Parse the values files first, because Berth's error for bad YAML has a line number and is clearer than
        // Helm's.
        chart.values().forEach(file -> DocumentParser.parse(sandbox.text(file)));
        String printed = sandbox.render(
                "helm",
                List.of(chart.reference(), chart.values()),
                outputCache,
                sandboxRoot -> run(sandboxRoot, local));
        Path beside = local ? chart.folder() : Path.of(chart.written().file()).resolveSibling("");
        return new RenderedManifest(
                RenderedManifest.Tool.HELM,
                new SourceText(beside.resolve("(rendered by helm)").toString(), printed),
                sandbox.kept(),
                local && !chart.values().contains(defaults) ? defaults.toString() : null);
    }

    @Override
    public boolean mayUse(String file) {
        return file.startsWith(UserFiles.realName(chart.folder().toString()) + File.separator)
                || chart.values().stream()
                        .anyMatch(
                                values -> UserFiles.realName(values.toString()).equals(file));
    }

    private ExternalProgram.Result run(Path sandboxRoot, boolean local) {
        ExternalProgram helm = ExternalProgram.find("helm", environment)
                .orElseThrow(
                        () -> new InputException(
                                chart.written(),
                                "A chart is rendered with Helm. Install `helm` (https://helm.sh/docs/intro/install/), and put it on the PATH."))
                .with("HELM_PLUGINS", sandboxRoot.resolve(".none").toString())
                .with("HELM_NO_PLUGINS", "1")
                .with("KUBECONFIG", sandboxRoot.resolve(".none").toString());
        List<String> arguments = new ArrayList<>(List.of("template", SKIP_SCHEMAS_FLAG));
        // Helm parses the value of --values as CSV, so quote the path.
        chart.values()
                .forEach(file -> arguments.add("--values=\""
                        + RenderSandbox.pathInSandbox(sandboxRoot, file)
                                .toString()
                                .replace("\"", "\"\"") + "\""));
        arguments.addAll(List.of(
                "--",
                "release",
                local ? RenderSandbox.pathInSandbox(sandboxRoot, chart.folder()).toString() : chart.reference()));
        ExternalProgram.Result result = helm.run(sandboxRoot, arguments, chart.written());
        if (result.errorText().contains("unknown flag: " + SKIP_SCHEMAS_FLAG)) {
            arguments.remove(SKIP_SCHEMAS_FLAG);
            return helm.run(sandboxRoot, arguments, chart.written());
        }
        return result;
    }

    /**
     * Checks that a remote chart may be fetched. A {@code repository/chart} name is accepted, because the user added
     * that repository to Helm; a URL must be listed in {@code BERTH_CHART_SOURCES}.
     */
    private void checkReference() {
        String reference = chart.reference();
        if (reference.contains("://")) {
            if (Stream.of(environment.getOrDefault(ALLOWED_SOURCES_VARIABLE, "").split(",", -1))
                    .map(source -> source.strip().replaceFirst("/$", ""))
                    .noneMatch(source -> source.matches(".+://.+") && (reference + "/").startsWith(source + "/"))) {
                throw new InputException(
                        chart.written(),
                        "Helm would connect to " + quote(reference) + " for this chart. To agree, set "
                                + ALLOWED_SOURCES_VARIABLE + " to that address.");
            }
        } else if (!reference.matches("\\w[\\w.-]*/\\w[\\w.-]*") || tree.isFolder(chart.folder())) {
            throw new InputException(
                    chart.written(),
                    quote(reference) + " is no folder with a " + CHART + ", and no `repository/chart`.");
        }
    }

    private void copy(RenderSandbox sandbox, Path folder, int depth) {
        for (Path path : tree.list(folder)) {
            String name = FileTree.name(path);
            if (name.startsWith(".") && !name.equals(".helmignore")) {
                continue;
            }
            if (tree.isFolder(path) && depth < MAX_DEPTH) {
                copy(sandbox, path, depth + 1);
            } else if (tree.isFile(path)
                    && (FileType.PYTHON.matches(name) || FileTree.name(folder).equals("templates"))) {
                sandbox.addUserFile(path);
            } else if (tree.isFile(path) && !name.equals("values.schema.json") && !isValues(path)) {
                sandbox.add(path, tree.bytes(path));
            }
        }
    }

    private boolean isValues(Path path) {
        return path.equals(chart.folder().resolve(VALUES)) || chart.values().contains(path);
    }

    /**
     * Adds a chart's dependencies to the sandbox. A {@code file://} dependency is copied from its folder, as
     * {@code helm dependency update} would pack it, because an existing archive may be stale or from another revision.
     * Downloaded dependencies are rarely committed, so a past revision uses today's archives if it locks the same
     * versions.
     *
     * @param staged the path in the sandbox of the chart that is in {@code folder}
     */
    private void addDependencies(RenderSandbox sandbox, Path folder, Path staged, int depth) {
        boolean downloads = false;
        for (DocumentValue dependency : dependencies(tree, folder.resolve(CHART))) {
            String repository = requireNonNullElse(dependency.textAt("repository"), "");
            Path source = repository.startsWith(FILE_SCHEME)
                    ? ProjectFileReader.path(
                            folder.resolve(CHART), dependency, repository.substring(FILE_SCHEME.length()))
                    : null;
            if (source == null || !tree.isFile(source.resolve(CHART))) {
                downloads |= source == null;
            } else if (!source.startsWith(folder.resolve(CHARTS)) && depth < MAX_DEPTH) {
                String name = dependency.require("name").text();
                sandbox.drop(file -> FileTree.parent(file).equals(staged.resolve(CHARTS))
                        && FileTree.name(file).matches(Pattern.quote(name) + "-v?\\d.*\\.tgz"));
                Path unpacked = staged.resolve(CHARTS)
                        .resolve(FileTree.name(source.toAbsolutePath().normalize()));
                copyAs(sandbox, source, unpacked, 0);
                addDependencies(sandbox, source, unpacked, depth + 1);
            }
        }
        if (downloads && tree.isRevision()) {
            addTodaysArchives(sandbox, folder, staged);
        }
    }

    private void copyAs(RenderSandbox sandbox, Path folder, Path staged, int depth) {
        for (Path path : Lists.filter(
                tree.list(folder),
                file -> !FileTree.name(file).matches("\\.(?!helmignore$).*|values\\.schema\\.json"))) {
            if (tree.isFolder(path) && depth < MAX_DEPTH) {
                copyAs(sandbox, path, staged.resolve(FileTree.name(path)), depth + 1);
            } else if (tree.isFile(path)) {
                sandbox.add(staged.resolve(FileTree.name(path)), tree.bytes(path));
            }
        }
    }

    private void addTodaysArchives(RenderSandbox sandbox, Path folder, Path staged) {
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
                    && !String.valueOf(dependency.textAt("repository")).startsWith(FILE_SCHEME)) {
                Lists.filter(disk.list(archives), isItsArchive)
                        .forEach(file ->
                                sandbox.add(staged.resolve(CHARTS).resolve(FileTree.name(file)), disk.bytes(file)));
            }
        }
    }

    /** Returns the version and repository that a {@code Chart.yaml} or {@code Chart.lock} gives for a dependency. */
    private static List<String> pinOf(FileTree from, Path file, String name) {
        return dependencies(from, file).stream()
                .filter(item -> name.equals(item.textAt("name")))
                .map(item -> item.textAt("version") + " " + item.textAt("repository"))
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
