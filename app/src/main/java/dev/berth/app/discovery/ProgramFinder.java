package dev.berth.app.discovery;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.command.RayWorkLaunchCommand;
import dev.berth.engine.command.RelativePathStrings;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the Python files that start work on Ray when run, as opposed to those that only define functions and classes,
 * or do not use Ray.
 */
final class ProgramFinder {
    private static final Pattern USES_RAY = Pattern.compile(
            "(?m)^\\W*(import|from) +(ray|xgboost_ray|lightgbm_ray|ray_lightning)\\b|^import .*, *ray\\b|set_runner_ray\\(");
    private static final Pattern ABSOLUTE_IMPORT = Pattern.compile("(?m)^[ \\t]*(?:from|import) +([A-Za-z_]\\w*)");
    private static final Pattern RELATIVE_IMPORT = Pattern.compile("(?m)^from +\\.");
    private static final Pattern IMPORT =
            Pattern.compile("(?m)^\\s*(?:from +\\.*([\\w.]*) +import +\\(?([\\w, ]*)|import +([\\w.]+))");

    /**
     * Matches top-level Python code that makes a file a runnable script, such as {@code if __name__},
     * {@code ray.init(...)} or {@code f.remote(...)}.
     */
    private static final Pattern STARTS_WORK = Pattern.compile(
            "(?m)^if __name__|^@(\\w+\\.)*pipeline\\b|^(?!def |class |@|#|import |from )(?:\\S.*)?(?:\\bray\\.(?:init|get|wait|data\\.\\w+)|\\b(?:serve|serve\\.api|tune)\\.run|\\.(?:fit|remote|submit_job|deploy))\\("
                    + "|^\\w+ *= *(?:FastAPI|Flask)\\(|^(?:main|run|train)\\w*\\(|^(?:\\w+\\.run|fire\\.Fire)\\(|^(?:for|with|while|try|if)\\b.*:[ \\t\\r]*+\\n(?:(?:[ \\t].*+)?\\r?\\n){0,30}?[ \\t].*(?:\\.remote|\\.fit|\\bray\\.init)\\(");

    private static final Pattern ASKS_FOR_WORK = Pattern.compile(
            "\\.remote\\b|\\.map_batches\\(|\\bserve\\.(api\\.)?run|ray\\.(data|tune|train|rllib|util|workflow)|from ray import .*(data|tune|train)|submit_job\\(|_ray\\b|placement_group|request_resources|\\.deploy\\(|\\bRayExecutor\\b|ray_lightning");
    private static final Pattern DEFINES_WORK = Pattern.compile(
            "\\bray\\.(remote|data|tune|train|rllib|serve|workflow|util\\.(?!list_))|\\bfrom ray\\b|\\bimport ray as\\b|submit_job\\(|\\.map_batches\\(|request_resources|placement_group|_ray\\b|vllm");
    private static final Pattern CALLS_FOR_WORK =
            Pattern.compile("(?m)^[^#\\n]*(\\.remote|\\b(serve|tune)\\.run|Trainer|\\bTuner|\\.map_batches)\\(");
    private static final Pattern BINDS_APPLICATION = Pattern.compile(
            "(?m)^(\\w+)(?:: *[\\w.]+)? *= *(?:[\\w.]+(?:\\.options\\([\\s\\S]{0,600}?\\))?\\.bind|build_\\w*app)\\(");
    private static final Pattern STARTS_OWN_CLUSTER = Pattern.compile(
            "\\bray\\.init\\((?![^)]*address)[^)]*\\b((num_cpus|num_gpus|object_store_memory|_system_config)(?! *= *(args\\.|None))|local_mode *= *True)|ray\\.init\\(([^)]*address *= *)?.local.[,)\\s]");
    private static final Pattern CONNECTS =
            Pattern.compile("(?m)^[^#\\n]*(ray://|address *= *.auto|ray\\.init\\(.auto|ray\\.init\\(\\)|RAY_ADDRESS)");
    static final Pattern CONNECTS_FROM_AFAR = Pattern.compile("(?m)^[^#\\n]*(ray://|\\.submit_job\\()");
    private static final Pattern RUNS_APPLICATION = Pattern.compile("(?m)^[^#\\n]*\\bserve\\.(api\\.)?run\\(");
    private static final Pattern PATH_UPWARDS = Pattern.compile("[\"'](\\.\\./[\\w./-]+)[\"']");
    private static final Pattern SUBMITTED_SCRIPT =
            Pattern.compile("\\bentrypoint *= *f?[\"']python3? +([\\w./-]+\\.py)");
    private static final Pattern CODE_CELL = Pattern.compile("\"cell_type\": *\"code\"");
    private static final Pattern HAS_TESTS = Pattern.compile("\\b(pytest|unittest)\\b|\\bdef test_");
    private static final Pattern SCRATCH = Pattern.compile(
            "(?i)(.*/)?((old|archived?|backups?|deprecated|scratch|tmp)/.*|(test|tmp|temp|scratch|untitled)\\d*\\.\\w+|[^/]*[ _-](old|bak|backup|copy)\\.\\w+)");
    private static final Pattern TEST =
            Pattern.compile("(.*/)?(tests?/.*|test_[^/]*|[^/]*_tests?\\.py|tests\\.py|conftest\\.py|setup\\.py)");

