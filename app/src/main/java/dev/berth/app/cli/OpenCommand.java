package dev.berth.app.cli;

import dev.berth.app.store.LocalDisk;
import dev.berth.port.Disk;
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

    @Parameters(paramLabel = "FILE", description = "Files or folders. With none: the last workspace, or the example.")
    private List<String> files = new ArrayList<>();

    OpenCommand(Terminal terminal, BerthCommand.Console console) {
        this.terminal = terminal;
        this.console = console;
    }

    @Override
    public Integer call() {
        return Exit.guarding(terminal, false, () -> {
            Disk disk = new LocalDisk();
            List<Path> paths = files.stream()
                    .flatMap(file -> disk.expand(Path.of(file)).stream())
                    .toList();
            // A mistyped name is better told here than behind a window.
            paths.forEach(disk::read);
            return console.open(paths)
                    .map(why -> Exit.fail(terminal, false, why, Exit.BAD_INPUT))
                    .orElse(Exit.OK);
        });
    }
}
