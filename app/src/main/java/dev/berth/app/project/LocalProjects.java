package dev.berth.app.project;

import dev.berth.engine.dryrun.Inputs;
import dev.berth.port.Project;
import dev.berth.port.Projects;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The repositories on this machine. */
public final class LocalProjects implements Projects {
    private final Map<String, String> variables;
    private final Stage.Memory memory = new Stage.Memory();

    public LocalProjects(Map<String, String> variables) {
        this.variables = variables;
    }

    /** The folder of the nearest {@code berth.yaml} at or above the working folder, as a relative path. */
    public static Optional<Path> nearest() {
        Tree disk = new WorkingTree(null);
        return IntStream.rangeClosed(0, Path.of("").toAbsolutePath().getNameCount())
                .mapToObj(up -> Path.of("../".repeat(up)))
                .filter(folder -> ProjectFile.isOne(disk, folder.resolve(Project.FILE)))
                .findFirst();
    }

    /** The disk, with line breaks as they are. */
    public View view() {
        return view(new WorkingTree(null));
    }

    @Override
    public View view(Map<Path, String> open) {
        return view(new WorkingTree(open));
    }

    private View view(WorkingTree today) {
        return new View() {
            @Override
            public Project project(Path folder) {
                return Gathering.project(today, folder);
            }

            @Override
            public Inputs inputs(List<Path> paths, @Nullable String environment) {
                return new Gathering(today, today, variables, memory).gather(paths, environment);
            }

            @Override
            public Inputs inputsAt(String revision, List<Path> paths, @Nullable String environment) {
                Tree past = new GitTree(revision, paths.isEmpty() ? Path.of("") : paths.get(0), variables);
                return new Gathering(past, today, variables, memory).gather(paths, environment);
            }

            @Override
            public Map<String, Supplier<Inputs>> environmentsAround(List<Path> files) {
                return new Gathering(today, today, variables, memory).neighbours(files, null);
            }

            @Override
            public boolean isStale() {
                return today.isStale();
            }
        };
    }

    @Override
    public Optional<Path> folderOf(Path path) {
        Tree disk = new WorkingTree(null);
        return ProjectFile.isOne(disk, path)
                ? Optional.of(Tree.parent(path))
                : Optional.of(path.normalize())
                        .filter(folder -> disk.isFolder(folder)
                                && Gathering.marker(disk, folder).isPresent());
    }

    @Override
    public Optional<String> propose(Path folder) {
        return new Survey(folder).propose();
    }

    @Override
    public List<Path> files(Path folder) {
        return Survey.files(folder);
    }
}
