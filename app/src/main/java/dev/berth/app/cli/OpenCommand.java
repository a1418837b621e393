package dev.berth.app.cli;

import dev.berth.app.project.LocalProjects;
import dev.berth.app.store.LocalDisk;
import dev.berth.engine.source.Lists;
import dev.berth.port.Disk;
import dev.berth.port.Histories;
import dev.berth.port.Projects;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        description = "Open the console.",
        footer = {"", "Example:", "  berth open ray-cluster.yaml workloads.yaml"})
final class OpenCommand implements Callable<Integer> {
    private final Terminal terminal;
    private final BerthCommand.Console console;

    @Parameters(
            paramLabel = "FILE",
            description = "Files, folders or a recording (.db). With none: the last workspace, or the example.")
    private List<String> files = new ArrayList<>();

    OpenCommand(Terminal terminal, BerthCommand.Console console) {
        this.terminal = terminal;
        this.console = console;
    }

    @Override
    public Integer call() {
        return Exit.guarding(terminal, false, () -> {
            Disk disk = new LocalDisk();
            Projects projects = new LocalProjects(terminal.environment());
            List<Path> paths = Lists.map(files, Path::of);
            // A mistyped name is better told here than behind a window.
            Lists.filter(paths, Histories::isStore)
                    .forEach(store ->
                            StoreOptions.histories(terminal).open(store).recording());
            paths.stream()
                    .filter(path -> !Histories.isStore(path))
                    .filter(path -> !Files.isDirectory(path)
                            || (projects.folderOf(path).isEmpty()
                                    && projects.propose(path).isEmpty()))
                    .flatMap(path -> disk.expand(path).stream())
                    .forEach(disk::read);
            return console.open(paths)
                    .map(why -> Exit.fail(terminal, false, why, Exit.BAD_INPUT))
                    .orElse(Exit.OK);
        });
    }
}