    private static final int MOST_INSTALLED_FOLDERS = 40;
    private static final int MOST_IMPORTS_TO_RAY = 2;
    private static final int SMALL_PROGRAM_FILES = 60;

    private final RepositoryIndex index;
    private final Map<String, List<String>> importsByFile = new HashMap<>();

    private @Nullable Boolean hasWorkOutsideScratchFiles;

    /** The folders whose modules are importable from anywhere once the repository's Python projects are installed. */
    private final List<String> installedFolders;

    ProgramFinder(RepositoryIndex index) {
        this.index = index;
        Stream<String> projects = index.where(path -> path.matches("(.*/)?(pyproject\\.toml|setup\\.py)")).stream()
                .map(RelativePathStrings::folderOf);
        installedFolders = Stream.concat(
                        Stream.of("src"),
                        projects.flatMap(folder -> Stream.of(RelativePathStrings.join(folder, "src"), folder)))
                .distinct()
                .limit(MOST_INSTALLED_FOLDERS)
                .toList();
    }

    static boolean isProgram(String path) {
        return path.matches(".*\\.(py|ipynb)") && !TEST.matcher(path).matches();
    }

    /** Returns the scripts and notebooks that start work when they are run. */
    List<String> scripts() {
        return index.where(path -> (isProgram(path) || triesOutACluster(path))
                && !isDjangoManager(path)
                && (!path.endsWith("__init__.py") || usesRayAtTopLevel(path))
                && (path.endsWith(".ipynb")
                        ? index.holds(path, CODE_CELL)
                        : startsWorkOutsideDocstrings(path) || usesRayAtTopLevel(path))
                && !isPartOfAPackage(path)
                && (index.holds(path, USES_RAY) ? reachesRay(path) : importsWork(path)));
    }

    private boolean startsWorkOutsideDocstrings(String path) {
        if (!index.holds(path, STARTS_WORK)) {
            return false;
        }
        List<String> parts = List.of(index.textOf(path).split("\"\"\"", -1));
        String code = IntStream.range(0, parts.size())
                .filter(part -> part % 2 == 0)
                .mapToObj(parts::get)
                .collect(Collectors.joining("''"));
        return STARTS_WORK.matcher(code).find();
    }

    /** A module with relative imports cannot be run by its path, and without a main block it is not meant to be run at all. */
    private boolean isPartOfAPackage(String path) {
        return index.holds(path, RELATIVE_IMPORT)
                && !index.textOf(path).contains("__main__")
                && !path.endsWith("__init__.py")
                && !path.endsWith("__main__.py");
    }

    /** Returns the module to give {@code python -m}, if a script's relative imports need that. */
    Optional<String> moduleToRun(String script) {
        return Optional.of(script)
                .filter(path ->
                        index.holds(path, RELATIVE_IMPORT) && !path.endsWith("__init__.py") && path.contains("/"))
                .map(path -> RelativePathStrings.relative(rootOfPackage(path), path)
                        .replaceFirst("(/__main__)?\\.py$", "")
                        .replace('/', '.'));
    }

    /** Like {@link #importRoot}, but a folder without {@code __init__.py} is a package too. */
    String rootOfPackage(String script) {
        String root = importRoot(script);
        return root.equals(RelativePathStrings.folderOf(script)) ? RelativePathStrings.folderOf(root) : root;
    }

    /** Returns whether a file that is named like a test, such as {@code gpu_test.py}, is a plain script that connects to a cluster. */
    private boolean triesOutACluster(String path) {
        return path.endsWith(".py")
                && !path.matches("(.*/)?(tests?/.*|conftest\\.py|setup\\.py)")
                && index.holds(path, CONNECTS)
                && !index.holds(path, HAS_TESTS);
    }

    /** Returns whether a file has a name such as {@code test2.py} or {@code old/train.py}, no script or document names it, and some program has a better name. */
    boolean isScratchBesideOtherWork(String path) {
        return SCRATCH.matcher(path).matches() && hasWorkOutsideScratchFiles() && !index.isNamedByACommandFile(path);
    }

