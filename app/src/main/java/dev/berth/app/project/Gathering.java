package dev.berth.app.project;

import static dev.berth.engine.source.Words.quote;

import dev.berth.app.store.LocalDisk;
import dev.berth.engine.dryrun.Inputs;
import dev.berth.engine.dryrun.OtherEnvironments;
import dev.berth.engine.format.python.CodeOptions;
import dev.berth.engine.format.render.Renderer;
import dev.berth.engine.source.InputException;
import dev.berth.engine.source.Lists;
import dev.berth.engine.source.Location;
import dev.berth.engine.source.SourceText;
import dev.berth.port.Project;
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
final class Gathering {
    private final Tree tree;
    private final Tree today;
    private final Map<String, String> variables;
    private final Stage.Memory memory;
    private final Map<Path, SourceText> files = new LinkedHashMap<>();
    private final List<Renderer> renderers = new ArrayList<>();
    private final List<String> code = new ArrayList<>();
    private final List<String> entrypoints = new ArrayList<>();

    Gathering(Tree tree, Tree today, Map<String, String> variables, Stage.Memory memory) {
        this.tree = tree;
        this.today = today;
        this.variables = variables;
        this.memory = memory;
    }

    static Optional<Path> marker(Tree tree, Path folder) {
        return Optional.of(folder.resolve(Project.FILE))
                .filter(file -> ProjectFile.isOne(tree, file))
                .or(() -> Optional.of(folder.resolve(Helm.CHART)).filter(tree::isFile))
                .or(() -> Kustomize.fileOf(tree, folder));
    }

    static Project project(Tree tree, Path folder) {
        Path file = marker(tree, folder)
                .orElseThrow(
                        () -> Tree.refuse(folder, "There is no " + Project.FILE + " here. `berth init` writes one."));
        if (Tree.name(file).equals(Project.FILE)) {
            return ProjectFile.read(tree, file);
        }
        boolean isChart = Tree.name(file).equals(Helm.CHART);
        return new Project(
                file,
                List.of(new Project.Environment(
                        "default",
                        isChart ? chart(folder, List.of()) : null,
                        isChart ? null : folder,
                        List.of(),
                        List.of(),
                        List.of(),
                        null,
                        false)));
    }

    private static Project.Chart chart(Path folder, List<Path> values) {
        return new Project.Chart(
                folder.toString(),
                folder,
                values,
                Location.startOf(folder.resolve(Helm.CHART).toString()));
    }

    static boolean isValues(Path file) {
        return Tree.name(file).matches("(?i)(.*[-_.])?values([-_.].*)?\\.ya?ml");
    }

    /** Values files go to the chart that is named with them, or else that they lie in. */
    Inputs gather(List<Path> paths, @Nullable String environment) {
        List<Path> values = Lists.filter(paths, Gathering::isValues);
        Path chart = Stream.concat(
                        paths.stream().map(Path::normalize), values.stream().map(Tree::parent))
                .filter(folder -> !values.isEmpty() && today.isFile(folder.resolve(Helm.CHART)))
                .findFirst()
                .orElse(null);
        if (chart != null) {
            add(chart(chart, Lists.map(values, Path::normalize)));
        }
        boolean named = false;
        for (Path path : paths) {
            Path folder = ProjectFile.isOne(today, path) ? Tree.parent(path) : path.normalize();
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
        return new Inputs(List.copyOf(files.values()), tree.resolver())
                .rendering(renderers)
                .reading(new CodeOptions(code, entrypoints, Map.of()))
                .beside(new OtherEnvironments(() -> neighbours(paths, environment)));
    }

    /** The environments of the project that the paths name or lie in, but for the one that they stand for. */
    Map<String, Supplier<Inputs>> neighbours(List<Path> paths, @Nullable String environment) {
        Map<String, Supplier<Inputs>> others = new LinkedHashMap<>();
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
                            () -> new Gathering(today, today, variables, memory).gather(List.of(folder), each.name()));
                }
            }
        }
        return others;
    }

    /** The folder of the nearest {@code berth.yaml} at or above a path, named in the same manner. */
    private Optional<Path> projectAround(Path path) {
        Path start = today.isFolder(path) ? path : Tree.parent(path);
        return IntStream.rangeClosed(0, start.toAbsolutePath().normalize().getNameCount())
                .mapToObj(up -> start.resolve("../".repeat(up)).normalize())
                .filter(folder -> ProjectFile.isOne(today, folder.resolve(Project.FILE)))
                .findFirst();
    }

    /** A revision's own project file counts; where it lacks the environment, today's says which files to look for. */
    private Project.Environment environment(Path folder, @Nullable String name) {
        Project.Environment now = project(today, folder).environment(name);
        Path file = folder.resolve(Project.FILE);
        Project.Environment chosen = tree.isPast() && ProjectFile.isOne(tree, file) && ProjectFile.isOne(today, file)
                ? Lists.first(
                                ProjectFile.read(tree, file).environments(),
                                each -> each.name().equals(now.name()))
                        .orElse(now)
                : now;
        for (Path each : chosen.code()) {
            if (!tree.isPast() && !tree.isFolder(each)) {
                throw Tree.refuse(file, "`code` takes folders, and " + quote(each.toString()) + " is none.");
            }
        }
        Stream.concat(
                        chosen.code().stream(),
                        Stream.of(folder).filter(own -> !chosen.entrypoints().isEmpty()))
                .forEach(each -> code.add(each.toString().isEmpty() ? "." : each.toString()));
        return chosen;
    }

    private void add(Project.Environment environment) {
        Optional.ofNullable(environment.helm()).ifPresent(this::add);
        Optional.ofNullable(environment.kustomize())
                .filter(folder -> !tree.isPast() || tree.isFolder(folder))
                .ifPresent(folder -> renderers.add(new Kustomize(folder, tree, variables, memory)));
        environment.files().forEach(this::add);
        entrypoints.addAll(environment.entrypoints());
    }

    private void add(Project.Chart chart) {
        if (!tree.isPast() || tree.isFolder(chart.folder()) || !today.isFolder(chart.folder())) {
            List<Path> values = Lists.filter(chart.values(), file -> !tree.isPast() || tree.isFile(file));
            renderers.add(new Helm(
                    new Project.Chart(chart.reference(), chart.folder(), values, chart.written()),
                    tree,
                    variables,
                    memory));
        }
    }

    private void add(Path path) {
        if (tree.isFolder(path)) {
            List<Path> inside =
                    Lists.filter(tree.list(path), file -> LocalDisk.isInput(file) && tree.existsAsFile(file));
            if (inside.isEmpty() && !tree.isPast()) {
                throw Tree.refuse(
                        path,
                        "This folder has no .yaml, .yml or .json file. `berth init` looks deeper, and writes a project.");
            }
            inside.forEach(this::add);
        } else if (!tree.isPast() || tree.isFile(path)) {
            files.computeIfAbsent(path.toAbsolutePath().normalize(), whole -> tree.text(path));
        }
    }
}
