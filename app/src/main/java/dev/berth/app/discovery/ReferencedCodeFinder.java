package dev.berth.app.discovery;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.command.RelativePathStrings;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the scripts, modules and ConfigMaps that a manifest or a Serve config refers to, and lists their folders and
 * files in the cluster's berth.yaml environment, so that a plan can read them.
 */
final class ReferencedCodeFinder {
    static final Pattern NAMES_WORK = Pattern.compile(
            "(?m)^[\\s{,-]*\"?(entrypoint|import_path|importPath)\"?:|\\.submit_job\\(|\\bRayJob\\(|\\.(remote|fit)\\(");

    private static final Pattern IMPORT_PATH =
            Pattern.compile("\\b(?:import_path|importPath)\"?: *[\"']?([\\w.-]+)[:.](\\w+)");
    private static final Pattern ENTRYPOINT = Pattern.compile(
            "(?m)^([ -]*)\"?entrypoint\"?:(.*(?:\\n\\1 .*)*)|(?:\\bentrypoint *= *|\\bray start --head\\b)(.*)");
    private static final Pattern SCRIPT = Pattern.compile("(?<![\\w:./$-])([\\w./~-]+\\.(?:py|sh))\\b| -m +([\\w.]+)");
    private static final Pattern LOCAL_WORKING_DIR =
            Pattern.compile("\\bworking_dir\"?: *[\"']?([\\w./-]+)(?![\\w:./-])");

    private final RepositoryIndex index;
    private final ProgramFinder programs;
    private final List<String> configMapFiles;

    /** The Python files that are already known to run on some cluster, with the modules that they import. */
    private final Set<String> reached = new HashSet<>();

    ReferencedCodeFinder(RepositoryIndex index, ProgramFinder programs, List<String> configMapFiles) {
        this.index = index;
        this.programs = programs;
        this.configMapFiles = configMapFiles;
    }

    boolean isReached(String path) {
        return reached.contains(path);
    }

