package dev.berth.app.cli;

import dev.berth.app.store.LocalDisk;
import dev.berth.engine.explain.Analysis;
import dev.berth.engine.fix.Fixer;
import dev.berth.engine.format.ScenarioReader;
import dev.berth.engine.source.InputException;
import dev.berth.engine.source.SourceText;
import dev.berth.engine.workload.Scenario;
import dev.berth.views.port.LiveCluster;
import dev.berth.views.port.Snapshot;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that reads files, and perhaps a live cluster, as one scenario or as one for each file. */
abstract class ScenarioCommand implements Callable<Integer> {
    static final String FILES =
            "Scenarios, KubeRay manifests, launcher files or Serve configs; a folder; or - for standard input.";

    /** What was read. */
    record Loaded(Inputs inputs, List<SourceText> sources, Scenario scenario) {
        Fixer fixer(Analysis analysis, int effort) {
            return new Fixer(
                    sources,
                    inputs.disk.resolver(),
                    name -> inputs.sources.stream()
                            .anyMatch(source -> source.name().equals(name)),
                    analysis,
                    effort);
        }
    }

    final Terminal terminal;

    @Option(names = "--json", description = "Print one JSON object on one line.")
    boolean json;

    @Option(names = "--each", description = "Treat every file as a scenario of its own.")
    private boolean each;

    @Option(
            names = "--address",
            paramLabel = "URL",
            description = "Take running nodes and work from this Ray dashboard.")
    private @Nullable String address;

    @Mixin
    private LiveOptions live = new LiveOptions();

    ScenarioCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    abstract List<String> files();

    abstract int run(Loaded loaded);

    /** Whether a heading goes before each file's result. */
    boolean isText() {
        return !json;
    }

    /** Prints what is held back until every scenario has run. */
    void finish() {}

    void reading(Inputs inputs) {}

    void refused(InputException cause) {}

    @Override
    public final Integer call() {
        if (files().isEmpty() && address == null && live.rayCluster == null) {
            return Exit.fail(terminal, json, "Give at least one file, or --address.", Exit.BAD_INPUT);
        }
        int status = Exit.guarding(terminal, json, () -> {
            UnaryOperator<List<SourceText>> withCluster = cluster();
            if (!each || files().isEmpty()) {
                return runOn(files(), withCluster);
            }
            int highest = Exit.OK;
            for (String argument : files()) {
                highest = Math.max(
                        highest,
                        Exit.guarding(
                                terminal,
                                json,
                                () -> (argument.equals("-")
                                                ? Stream.of(argument)
                                                : new LocalDisk()
                                                        .expand(Path.of(argument)).stream()
                                                                .map(Path::toString))
                                        .mapToInt(file -> {
                                            if (isText()) {
                                                terminal.line(Terminal.Style.BOLD, "== " + file);
                                            }
                                            return Exit.guarding(
                                                    terminal, json, () -> runOn(List.of(file), withCluster));
                                        })
                                        .max()
                                        .orElse(Exit.OK)));
            }
            return highest;
        });
        finish();
        return status;
    }

    private int runOn(List<String> files, UnaryOperator<List<SourceText>> withCluster) {
        try {
            Inputs inputs = new Inputs(files, terminal);
            reading(inputs);
            List<SourceText> sources = withCluster.apply(inputs.sources);
            return run(new Loaded(inputs, sources, ScenarioReader.read(sources, inputs.disk.resolver())));
        } catch (InputException cause) {
            refused(cause);
            throw cause;
        }
    }

    /** Reads the live cluster once, however many scenarios use it. */
    private UnaryOperator<List<SourceText>> cluster() {
        if (address != null) {
            try (LiveCluster cluster = live.connect(terminal, live.connection(address))) {
                Snapshot snapshot = cluster.read();
                return files -> snapshot.with(files, new LocalDisk().resolver());
            }
        }
        List<SourceText> manifest =
                live.rayCluster == null ? List.of() : List.of(live.manifest(terminal, live.rayCluster));
        return files -> Stream.concat(manifest.stream(), files.stream()).toList();
    }
}
