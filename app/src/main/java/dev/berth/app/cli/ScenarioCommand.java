package dev.berth.app.cli;

import static dev.berth.engine.source.Words.quote;

import dev.berth.app.project.LocalProjectReader;
import dev.berth.app.store.LocalFiles;
import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.dryrun.DryRunInputs;
import dev.berth.engine.format.scenario.RayReleaseDetector;
import dev.berth.engine.source.InputException;
import dev.berth.engine.source.Lists;
import dev.berth.engine.source.SourceText;
import dev.berth.port.Connection;
import dev.berth.port.Project;
import dev.berth.port.ProjectReader;
import dev.berth.port.Snapshot;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that reads files, and perhaps a live cluster, as one scenario or as one for each file. */
abstract class ScenarioCommand extends JsonCommand {
    static final String FILES =
            "Scenarios, KubeRay manifests, launcher files, Serve configs or Python programs; a folder, chart, overlay or project; or - for standard input. By default the nearest berth.yaml.";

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
    @Nullable
    String rayVersion;

    @Option(
            names = "--prices",
            paramLabel = "FILE",
            description = "Prices by the hour: a CSV, SkyPilot's vms.csv, or a scenario.")
    private @Nullable Path prices;

    @Option(names = "--allow-unknown", description = "Exit with 0, not 4, when work is unknown and nothing fails.")
    private boolean allowsUnknown;

    @Mixin
    private LiveOptions live = new LiveOptions();

    @Mixin
    private RecordedMomentOptions moment = new RecordedMomentOptions();

    @Mixin
    private ProgramFlags programs = new ProgramFlags();

    @Mixin
    private ProjectOptions project = new ProjectOptions();

    private final LocalProjectReader projects;
    final ProjectReader.View view;

    /** That of the scenario at hand; null outside a project. */
    @Nullable
    String environment;

    /** Adds what the options say of programs and of a live cluster, to the scenario at hand. */
    UnaryOperator<DryRunInputs> completed = UnaryOperator.identity();

    ScenarioCommand(Terminal terminal) {
        super(terminal);
        projects = new LocalProjectReader(terminal.environment());
        view = projects.view();
    }

    abstract List<String> files();

    abstract int run(DryRun run, InputFiles files);

    /** Whether a heading goes before each file's result. */
    boolean isText() {
        return !json;
    }

    /** Prints what is held back until every scenario has run. */
    void finish() {}

    /** The texts to read in place of files, by their real names. */
    Map<String, String> editsSoFar() {
        return Map.of();
    }

    void reading(InputFiles files) {}

    void refused(InputException cause) {}

    @Override
    public final Integer call() {
        int status = super.call();
        finish();
        return status;
    }

    @Override
    final int execute() {
        // A live cluster by itself is something to plan, so it brings in a project only if one is asked for.
        boolean wantsProject = project.environment != null
                || project.all
                || (address == null && live.rayCluster == null && !moment.isGiven());
        List<String> names = files().isEmpty() && wantsProject
                ? LocalProjectReader.nearest()
                        .map(folder -> folder.resolve(Project.FILE).toString())
                        .stream()
                        .toList()
                : files();
        if (names.isEmpty() && programs.entrypoints.isEmpty() && wantsProject) {
            return refuse(
                    "Give at least one file, or --address. In a repository, `berth init` writes a berth.yaml to use instead.");
        }
        UnaryOperator<DryRunInputs> withCluster = cluster();
        return !each || names.isEmpty()
                ? runOn(names, withCluster)
                : highest(
                        names,
                        argument -> highest(expand(argument), file -> {
                            heading(file);
                            return runOn(List.of(file), withCluster);
                        }));
    }

    void heading(String name) {
        if (isText()) {
            terminal.line(Terminal.Style.BOLD, "== " + name);
        }
    }

    /** The files of a plain folder, or the argument itself. */
    private List<String> expand(String argument) {
        Path path = Path.of(argument);
        return projects.folderOf(path).isPresent()
                ? List.of(argument)
                : Lists.map(new LocalFiles().expand(path), Path::toString);
    }

