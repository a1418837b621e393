package dev.berth.app.cli;

import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.dryrun.Inputs;
import dev.berth.engine.format.scenario.Release;
import dev.berth.engine.source.InputException;
import dev.berth.engine.source.SourceText;
import dev.berth.port.LiveCluster;
import dev.berth.port.Snapshot;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that reads files, and perhaps a live cluster, as one scenario or as one for each file. */
abstract class ScenarioCommand implements Callable<Integer> {
    static final String FILES =
            "Scenarios, KubeRay manifests, launcher files, Serve configs or Python programs; a folder; or - for standard input.";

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

    @Option(
            names = "--ray-version",
            paramLabel = "VERSION",
            description = "Answer as this release of Ray does, whatever the inputs run.")
    private @Nullable String rayVersion;

    @Mixin
    private LiveOptions live = new LiveOptions();

    @Mixin
    private ProgramOptions programs = new ProgramOptions();

    ScenarioCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    abstract List<String> files();

    abstract int run(DryRun run, InputFiles files);

    /** Whether a heading goes before each file's result. */
    boolean isText() {
        return !json;
    }

    /** Prints what is held back until every scenario has run. */
    void finish() {}

    void reading(InputFiles files) {}

    void refused(InputException cause) {}

    @Override
    public final Integer call() {
        if (files().isEmpty() && programs.entrypoints.isEmpty() && address == null && live.rayCluster == null) {
            return Exit.fail(terminal, json, "Give at least one file, or --address.", Exit.BAD_INPUT);
        }
        int status = Exit.guarding(terminal, json, () -> {
            Function<InputFiles, Inputs> withCluster = cluster();
            return !each || files().isEmpty()
                    ? runOn(files(), withCluster)
                    : highest(
                            files(),
                            argument -> highest(InputFiles.expand(argument), file -> {
                                if (isText()) {
                                    terminal.line(Terminal.Style.BOLD, "== " + file);
                                }
                                return runOn(List.of(file), withCluster);
                            }));
        });
        finish();
        return status;
    }

    /** Goes on after one that fails. */
    private int highest(List<String> names, ToIntFunction<String> work) {
        return names.stream()
                .mapToInt(name -> Exit.guarding(terminal, json, () -> work.applyAsInt(name)))
                .max()
                .orElse(Exit.OK);
    }

    private int runOn(List<String> names, Function<InputFiles, Inputs> withCluster) {
        try {
            InputFiles files = new InputFiles(names, terminal);
            reading(files);
            Inputs inputs = withCluster.apply(files).reading(programs.options());
            return run(DryRun.read(inputs.on(rayVersion == null ? null : Release.named(rayVersion))), files);
        } catch (InputException cause) {
            refused(cause);
            throw cause;
        }
    }

    /** Reads the live cluster once, however many scenarios use it. */
    private Function<InputFiles, Inputs> cluster() {
        if (address != null) {
            try (LiveCluster cluster = live.connect(terminal, live.connection(address))) {
                Snapshot snapshot = cluster.read();
                return files -> snapshot.with(files.sources, files.disk.resolver());
            }
        }
        SourceText manifest = live.rayCluster == null ? null : live.manifest(terminal, live.rayCluster);
        return files -> new Inputs(files.sources, files.disk.resolver(), null, manifest);
    }
}
