package dev.berth.app.discovery;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.command.RelativePathStrings;
import dev.berth.engine.command.RepositoryCommand;
import dev.berth.engine.input.FileType;
import dev.berth.service.project.ProjectProposal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A Ray cluster that {@code berth init} found in the repository. It becomes one environment of berth.yaml. */
final class FoundCluster {

    private static final Pattern IN_TESTS = Pattern.compile("(^|/)(tests?|testdata|e2e|fixtures)/");
    private static final Pattern TEARS_DOWN = Pattern.compile("(?m)^[^#\\n]*(\\bcluster\\.down\\(|\\btrap\\b)");

    /** The main file that defines the cluster, such as its manifest or its last Helm values file. */
    final String file;

    final String reason;

    /** Candidate names for the cluster's environment in berth.yaml, best first. */
    final List<String> nameChoices = new ArrayList<>();

    /** The entries to write under the cluster's environment in berth.yaml, such as {@code helm} or {@code cluster}. */
    final Map<String, Object> settings = new LinkedHashMap<>();

    /** The repository paths by which a shell command, such as {@code kubectl apply -f}, may refer to this cluster. */
    final Set<String> paths = new LinkedHashSet<>();

    final List<ProjectProposal.Work> work = new ArrayList<>();

    /** The script of each command among {@link #work} that is only guessed to run here. */
    final Map<ProjectProposal.Work, String> guessedScripts = new LinkedHashMap<>();

    /** The cluster's name in Kubernetes or in its {@code ray up} config; empty if unknown. */
    String clusterName = "";

    /**
     * The text that defines the cluster, usually YAML. It is searched for entrypoints and import paths, to find the
     * programs that run on the cluster.
     */
    String content = "";

    /**
     * The text of all documents that are loaded with the cluster, such as the rest of its chart's output. It is
     * searched for ConfigMaps that the environment already has.
     */
    String surroundings = "";

    /** The shell command in the repository that installs this cluster, or null if there is none. */
    @Nullable
    RepositoryCommand installedBy;

    /** Whether a script or notebook makes the cluster for its own use, and takes it down again. */
    boolean livesOnlyInItsFile;

    FoundCluster(String file, String reason, String name) {
        this.file = file;
        this.reason = reason;
        nameChoices.add(name);
        paths.add(file);
    }

    /** Returns the cluster that one plain file defines. {@code what} is its kind, such as "a RayJob". */
    static FoundCluster inFile(String path, String what, String text) {
        FoundCluster cluster = new FoundCluster(path, what + " in " + code(path), RelativePathStrings.stemOf(path));
        cluster.nameChoices.add(RelativePathStrings.nameOf(path).replaceFirst("\\.\\w+$", ""));
        cluster.list("files", path);
        cluster.content = text;
        boolean isTestScript = path.matches("(?i)(.*/)?[^/]*(test|smoke)[^/]*\\.sh");
        cluster.livesOnlyInItsFile = isTestScript
                || ((FileType.isProgram(path) || path.endsWith(".sh"))
                        && TEARS_DOWN.matcher(text).find());
        return cluster;
    }

    /** Returns a copy that selects one cluster by name, for inputs that define several clusters. */
    FoundCluster picking(String name) {
        FoundCluster one = new FoundCluster(file, code(name) + " of " + reason, name);
        nameChoices.forEach(choice -> one.nameChoices.add(choice + "-" + name));
        one.settings.putAll(settings);
        one.settings.put("cluster", name);
        one.paths.addAll(paths);
        one.surroundings = surroundings;
        one.installedBy = installedBy;
        one.livesOnlyInItsFile = livesOnlyInItsFile;
        return one;
    }

    /** Adds an item to the list under {@code key} in the environment's settings, unless the list already has it. */
    void list(String key, String item) {
        Set<Object> items = new LinkedHashSet<>(settings.get(key) instanceof List<?> listed ? listed : List.of());
        items.add(item);
        settings.put(key, List.copyOf(items));
    }

    /**
     * Returns whether the cluster's own definition names the code to run, as a RayJob's {@code entrypoint} or a
     * RayService's {@code import_path} does.
     */
    boolean namesItsWork() {
        return ReferencedCodeFinder.NAMES_WORK.matcher(content).find();
    }

    boolean isForTests() {
        return IN_TESTS.matcher(file).find() || content.contains("fake_multinode");
    }

    boolean isOnKubernetes() {
        return !settings.containsKey("files") || FileType.isProgram(file) || content.contains("headGroupSpec");
    }

    /** Returns the file that says where in the repository the cluster is: a remote chart with no values has only its command's. */
    String place() {
        return installedBy != null && !file.contains(".") ? installedBy.file() : file;
    }

    String folder() {
        return RelativePathStrings.folderOf(place());
    }
}
