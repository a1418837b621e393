package dev.berth.app.discovery;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.command.RelativePathStrings;
import dev.berth.engine.input.FileType;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the files that define the Kueue queue to which a cluster is submitted. Without them, its admission is unknown. */
final class QueueFileFinder {
    private static final Pattern QUEUE_LABEL = Pattern.compile("kueue\\.x-k8s\\.io/queue-name\"?: *[\"']?([\\w.-]+)");
    private static final Pattern NAMESPACE = Pattern.compile("\\bnamespace: *[\"']?([\\w-]+)");
    private static final Pattern LOCAL_QUEUE = Pattern.compile("(?m)^kind: *LocalQueue\\b");
    private static final List<Pattern> QUOTA_KINDS =
            List.of(Pattern.compile("(?m)^kind: *ClusterQueue\\b"), Pattern.compile("(?m)^kind: *ResourceFlavor\\b"));

    private final RepositoryIndex index;
    private final List<String> plainFiles;

    /** {@code isRendered} tells whether a file belongs to a Helm chart or an overlay, and so cannot be read alone. */
    QueueFileFinder(RepositoryIndex index, Predicate<String> isRendered) {
        this.index = index;
        plainFiles = index.where(path -> FileType.YAML.matches(path)
                && index.textOf(path).contains("kueue.x-k8s.io/")
                && !index.holds(path, ManifestFinder.KUBERAY_CLUSTER)
                && !isRendered.test(path));
    }

    /** Adds the nearest file with the cluster's LocalQueue, and the quotas in that file's folder. */
    void addTo(FoundCluster cluster) {
        Matcher label = QUEUE_LABEL.matcher(cluster.content);
        if (!label.find() || cluster.surroundings.contains("kind: LocalQueue")) {
            return;
        }
        Pattern named = Pattern.compile("(?m)\\bname: *[\"']?" + Pattern.quote(label.group(1)) + "(?![\\w.-])");
        List<String> nearest = inNamespaceOf(
                cluster,
                NearestClusterFinder.best(
                        Lists.filter(plainFiles, file -> index.holds(file, LOCAL_QUEUE) && index.holds(file, named)),
                        file -> RelativePathStrings.sharedDepth(file, cluster.file)));
        if (nearest.size() == 1) {
            withQuotas(nearest.get(0)).forEach(file -> cluster.list("files", file));
        }
    }

    /** Of queues with one name, each namespace has its own. */
    private List<String> inNamespaceOf(FoundCluster cluster, List<String> queueFiles) {
        Set<String> namespaces = namespacesIn(cluster.file);
        return NearestClusterFinder.best(queueFiles, file -> mayShare(namespaces, namespacesIn(file)) ? 1 : 0);
    }

    /** An object that names no namespace gets the one that it is applied to. */
    private static boolean mayShare(Set<String> namespaces, Set<String> others) {
        return namespaces.isEmpty() || others.isEmpty() || !Collections.disjoint(namespaces, others);
    }

    /**
     * Takes all quotas of the folder, since a queue may borrow from the others. Returns no file if two define an object
     * of the same kind and name: those are rivals, such as one for each environment.
     */
    private List<String> withQuotas(String queueFile) {
        List<String> beside = Lists.filter(
                plainFiles, file -> RelativePathStrings.folderOf(file).equals(RelativePathStrings.folderOf(queueFile)));
        Set<String> files = new LinkedHashSet<>(List.of(queueFile));
        for (Pattern kind : QUOTA_KINDS) {
            if (files.stream().noneMatch(file -> index.holds(file, kind))) {
                files.addAll(Lists.filter(beside, file -> index.holds(file, kind)));
            }
        }
        return QUOTA_KINDS.stream().anyMatch(kind -> repeatsAName(kind, files)) ? List.of() : List.copyOf(files);
    }

    private boolean repeatsAName(Pattern kind, Set<String> files) {
        List<String> names = files.stream().flatMap(file -> namesOf(kind, file)).toList();
        return Set.copyOf(names).size() < names.size();
    }

    private Stream<String> namesOf(Pattern kind, String file) {
        return Stream.of(index.textOf(file).split("(?m)^---", -1))
                .filter(document -> kind.matcher(document).find())
                .map(ManifestFinder::objectNameIn);
    }

    private Set<String> namespacesIn(String file) {
        return NAMESPACE
                .matcher(index.textOf(file))
                .results()
                .map(found -> found.group(1))
                .collect(Collectors.toSet());
    }
}