    private boolean hasWorkOutsideScratchFiles() {
        if (hasWorkOutsideScratchFiles == null) {
            hasWorkOutsideScratchFiles = Stream.concat(filesWithWork().stream(), applications().keySet().stream())
                    .anyMatch(path -> !SCRATCH.matcher(path).matches());
        }
        return hasWorkOutsideScratchFiles;
    }

    /** Returns whether a file starts Ray or reads a dataset in a top-level statement, however long, and outside any definition. */
    private boolean usesRayAtTopLevel(String path) {
        String text = index.textOf(path);
        if (!text.contains("ray.init(") && !text.contains("ray.data.")) {
            return false;
        }
        boolean inDefinition = false;
        for (String line : text.lines().toList()) {
            if (line.matches("[A-Za-z_@].*")) {
                inDefinition = line.matches("(def |async def |class |@).*");
            }
            if (!inDefinition
                    && line.strip().matches("ray\\.init\\(.*|(\\w+ *= *)?ray\\.data\\.(read_|from_|range).*")) {
                return true;
            }
        }
        return false;
    }

    /**
     * Returns whether a file directly imports a module that submits work to Ray. Indirect imports are ignored, because
     * an unrelated client or tool often shares a package with the Ray code.
     */
    private boolean importsWork(String path) {
        return importsByFile.computeIfAbsent(path, this::importsOf).stream()
                .anyMatch(module -> index.holds(module, USES_RAY) && index.holds(module, ASKS_FOR_WORK));
    }

    /**
     * Finds the modules that build a Serve application, as in {@code app = Model.bind()}, but do not call
     * {@code serve.run}. Maps each module's path to the variable's name.
     */
    Map<String, String> applications() {
        Map<String, String> found = new TreeMap<>();
        for (String path : index.where(each -> isProgram(each)
                && each.endsWith(".py")
                && index.holds(each, USES_RAY)
                && !index.holds(each, RUNS_APPLICATION))) {
            BINDS_APPLICATION.matcher(index.textOf(path)).results().forEach(bound -> found.put(path, bound.group(1)));
        }
        return found;
    }

    /**
     * Returns whether a script, or a module of the repository that it imports, submits work to Ray, such as with
     * {@code .remote} or Ray Data.
     */
    boolean reachesRay(String path) {
        List<String> files = withImports(path);
        return files.stream().anyMatch(file -> index.holds(file, USES_RAY))
                && files.stream().anyMatch(file -> index.holds(file, ASKS_FOR_WORK));
    }

    /**
     * Returns whether a script reaches Ray, and imports it within a few steps. A large package often has Ray in one corner,
     * which each of its tools then imports without using it.
     */
    boolean isCloseToRay(String path) {
        Set<String> within = Set.of(path);
        for (int step = 0; step < MOST_IMPORTS_TO_RAY; step++) {
            within = within.stream()
                    .flatMap(file -> Stream.concat(
                            Stream.of(file), importsByFile.computeIfAbsent(file, this::importsOf).stream()))
                    .collect(Collectors.toSet());
        }
        return reachesRay(path)
                && (withImports(path).size() <= SMALL_PROGRAM_FILES
                        || within.stream().anyMatch(file -> index.holds(file, USES_RAY)));
    }

    /** Returns the programs that import Ray themselves. */
    List<String> filesThatImportRay() {
        return index.where(path -> isProgram(path) && index.holds(path, USES_RAY));
    }

    /** Returns whether a script starts its own local Ray, as in {@code ray.init(num_cpus=4)}, and never connects to an existing cluster. */
    boolean runsOnlyLocally(String path) {
        String withoutCommentLines = index.textOf(path).replaceAll("(?m)^[ \\t]*#.*$", "");
        return STARTS_OWN_CLUSTER.matcher(withoutCommentLines).find() && !index.holds(path, CONNECTS);
    }

    /** A notebook's saved output shows which Ray its owner ran it on. */
    boolean wasLastRunLocally(String path) {
        String text = index.textOf(path);
        return path.endsWith(".ipynb")
                && text.contains("Started a local Ray instance")
                && !text.contains("ray://")
                && !text.contains("RAY_ADDRESS");
    }

    private boolean isDjangoManager(String path) {
        return RelativePathStrings.nameOf(path).equals("manage.py")
                && index.textOf(path).contains("execute_from_command_line");
    }

    /** A Django project's {@code manage.py} imports all of the project, but a command of it runs only its own module. */
    boolean isDjangoCommandWithoutRay(RayWorkLaunchCommand run) {
        return isDjangoManager(run.script())
                && run.command().words().stream()
                        .noneMatch(word -> word.text().equals("runserver")
                                || index.endingWith("management/commands/" + word.text() + ".py").stream()
                                        .anyMatch(this::reachesRay));
    }