    /** Goes on after one that fails. */
    private int highest(List<String> names, ToIntFunction<String> work) {
        return names.stream()
                .mapToInt(name -> ExitStatus.guarding(terminal, json, () -> work.applyAsInt(name)))
                .reduce(ExitStatus.OK, ExitStatus::worse);
    }

    private int runOn(List<String> names, UnaryOperator<DryRunInputs> withCluster) {
        return noting(() -> {
            Project found = names.stream()
                    .flatMap(name -> projects.folderOf(Path.of(name)).stream())
                    .findFirst()
                    .map(view::project)
                    .filter(each -> each.file().endsWith(Project.FILE))
                    .orElse(null);
            if (found == null) {
                if (project.all || project.live || project.environment != null) {
                    throw new InputException(
                            Project.FILE, "--env, --all-envs and --live need a project, and these inputs hold none.");
                }
                return runOn(names, null, withCluster);
            }
            return !project.all
                    ? runOn(names, found.environment(project.environment), withCluster)
                    : highest(Lists.map(found.environments(), Project.Environment::name), name -> {
                        heading(name);
                        return noting(() -> runOn(names, found.environment(name), withCluster));
                    });
        });
    }

    private int noting(IntSupplier work) {
        try {
            return work.getAsInt();
        } catch (InputException cause) {
            refused(cause);
            throw cause;
        }
    }

    private int runOn(List<String> names, Project.@Nullable Environment chosen, UnaryOperator<DryRunInputs> withCluster) {
        environment = chosen == null ? null : chosen.name();
        InputFiles files = new InputFiles(names, environment, view, terminal);
        reading(files);
        UnaryOperator<DryRunInputs> cluster =
                chosen != null && project.live && address == null && !moment.isGiven() ? cluster(chosen) : withCluster;
        List<SourceText> priced =
                Stream.ofNullable(prices).map(new LocalFiles()::source).toList();
        completed = inputs -> programs.over(cluster.apply(inputs.with(
                Stream.concat(inputs.files().stream(), priced.stream()).toList())));
        int status = run(
                DryRun.read(
                        completed.apply(files.inputs).on(rayVersion == null ? null : RayReleaseDetector.named(rayVersion)),
                        editsSoFar()),
                files);
        boolean allowed = allowsUnknown || (chosen != null && chosen.allowsUnknown());
        return status == ExitStatus.UNKNOWN && allowed ? ExitStatus.OK : status;
    }

    /** A repository's address gets Ray's token only if the user's own environment names it too. */
    private UnaryOperator<DryRunInputs> cluster(Project.Environment chosen) {
        Connection named = chosen.live();
        if (named == null) {
            throw new InputException(Project.FILE, quote(chosen.name()) + " has no `live` address.");
        }
        boolean trusted = named.isAt(terminal.environment().getOrDefault(LiveOptions.ADDRESS_VARIABLE, ""));
        return cluster(new Connection(
                named.name(),
                named.address(),
                "",
                true,
                trusted,
                live.connection("").caFile(),
                named.rayCluster(),
                named.namespace(),
                named.context()));
    }

    private UnaryOperator<DryRunInputs> cluster(Connection connection) {
        return on(live.read(terminal, connection));
    }

    private static UnaryOperator<DryRunInputs> on(Snapshot snapshot) {
        return inputs -> inputs.on(snapshot.running(), snapshot.manifest());
    }

    /** Reads the live cluster once, however many scenarios use it. */
    private UnaryOperator<DryRunInputs> cluster() {
        if (moment.isGiven()) {
            return on(moment.read(terminal, address, live));
        }
        if (address != null) {
            return cluster(live.connection(address));
        }
        SourceText manifest = live.rayCluster == null ? null : live.manifest(terminal, live.rayCluster);
        return inputs -> inputs.on(null, manifest);
    }
}
