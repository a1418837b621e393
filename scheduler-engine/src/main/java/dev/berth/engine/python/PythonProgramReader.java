package dev.berth.engine.python;

import static dev.berth.engine.wording.Words.code;
import static java.util.Objects.requireNonNull;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.FieldsWithUnknownValues;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.format.anyscale.AnyscaleConfigReader;
import dev.berth.engine.format.document.DocumentParser;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.document.FileResolver;
import dev.berth.engine.format.document.YamlWriter;
import dev.berth.engine.format.kind.PythonWorkloadFinder;
import dev.berth.engine.format.scenario.NodeTypesAndInitialReplicas;
import dev.berth.engine.input.FileType;
import dev.berth.engine.input.InputErrorCollector;
import dev.berth.engine.origin.Origin;
import dev.berth.engine.python.config.ConfigModels;
import dev.berth.engine.python.edit.PythonValueEditor;
import dev.berth.engine.python.interpreter.Interpreter;
import dev.berth.engine.python.interpreter.RaisedException;
import dev.berth.engine.python.library.LibraryModelCatalog;
import dev.berth.engine.python.library.YamlLibraryModelDispatcher;
import dev.berth.engine.python.ray.ClusterResourcesModel;
import dev.berth.engine.python.ray.RayApiModel;
import dev.berth.engine.python.ray.RayServeModel;
import dev.berth.engine.python.request.RayRequestLog;
import dev.berth.engine.python.request.RequestToWorkloadConverter;
import dev.berth.engine.python.stdlib.DocumentToPythonConverter;
import dev.berth.engine.python.stdlib.JavaLibraryModel;
import dev.berth.engine.python.syntax.ManifestArgumentLocation;
import dev.berth.engine.python.syntax.NotebookToPythonConverter;
import dev.berth.engine.python.syntax.ParsedScript;
import dev.berth.engine.python.syntax.PyValueLocation;
import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.TracedValue;
import dev.berth.engine.release.RayRelease;
import dev.berth.engine.text.SourceMappedText;
import dev.berth.engine.text.SourceText;
import dev.berth.engine.workload.JobEntrypoint;
import dev.berth.engine.workload.SchedulingOptions;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out which workloads Python programs start on Ray, both for scripts given as inputs and for scripts that a
 * manifest's entrypoint or import path names.
 */
public final class PythonProgramReader implements PythonWorkloadFinder {

    /** The most shell scripts and Python programs that Berth follows for one job, since they may start each other without end. */
    private static final int MOST_PROGRAMS = 24;

    private static final String NO_WORK_FOUND = "Berth found no work in it";
    private static final String EXITS_WITHOUT_WORK = "it exits here, and has started no work";

    private int programsStarted;

    /** What the head's Dockerfile sets; null until a program needs it, since finding out lists the repository. */
    private @Nullable PyDict imageVariables;

    private final List<SourceText> scripts;
    private final FileResolver files;
    private final RayRelease rules;

    /** Whether the cluster's files do not tell its release, so that {@code rules} is only Berth's default. */
    private final boolean releaseIsAssumed;

    private final ProgramOptions options;
    final ProgramFileFinder finder;
    private final ClusterResourcesModel cluster;
    private final ConfigMapsAndHeadVariables pods = new ConfigMapsAndHeadVariables();
    private final CodeFlareClusterRegistry createdClusters = new CodeFlareClusterRegistry();
    private final Set<String> names = new HashSet<>();
    private final Set<SyntaxNode> modules = new LinkedHashSet<>();

    /** Creates a reader. {@code scripts} are the Python inputs, and {@code documents} are the parsed contents of all other inputs. */
    public PythonProgramReader(
            List<SourceText> scripts,
            List<DocumentValue> documents,
            FileResolver files,
            RayRelease rules,
            boolean releaseIsAssumed,
            ProgramOptions options,
            Supplier<Cluster> cluster) {
        this.cluster = new ClusterResourcesModel(cluster);
        this.scripts = scripts;
        this.files = files;
        this.rules = rules;
        this.releaseIsAssumed = releaseIsAssumed;
        this.options = options;
        finder = new ProgramFileFinder(scripts, files, options, pods);
        for (DocumentValue document : documents) {
            pods.note(document);
            Optional.of(document)
                    .filter(DocumentValue::isMapping)
                    .flatMap(each -> each.find("workloads"))
                    .filter(DocumentValue::isList)
                    .stream()
                    .flatMap(list -> list.items().stream())
                    .filter(item -> item.isMapping() && !item.has("running_on"))
                    .flatMap(item -> item.find("name").stream())
                    .filter(DocumentValue::isScalar)
                    .forEach(name -> names.add(name.text()));
        }
    }