    /** Returns the Serve applications that a text names, each as {@code module:attribute}. */
    static Set<String> importPaths(String content) {
        return IMPORT_PATH
                .matcher(content)
                .results()
                .map(found -> found.group(1) + ":" + found.group(2))
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /**
     * Returns the repository's files that could be the scripts or modules named by an {@code entrypoint} or
     * {@code import_path} in {@code file}.
     */
    List<String> namedBy(String file) {
        return scriptsOf(index.textOf(file)).stream()
                .flatMap(List::stream)
                .flatMap(path -> index.endingWith(path).stream())
                .toList();
    }

    /**
     * Adds to a cluster's {@code files} any separate file that defines a ConfigMap which the cluster mounts or takes
     * environment variables from.
     */
    void addConfigMaps(FoundCluster cluster) {
        Pattern reference = Pattern.compile("configMap\\w*:[\\s\\S]{0,200}?\\bname: *[\"']?([\\w.-]+)");
        reference
                .matcher(cluster.content)
                .results()
                .map(found -> found.group(1))
                .distinct()
                .forEach(name -> {
                    Pattern declares =
                            Pattern.compile("(?m)^ {1,4}name: *[\"']?" + Pattern.quote(name) + "[\"']?\\s*$");
                    if (!declares.matcher(cluster.surroundings).find()) {
                        nearest(Lists.filter(configMapFiles, file -> index.holds(file, declares)), cluster.file)
                                .ifPresent(file -> {
                                    cluster.list("files", file);
                                    cluster.surroundings += "\n" + index.textOf(file);
                                });
                    }
                });
    }

    /**
     * Finds the scripts and modules that {@code content} refers to, and adds their folders to the cluster's
     * {@code code} list, unless Berth searches those folders by default.
     */
    void addCode(FoundCluster cluster, String file, String content) {
        List<String> workingFolders = Stream.concat(
                        LOCAL_WORKING_DIR.matcher(content).results().map(found -> found.group(1)), Stream.of(""))
                .toList();
        List<String> searched = RelativePathStrings.upFrom(RelativePathStrings.folderOf(file)).stream()
                .flatMap(folder -> workingFolders.stream().map(working -> RelativePathStrings.join(folder, working)))
                .toList();
        for (List<String> spellings : scriptsOf(content)) {
            Optional<String> inReach = spellings.stream()
                    .flatMap(path -> searched.stream().map(folder -> RelativePathStrings.join(folder, path)))
                    .filter(index::has)
                    .findFirst();
            inReach.ifPresent(script -> reach(cluster, script));
            boolean isInConfigMap =
                    cluster.surroundings.contains(" " + RelativePathStrings.nameOf(spellings.get(0)) + ":");
            if (isInConfigMap) {
                // The script is mounted from a ConfigMap, which was probably generated from the repository's file of
                // the same name. Record that file as one that is known to run on a cluster.
                reached.addAll(index.endingWith(RelativePathStrings.nameOf(spellings.get(0))));
            } else if (inReach.isEmpty()) {
                addFolderOf(cluster, file, spellings, attributesOf(content, spellings));
            }
        }
    }

    /** Returns a pattern for the definition of each attribute that an import path takes from this module, such as {@code app} of {@code main:app}. */
    private static List<Pattern> attributesOf(String content, List<String> spellings) {
        return IMPORT_PATH
                .matcher(content)
                .results()
                .filter(found -> filesOf(found.group(1), "__init__").equals(spellings))
                .map(found -> Pattern.compile("(?m)^(def |class )?" + found.group(2) + "\\b"))
                .toList();
    }

    private void addFolderOf(FoundCluster cluster, String file, List<String> spellings, List<Pattern> attributes) {
        for (String path : spellings) {
            List<String> namedAlike = Lists.filter(index.endingWith(path), found -> !found.matches("(.*/)?tests?/.*"));
            Optional<String> script = nearest(
                    NearestClusterFinder.best(
                            namedAlike,
                            found -> Lists.filter(attributes, defines -> index.holds(found, defines))
                                    .size()),
                    file);
            if (script.isPresent()) {
                listCode(
                        cluster,
                        RelativePathStrings.join(
                                "", script.get().substring(0, script.get().length() - path.length())));
                reach(cluster, script.get());
                return;
            }
        }
    }

    /**
     * Records that a script and its imports run on a cluster, and adds the folders that those imports need to the
     * {@code code} list of the cluster's environment in {@code berth.yaml}.
     */
    void reach(FoundCluster cluster, String script) {
        reached.addAll(programs.withImports(script));
        Stream.of(
                        List.of(programs.importRoot(script)),
                        programs.rootsOfImports(script),
                        programs.installedFoldersUsedBy(script))
                .flatMap(List::stream)
                .filter(root -> !root.isEmpty() && !root.equals(RelativePathStrings.folderOf(script)))
                .distinct()
                .forEach(root -> listCode(cluster, root));
    }

    private static void listCode(FoundCluster cluster, String folder) {
        cluster.list("code", folder.isEmpty() ? "." : folder);
    }

    /**
     * Returns the possible paths of each script or module that {@code content} names. For example, {@code import_path:
     * a.b:app} gives {@code a/b.py} and {@code a/b/__init__.py}.
     */
    private static List<List<String>> scriptsOf(String content) {
        List<List<String>> scripts = new ArrayList<>();
        importPaths(content).stream()
                .map(path -> path.substring(0, path.indexOf(':')))
                .distinct()
                .filter(module -> !module.startsWith("ray."))
                .forEach(module -> scripts.add(filesOf(module, "__init__")));
        ENTRYPOINT
                .matcher(content)
                .results()
                .flatMap(entry -> SCRIPT.matcher(requireNonNullElse(entry.group(2), entry.group(3)))
                        .results())
                .forEach(found -> {
                    String path = found.group(1);
                    if (path == null) {
                        scripts.add(filesOf(found.group(2), "__main__"));
                    } else {
                        scripts.add(
                                path.matches("[/~].*")
                                        ? RelativePathStrings.endings(path)
                                        : List.of(RelativePathStrings.join("", path)));
                    }
                });
        return scripts;
    }

    private static List<String> filesOf(String module, String packageFile) {
        String path = module.replace('.', '/');
        return List.of(path + ".py", path + "/" + packageFile + ".py");
    }

    /** Returns the candidate whose path shares the most leading folders with {@code file}, or empty if there is a tie. */
    private static Optional<String> nearest(List<String> candidates, String file) {
        List<String> best =
                NearestClusterFinder.best(candidates, candidate -> RelativePathStrings.sharedDepth(candidate, file));
        return best.size() == 1 ? Optional.of(best.get(0)) : Optional.empty();
    }
}
