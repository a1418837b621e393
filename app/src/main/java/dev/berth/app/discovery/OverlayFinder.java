package dev.berth.app.discovery;

import static dev.berth.app.discovery.RepositoryIndex.inOrder;
import static dev.berth.engine.wording.Words.code;
import static java.util.Objects.requireNonNull;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.command.RelativePathStrings;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the top-level kustomize overlays that contain a Ray cluster. A kustomization that another one uses as a base is skipped. */
final class OverlayFinder {
    private static final Pattern KUSTOMIZATION = Pattern.compile("(.*/)?(kustomization\\.ya?ml|Kustomization)");
    private static final Pattern CHANGES_OBJECTS =
            Pattern.compile("(?mi)^(patches\\w*|replacements|components|transformers|helmCharts|vars|replicas):");
    private static final Pattern RAY_CHART = Pattern.compile("(?m)" + inOrder("^helmCharts:", "\\bname: *\"?ray\\b"));

    private final RepositoryIndex index;

    /** Maps each kustomization's folder to the files and folders that it refers to. */
    private final Map<String, List<String>> named = new TreeMap<>();

    private final Map<String, String> kustomizations = new HashMap<>();
    private final Set<String> owned = new HashSet<>();

    /** The files that declare a Helm release of a Ray cluster. */
    private final Set<String> releaseFiles;

    OverlayFinder(RepositoryIndex index, Set<String> releaseFiles) {
        this.index = index;
        this.releaseFiles = releaseFiles;
        index.where(KUSTOMIZATION.asMatchPredicate())
                .forEach(file -> kustomizations.put(RelativePathStrings.folderOf(file), file));
        kustomizations.forEach((folder, file) -> named.put(
                folder,
                Stream.of(index.textOf(file).replaceAll("(?m)(^|\\s)#.*", "").split("[\\s,=\\[\\]{}\"']+", -1))
                        .filter(word -> !word.isEmpty())
                        .map(word -> RelativePathStrings.join(folder, word))
                        .filter(path -> !path.equals(folder) && (index.has(path) || kustomizations.containsKey(path)))
                        .toList()));
    }

    /** Returns whether a file is rendered as a part of an overlay that was found. */
    boolean owns(String path) {
        return owned.contains(path);
    }

    /**
     * Returns a cluster for each top-level overlay that contains a Ray cluster.
     *
     * @param renders tells whether kustomize can build an overlay on this machine
     */
    List<FoundCluster> find(Predicate<FoundCluster> renders) {
        Set<String> builtOn = named.values().stream().flatMap(List::stream).collect(Collectors.toSet());
        List<FoundCluster> found = new ArrayList<>();
        for (String folder : Lists.filter(named.keySet(), each -> !builtOn.contains(each))) {
            Set<String> reached = reachedFrom(folder);
            List<String> manifests = Lists.filter(
                    reached, path -> holdsCluster(path) || index.holds(path, RAY_CHART) || releaseFiles.contains(path));
            if (manifests.isEmpty()) {
                continue;
            }
            String shown = folder.isEmpty() ? "." : folder;
            FoundCluster cluster = new FoundCluster(
                    requireNonNull(kustomizations.get(folder)),
                    "the overlay " + code(shown),
                    RelativePathStrings.nameOf(folder));
            cluster.settings.put("kustomize", shown);
            cluster.paths.add(folder);
            cluster.paths.addAll(manifests);
            cluster.content = manifests.stream().map(index::textOf).collect(Collectors.joining("\n"));
            // If the overlay cannot be built but only lists manifests, without patches, skip it: those manifests are
            // then found and read as plain files.
            if (reached.stream()
                            .anyMatch(path -> kustomizations.containsValue(path) && index.holds(path, CHANGES_OBJECTS))
                    || renders.test(cluster)) {
                owned.addAll(reached);
                found.add(cluster);
            }
        }
        return found;
    }

    private boolean holdsCluster(String path) {
        return index.textOf(path).contains("headGroupSpec")
                && Stream.of(index.textOf(path).split("(?m)^---", -1))
                        .anyMatch(document ->
                                ManifestFinder.KUBERAY_CLUSTER.matcher(document).find()
                                        && !ManifestFinder.DEFINES_KIND
                                                .matcher(document)
                                                .find());
    }

    private Set<String> reachedFrom(String top) {
        Set<String> reached = new LinkedHashSet<>();
        Deque<String> pending = new ArrayDeque<>(List.of(top));
        while (!pending.isEmpty()) {
            String path = pending.pop();
            if (reached.add(kustomizations.getOrDefault(path, path))) {
                pending.addAll(named.getOrDefault(path, List.of()));
            }
        }
        return reached;
    }
}