    @Override
    public List<Workload> job(Workload job, DocumentValue entrypoint, @Nullable DocumentValue runtimeEnv) {
        return entrypoint.isScalar()
                ? job(
                        job,
                        entrypoint,
                        runtimeEnv,
                        finder.lookup(entrypoint.location().file(), runtimeEnv),
                        true)
                : PythonWorkloadFinder.UNREAD.job(job, entrypoint, runtimeEnv);
    }

    private List<Workload> job(
            Workload job,
            DocumentValue entrypoint,
            @Nullable DocumentValue runtimeEnv,
            ProgramSearchPath lookup,
            boolean listsJob) {
        RayRequestLog requests = new RayRequestLog(modules);
        programsStarted = 0;
        requests.pipRequirements = pipRequirementsOf(runtimeEnv);
        requests.driverResources =
                listsJob ? ((JobEntrypoint) job.spec()).options().requestedResources(0) : null;
        new EntrypointFollower(this, requests, lookup).run(entrypoint, environment(runtimeEnv));
        return workloads(job, requests, listsJob);
    }

    /**
     * Converts a program's Ray requests to workloads. If {@code listsJob} is true, the list starts with {@code job},
     * the job that runs the program. If it is false, the program was given without a job, and {@code job} is a stand-in
     * that Berth made up. The stand-in starts the list only if there are warnings about code that Berth could not read,
     * because those warnings must be attached to a workload.
     */
    private List<Workload> workloads(Workload job, RayRequestLog requests, boolean listsJob) {
        names.add(job.name());
        List<Workload> work = new RequestToWorkloadConverter(requests, rules, names).workloads();
        JobEntrypoint spec = (JobEntrypoint) job.spec();
        Workload owner = RequestToWorkloadConverter.withGaps(
                job.withSpec(spec.withWorkListed()),
                requests.gaps.values(),
                listsJob ? RequestToWorkloadConverter.LIST_WORK_OF_JOB : RequestToWorkloadConverter.LIST_WORK_INSTEAD);
        return listsJob || !requests.gaps.isEmpty()
                ? Stream.concat(Stream.of(owner), work.stream()).toList()
                : work;
    }

    @Override
    public List<Workload> application(DocumentValue application, String name) {
        DocumentValue path = application.get("import_path");
        DocumentValue runtimeEnv = AnyscaleConfigReader.runtimeEnvOf(application);
        RayRequestLog requests = new RayRequestLog(modules);
        requests.pipRequirements = pipRequirementsOf(runtimeEnv);
        if (path == null) {
            return List.of();
        }
        if (!application(
                requests,
                finder.lookup(path.location().file(), runtimeEnv),
                environment(runtimeEnv),
                path.text(),
                argumentsOf(application),
                name,
                application)) {
            finder.unreadable.add(
                    finder.whyMissing("the module of " + code(path.text())).replaceFirst("\\.$", ""));
            return List.of();
        }
        List<Workload> work = new ArrayList<>(new RequestToWorkloadConverter(requests, rules, names).workloads());
        if (work.isEmpty()) {
            requests.gaps.values().stream()
                    .limit(1)
                    .forEach(gap ->
                            finder.unreadable.add(gap.why() + ", at " + gap.at().location()));
        } else {
            work.set(
                    0,
                    RequestToWorkloadConverter.withGaps(
                                    work.get(0), requests.gaps.values(), RequestToWorkloadConverter.LIST_WORK_INSTEAD)
                            .withRemarks(requests.remarks));
        }
        return work;
    }

