package dev.berth.app.project;

import static dev.berth.engine.wording.Words.quote;

import dev.berth.app.store.LocalFiles;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.dryrun.DryRunInputs;
import dev.berth.engine.dryrun.OtherEnvironments;
import dev.berth.engine.format.render.Renderer;
import dev.berth.engine.input.InputException;
import dev.berth.engine.python.ProgramOptions;
import dev.berth.engine.text.SourceText;
import dev.berth.service.project.Project;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects the inputs that some paths stand for, in one tree. */
final class ProjectInputCollector {
    private final FileTree tree;
    private final FileTree today;
    private final Map<String, String> variables;
    private final RenderSandbox.Memory memory;
    private final Map<Path, SourceText> files = new LinkedHashMap<>();
    private final List<Renderer> renderers = new ArrayList<>();
    private final List<String> code = new ArrayList<>();
    private final List<String> entrypoints = new ArrayList<>();

    ProjectInputCollector(FileTree tree, FileTree today, Map<String, String> variables, RenderSandbox.Memory memory) {
        this.tree = tree;
        this.today = today;
        this.variables = variables;
        this.memory = memory;
    }

    static Optional<Path> marker(FileTree tree, Path folder) {
        return Optional.of(folder.resolve(Project.FILE))
                .filter(file -> ProjectFileReader.isOne(tree, file))
                .or(() -> RendererKind.of(tree, folder).flatMap(kind -> kind.markerIn(tree, folder)));
    }

    static Project project(FileTree tree, Path folder) {
        Path file = marker(tree, folder)
                .orElseThrow(() ->
                        FileTree.refuse(folder, "There is no " + Project.FILE + " here. `berth init` writes one."));
        if (FileTree.name(file).equals(Project.FILE)) {
            return ProjectFileReader.read(tree, file);
        }
        return new Project(
                file, List.of(RendererKind.of(tree, folder).orElseThrow().environmentOf(folder)));
    }

    static boolean isValues(Path file) {
        return FileTree.name(file).matches("(?i)(.*[-_.])?values([-_.].*)?\\.ya?ml");
    }

    /** Values files go to the chart that is named with them, or else that they lie in. */
    DryRunInputs gather(List<Path> paths, @Nullable String environment) {
        List<Path> values = Lists.filter(paths, ProjectInputCollector::isValues);
        Path chart = Stream.concat(
                        paths.stream().map(Path::normalize), values.stream().map(FileTree::parent))
                .filter(folder -> !values.isEmpty() && today.isFile(folder.resolve(HelmRenderer.CHART)))
                .findFirst()
                .orElse(null);
        if (chart != null) {
            add(RendererKind.unnamedEnvironment(RendererKind.chart(chart, Lists.map(values, Path::normalize)), null));
        }
        boolean named = false;
        for (Path path : paths) {
            Path folder = ProjectFileReader.isOne(today, path) ? FileTree.parent(path) : path.normalize();
            if (chart != null && (values.contains(path) || folder.equals(chart))) {
                continue;
            }
            if (today.isFolder(folder) && marker(today, folder).isPresent()) {
                add(environment(folder, environment));
                named = true;
            } else {
                add(path);
            }
        }
        if (environment != null && !named) {
            throw new InputException("--env", "None of these files is a project, so there is no environment to pick.");
        }
        return new DryRunInputs(List.copyOf(files.values()), tree.resolver())
                .withRenderers(renderers)
                .withPrograms(new ProgramOptions(code, entrypoints, Map.of()))
                .withOtherEnvironments(new OtherEnvironments(() -> neighbours(paths, environment)));
    }

    /** The environments of the project that the paths name or lie in, but for the one that they stand for. */
    Map<String, Supplier<DryRunInputs>> neighbours(List<Path> paths, @Nullable String environment) {
        Map<String, Supplier<DryRunInputs>> others = new LinkedHashMap<>();
        for (Path folder : paths.stream()
                .flatMap(path -> projectAround(path).stream())
                .distinct()
                .toList()) {
            Project project = project(today, folder);
            boolean named = paths.stream()
                    .map(Path::normalize)
                    .anyMatch(path -> path.equals(folder) || path.equals(folder.resolve(Project.FILE)));
            for (Project.Environment each : project.environments()) {
                if (!named || !each.equals(project.environment(environment))) {
                    others.put(
                            each.name(),
                            () -> new ProjectInputCollector(today, today, variables, memory)
                                    .gather(List.of(folder), each.name()));
                }
            }
        }
        return others;
    }

    /** The folder of the nearest {@code berth.yaml} at or above a path, named in the same manner. */
    private Optional<Path> projectAround(Path path) {
        Path start = today.isFolder(path) ? path : FileTree.parent(path);
        return IntStream.rangeClosed(0, start.toAbsolutePath().normalize().getNameCount())
                .mapToObj(up -> start.resolve("../".repeat(up)).normalize())
                .filter(folder -> ProjectFileReader.isOne(today, folder.resolve(Project.FILE)))
                .findFirst();
    }

    /** A revision's own project file counts; where it lacks the environment, today's says which files to look for. */
    private Project.Environment environment(Path folder, @Nullable String name) {
        Project.Environment now = project(today, folder).environment(name);
        Path file = folder.resolve(Project.FILE);
        Project.Environment chosen =
                tree.isPast() && ProjectFileReader.isOne(tree, file) && ProjectFileReader.isOne(today, file)
                        ? Lists.first(
                                        ProjectFileReader.read(tree, file).environments(),
                                        each -> each.name().equals(now.name()))
                                .orElse(now)
                        : now;
        for (Path each : chosen.code()) {
            if (!tree.isPast() && !tree.isFolder(each)) {
                throw FileTree.refuse(file, "`code` takes folders, and " + quote(each.toString()) + " is none.");
            }
        }
        Stream.concat(
                        chosen.code().stream(),
                        Stream.of(folder).filter(own -> !chosen.entrypoints().isEmpty()))
                .forEach(each -> code.add(each.toString().isEmpty() ? "." : each.toString()));
        return chosen;
    }

    private void add(Project.Environment environment) {
        RendererKind.Context context = new RendererKind.Context(tree, today, variables, memory);
        for (RendererKind kind : RendererKind.values()) {
            kind.rendererOf(environment, context).ifPresent(renderers::add);
        }
        environment.files().forEach(this::add);
        entrypoints.addAll(environment.entrypoints());
    }

    private void add(Path path) {
        if (tree.isFolder(path)) {
            List<Path> inside =
                    Lists.filter(tree.list(path), file -> LocalFiles.isInput(file) && tree.existsAsFile(file));
            if (inside.isEmpty() && !tree.isPast()) {
                throw FileTree.refuse(
                        path,
                        "This folder has no .yaml, .yml or .json file. `berth init` looks deeper, and writes a project.");
            }
            inside.forEach(this::add);
        } else if (!tree.isPast() || tree.isFile(path)) {
            files.computeIfAbsent(path.toAbsolutePath().normalize(), whole -> tree.text(path));
        }
    }
}