    /**
     * Returns whether a script names a file by a path that leads to it from the script's folder: one such as
     * {@code ../config.yaml}, or that of the program which it submits.
     */
    boolean expectsToRunInItsFolder(String script) {
        String folder = RelativePathStrings.folderOf(script);
        return !folder.isEmpty()
                && Stream.of(PATH_UPWARDS, SUBMITTED_SCRIPT)
                        .flatMap(path -> path.matcher(index.textOf(script)).results())
                        .anyMatch(found -> index.has(RelativePathStrings.join(folder, found.group(1))));
    }

    /** Returns the modules and notebooks, other than tests, that have a call which starts work on Ray. */
    List<String> filesWithWork() {
        return index.where(path -> isProgram(path) && index.holds(path, USES_RAY) && index.holds(path, CALLS_FOR_WORK));
    }

    /** Returns whether a script looks up named actors, and neither it nor its imports define any work. */
    boolean onlyCallsNamedActors(String path) {
        return index.textOf(path).contains("ray.get_actor(")
                && withImports(path).stream().noneMatch(file -> index.holds(file, DEFINES_WORK));
    }

    /** Returns a file, and the modules of the repository that it may import, directly or not. */
    List<String> withImports(String path) {
        Set<String> reached = new LinkedHashSet<>(List.of(path));
        Deque<String> pending = new ArrayDeque<>(reached);
        while (!pending.isEmpty()) {
            importsByFile.computeIfAbsent(pending.pop(), this::importsOf).stream()
                    .filter(reached::add)
                    .forEach(pending::add);
        }
        return List.copyOf(reached);
    }

    private List<String> importsOf(String path) {
        List<String> modules = new ArrayList<>();
        IMPORT.matcher(index.textOf(path)).results().forEach(found -> {
            String module = requireNonNullElse(found.group(3), found.group(1));
            modules.add(module);
            Stream.of(requireNonNullElse(found.group(2), "").split("[, ]+", -1))
                    .forEach(name -> modules.add(module + "." + name));
        });
        List<String> roots = Stream.concat(
                        RelativePathStrings.upFrom(RelativePathStrings.folderOf(path)).stream(),
                        installedFolders.stream())
                .toList();
        return modules.stream()
                .flatMap(module -> roots.stream()
                        .map(root -> RelativePathStrings.join(root, module.replace('.', '/')))
                        .flatMap(file -> Stream.of(file + ".py", file + "/__init__.py"))
                        .filter(index::has)
                        .limit(1))
                .toList();
    }

    /** Returns the folders of installed projects from which a script imports, other than those above the script. */
    List<String> installedFoldersUsedBy(String script) {
        List<String> above = RelativePathStrings.upFrom(RelativePathStrings.folderOf(script));
        List<String> packages = withImports(script).stream()
                .flatMap(file -> importedPackages(file).stream())
                .distinct()
                .filter(name -> above.stream().noneMatch(folder -> holdsModule(folder, name)))
                .toList();
        return packages.stream()
                .map(name -> Lists.filter(installedFolders, folder -> holdsModule(folder, name)))
                .filter(folders -> folders.size() == 1)
                .map(folders -> folders.get(0))
                .distinct()
                .toList();
    }

    private List<String> importedPackages(String file) {
        return ABSOLUTE_IMPORT
                .matcher(index.textOf(file))
                .results()
                .map(found -> found.group(1))
                .filter(name -> !name.equals("ray"))
                .toList();
    }

    private boolean holdsModule(String folder, String name) {
        String path = RelativePathStrings.join(folder, name);
        return index.has(path + ".py") || index.has(path + "/__init__.py");
    }

    /** Returns the folder that must be on Python's import path for this file: the nearest one above it that has no {@code __init__.py}. */
    String importRoot(String path) {
        String folder = RelativePathStrings.folderOf(path);
        while (!folder.isEmpty() && index.has(folder + "/__init__.py")) {
            folder = RelativePathStrings.folderOf(folder);
        }
        return folder;
    }

    /**
     * Returns the import roots that a script's absolute imports imply, even without {@code __init__.py} files. For
     * example, {@code import pkg.util} in {@code src/pkg/train.py} gives {@code src}.
     */
    List<String> rootsOfImports(String script) {
        List<String> packages = IMPORT.matcher(index.textOf(script))
                .results()
                .map(found -> requireNonNullElse(found.group(3), found.group(1)))
                .filter(module -> module.contains(".") && !module.startsWith("ray."))
                .map(module -> module.substring(0, module.indexOf('.')))
                .toList();
        return RelativePathStrings.upFrom(RelativePathStrings.folderOf(script)).stream()
                .filter(folder -> packages.contains(RelativePathStrings.nameOf(folder)))
                .map(RelativePathStrings::folderOf)
                .toList();
    }
}