    /** Deploys the Serve application that an import path such as {@code module:app} names. Returns whether the module was found. */
    boolean application(
            RayRequestLog requests,
            ProgramSearchPath lookup,
            PyDict environment,
            String path,
            Function<RayApiModel, TracedValue> arguments,
            String name,
            @Nullable DocumentValue config) {
        int split = path.contains(":") ? path.indexOf(':') : path.lastIndexOf('.');
        String module = path.substring(0, Math.max(0, split));
        String file = module.replace('.', '/');
        Optional<ProgramSearchPath.Found> found = module.isEmpty()
                ? Optional.empty()
                : lookup.script(file + ".py").or(() -> lookup.script(file + "/__init__.py"));
        found.ifPresent(own -> {
            SyntaxNode at = own.script().root();
            RayApiModel ray =
                    start(requests, environment, List.of(TracedValue.of("serve", at.fixed())), lookup, lookup);
            ray.follow(() -> {
                Supplier<TracedValue> load = () -> ray.interpreter.modules.load(module, at);
                TracedValue target = config == null ? load.get() : ray.deployments.importForConfig(load);
                for (String attribute : path.substring(split + 1).split("\\.", -1)) {
                    target = ray.interpreter.attribute(target, attribute, at);
                }
                ray.deployments.deploy(target, arguments.apply(ray), name, config, at);
            });
        });
        return found.isPresent();
    }

    /**
     * Returns the workloads of the user's {@code --entrypoint} commands, and of the Python inputs that no entrypoint or
     * import has already used.
     */
    public List<Workload> rest(String firstInput) {
        List<Workload> all = new ArrayList<>();
        finder.remoteCode = null;
        for (String command : options.entrypoints()) {
            DocumentValue typed = DocumentParser.parse(new SourceText("--entrypoint", YamlWriter.quoted(command)))
                    .get(0);
            List<ProgramSearchPath.Root> roots = new ArrayList<>(finder.roots(firstInput));
            roots.add(options.folders().size(), finder.folder("_", ""));
            all.addAll(job(standIn("entrypoint", command, typed), typed, null, new ProgramSearchPath(roots), false));
        }
        // An input script that another input imports is treated as a module and not as a program, whatever the order of
        // the inputs.
        Map<SourceText, RayRequestLog> runs = new LinkedHashMap<>();
        InputErrorCollector.each(scripts, script -> {
            if (!finder.reached.contains(script.name())) {
                RayRequestLog requests = new RayRequestLog(modules);
                ParsedScript parsed = ParsedScript.of(SourceMappedText.of(script));
                ProgramSearchPath lookup = new ProgramSearchPath(Stream.concat(
                                Stream.of(writtenBy(script), finder.folder(script.name(), "")),
                                finder.roots(script.name()).stream())
                        .toList());
                RayApiModel ray = start(
                        requests,
                        environment(null),
                        List.of(TracedValue.of(script.name(), parsed.root().fixed())),
                        lookup,
                        lookup);
                ray.follow(() -> main(ray, parsed, ""));
                finder.reached.remove(script.name());
                runs.put(script, requests);
            }
        });
        runs.keySet().removeIf(script -> finder.reached.contains(script.name()) && runs.size() > 1);
        runs.forEach((script, requests) -> {
            SyntaxNode root = ParsedScript.of(SourceMappedText.of(script)).root();
            String name = ProgramSearchPath.nameOf(script.name());
            all.addAll(workloads(
                    standIn(
                            name,
                            "python " + name,
                            new PythonValueEditor(new PyDict.Entry(TracedValue.none(root), root), null, List.of())
                                    .mapping(null, List.of())),
                    requests,
                    false));
        });
        return all;
    }

    /** Returns a lookup of the files that a notebook's {@code %%writefile} cells create. For a plain script it finds nothing. */
    private static ProgramSearchPath.Root writtenBy(SourceText script) {
        return FileType.NOTEBOOK.matches(script.name())
                ? new NotebookToPythonConverter(script)::writtenFile
                : path -> Optional.empty();
    }

    /** Returns the cluster that a program creates with the CodeFlare SDK, if any does. {@code name} picks one of several. */
    public Optional<NodeTypesAndInitialReplicas> createdCluster(@Nullable String name) {
        return createdClusters.pick(name);
    }

    private Workload standIn(String name, String command, Origin origin) {
        String free = names.contains(name) ? name + "-" + names.size() : name;
        return Workload.draft(
                free, new JobEntrypoint(command, SchedulingOptions.NONE, true), FieldsWithUnknownValues.NONE, origin);
    }

    /**
     * Creates the interpreter and the model of Ray's API for evaluating one Python program.
     *
     * @param importable the folders in which its imports are looked up
     * @param workingDirectory the folders against which its relative file paths are resolved
     */
    RayApiModel start(
            RayRequestLog requests,
            PyDict environment,
            List<TracedValue> argv,
            ProgramSearchPath importable,
            ProgramSearchPath workingDirectory) {
        LibraryModelCatalog models = workingDirectory.libraryModels();
        RepositoryProgramFiles repository =
                new RepositoryProgramFiles(files, importable, workingDirectory, models, module -> {
                    finder.takeUnreadable()
                            .forEach(why -> requests.suppliableGap(argv.get(0).at(), why));
                    module.ifPresent(script -> modules.add(script.root()));
                });
        Optional.ofNullable(environment.get("PYTHONPATH"))
                .map(TracedValue::text)
                .ifPresent(folders -> Stream.of(folders.split(":", -1))
                        .filter(folder -> !folder.isEmpty())
                        .forEach(repository::addModuleFolder));
        RayApiModel ray = new RayApiModel(
                        requests,
                        rules,
                        files,
                        environment,
                        argv,
                        repository,
                        interpreter -> Stream.concat(
                                        ConfigModels.of(interpreter, repository).stream(),
                                        modelsOfOtherPrograms(
                                                interpreter,
                                                () -> new EntrypointFollower(this, requests, workingDirectory)))
                                .toList())
                .on(cluster);
        ray.releaseIsAssumed = releaseIsAssumed;
        ray.connections.clusterName = pods.clusterName;
        ray.libraries = new YamlLibraryModelDispatcher(ray, models);
        return ray;
    }

    private Stream<JavaLibraryModel> modelsOfOtherPrograms(
            Interpreter interpreter, Supplier<EntrypointFollower> followers) {
        JobSubmissionModel jobs = new JobSubmissionModel(interpreter, followers, () -> environment(null));
        return Stream.of(
                new SubprocessModel(interpreter, followers),
                new WebLifespanModel(interpreter),
                jobs,
                new CodeFlareModel(interpreter, jobs, createdClusters, modules));
    }

    /**
     * Counts one more started Python program or script, and returns false once the total exceeds {@code MOST_PROGRAMS},
     * the most that Berth evaluates.
     */
    boolean mayStartAnother() {
        return ++programsStarted <= MOST_PROGRAMS;
    }

    /**
     * Records the Ray work that a command such as {@code vllm serve} starts, using the YAML file that describes that
     * library (its library model). Returns false if no model describes the command.
     *
     * @param program the words that name what is run, such as {@code python -m launcher}
     * @param words the last word of {@code program}, followed by the command's arguments
     */
    boolean modelledCommand(
            RayRequestLog requests,
            ProgramSearchPath lookup,
            PyDict environment,
            List<String> program,
            List<TracedValue> words) {
        LibraryModelCatalog models = lookup.libraryModels();
        Optional<LibraryModelCatalog.Command> command = models.command(program, words.subList(1, words.size()));
        command.ifPresent(found -> {
            RayApiModel ray = start(requests, environment, words, lookup, lookup);
            ray.follow(() -> new YamlLibraryModelDispatcher(ray, models)
                    .run(found, words.get(0).at()));
        });
        return command.isPresent();
    }

    void main(RayApiModel ray, ParsedScript script, String inPackage) {
        modules.add(script.root());
        PyDict variables;
        try {
            variables = ray.interpreter.modules.main(script, inPackage);
        } catch (RaisedException exit) {
            if (!exit.failed) {
                // A script may end with `sys.exit(main())` after a web server has run its routes, which may start work.
                ray.interpreter.unread.finish();
            }
            // Warn if the script exits with status 0 before starting any work, as one does that prints its usage when
            // given no arguments.
            if (!exit.failed && startedNothingButMay(ray, script)) {
                ray.requests.suppliableGap(
                        exit.at,
                        EXITS_WITHOUT_WORK
                                + ". It may start some with other arguments or variables (`--entrypoint`, `--set-env`)");
            }
            throw exit;
        }
        // Handlers that the script registers, such as a web server's routes, may start work too.
        ray.interpreter.unread.finish();
        ray.datasets.finish();
        if (startedNothingButMay(ray, script)) {
            Object bound = variables.entries.entrySet().stream()
                    .filter(each -> each.getValue().value().value() instanceof RayServeModel.Application)
                    .map(Map.Entry::getKey)
                    .reduce((first, last) -> last)
                    .orElse(null);
            ray.requests.suppliableGap(
                    bound == null
                            ? script.root()
                            : requireNonNull(variables.get(bound)).at(),
                    bound == null
                            ? NO_WORK_FOUND
                                    + ". It may start some through a library, or with other arguments or variables (`--entrypoint`, `--set-env`)"
                            : "it binds " + code(bound)
                                    + " and never runs it. Open its Serve config too, or give the entrypoint "
                                    + code("serve run "
                                            + ProgramSearchPath.nameOf(
                                                            script.file().name())
                                                    .replace(".py", "") + ":" + bound));
        }
    }

    /** Returns whether a job's remark only says that its program was read to its end, and started nothing. */
    public static boolean saysNoWorkWasFound(Finding remark) {
        return remark.message().contains(NO_WORK_FOUND) || remark.message().contains(EXITS_WITHOUT_WORK);
    }

    private boolean startedNothingButMay(RayApiModel ray, ParsedScript script) {
        return ray.requests.all.isEmpty()
                && ray.requests.gaps.isEmpty()
                && PossibleRayWorkDetector.mayStartWork(script, modules);
    }

    private static List<String> pipRequirementsOf(@Nullable DocumentValue runtimeEnv) {
        return Stream.ofNullable(runtimeEnv)
                .flatMap(given -> Stream.of(List.of("pip"), List.of("pip", "packages"))
                        .flatMap(path -> given.peek(path).stream()))
                .filter(DocumentValue::isList)
                .flatMap(list -> list.items().stream())
                .filter(DocumentValue::isScalar)
                .map(DocumentValue::text)
                .toList();
    }

    private PyDict environment(@Nullable DocumentValue runtimeEnv) {
        if (imageVariables == null) {
            imageVariables = variablesOfImage();
        }
        PyDict variables = pods.environment(imageVariables);
        Optional.ofNullable(runtimeEnv)
                .ifPresent(given -> given.entriesAt("env_vars")
                        .forEach(entry -> variables.put(entry.key(), ConfigMapsAndHeadVariables.text(entry))));
        options.environment()
                .forEach((name, value) -> variables.put(
                        name,
                        TracedValue.of(
                                value,
                                ManifestArgumentLocation.of(DocumentParser.parse(
                                                        new SourceText("--set-env", YamlWriter.quoted(value)))
                                                .get(0))
                                        .fixed())));
        return variables;
    }

    /**
     * Takes the Dockerfile that is found as the code is for the one that builds the head's image. Its values are only
     * guesses if the repository also has variants, such as {@code Dockerfile.gpu}.
     */
    private PyDict variablesOfImage() {
        String manifest = pods.ownImage().map(image -> image.location().file()).orElse(null);
        if (manifest == null) {
            return new PyDict();
        }
        PyDict variables = new ProgramSearchPath(finder.roots(manifest))
                .text("Dockerfile")
                .map(DockerfileVariables::of)
                .orElseGet(PyDict::new);
        if (!variables.entries.isEmpty()
                && !files.listAround(manifest, DockerfileVariables::isVariant)
                        .paths()
                        .isEmpty()) {
            variables.entries.replaceAll(
                    (name, entry) -> DockerfileVariables.doubted(entry, "which Dockerfile builds the image"));
        }
        return variables;
    }

    /** Returns the {@code args} of an application in a Serve config, as its builder function gets them. */
    static Function<RayApiModel, TracedValue> argumentsOf(DocumentValue application) {
        return ray -> application
                .find("args")
                .map(given -> DocumentToPythonConverter.toPython(ray.interpreter, given, ManifestArgumentLocation::of))
                .orElse(new TracedValue(ray.interpreter.dict(""), ManifestArgumentLocation.of(application)));
    }

    /**
     * Returns whether any folder of the repository has the source file of this dotted module name. That happens when
     * the repository contains its own copy of a library, to be installed with {@code pip install -e}.
     */
    boolean repositoryHoldsModule(String module, PyValueLocation usedAt) {
        String path = "/" + module.replace('.', '/') + ".py";
        return module.contains(".")
                && files.listAround(usedAt.location().file(), ProgramSearchPath.nameOf(path)::equals).paths().stream()
                        .anyMatch(each -> ("/" + each).endsWith(path));
    }

    @Override
    public List<String> takeUnreadable() {
        return finder.takeUnreadable();
    }
}
