package dev.berth.app.discovery;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.command.RepositoryPaths;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Pairs a file with the clusters that lie nearest to it, where no command says where it runs. */
final class Nearness {
    /**
     * The part of the repository that each cluster serves: the nearest folder, at or above its own, that holds any work. So
     * a cluster that has work beside it gets no other example's.
     */
    private final Map<FoundCluster, String> scopes = new LinkedHashMap<>();

    Nearness(List<FoundCluster> clusters, Collection<String> workFiles) {
        Set<String> foldersWithWork = workFiles.stream()
                .flatMap(file -> RepositoryPaths.upFrom(RepositoryPaths.folderOf(file)).stream())
                .collect(Collectors.toSet());
        for (FoundCluster cluster : clusters) {
            scopes.put(
                    cluster,
                    Lists.first(RepositoryPaths.upFrom(cluster.folder()), foldersWithWork::contains)
                            .orElse(""));
        }
    }

    /** Returns the candidates with the highest score. */
    static <T> List<T> best(Collection<T> candidates, ToIntFunction<T> score) {
        int highest = candidates.stream().mapToInt(score).max().orElse(0);
        return Lists.filter(candidates, candidate -> score.applyAsInt(candidate) == highest);
    }

    /** Returns the nearest clusters whose part of the repository holds a file. Of several, those named like it win. */
    List<FoundCluster> clustersFor(String file) {
        List<FoundCluster> nearest = best(
                Lists.filter(scopes.keySet(), cluster -> RepositoryPaths.isInside(file, scopeOf(cluster))),
                cluster -> scopeOf(cluster).length());
        return namedLike(file, Lists.filter(nearest, cluster -> !cluster.namesItsWork()));
    }

    /** Returns those of the clusters that share the most folders with a file, whatever else lies beside them. */
    static List<FoundCluster> closest(List<FoundCluster> clusters, String... files) {
        List<FoundCluster> closest = best(
                clusters,
                cluster -> Stream.of(files)
                        .mapToInt(file -> RepositoryPaths.sharedDepth(cluster.file, file))
                        .sum());
        return namedLike(String.join("/", files), closest);
    }

    private String scopeOf(FoundCluster cluster) {
        return scopes.getOrDefault(cluster, "");
    }

    /** Such as {@code gpu-cluster.yaml} for {@code train_gpu.py}. */
    private static List<FoundCluster> namedLike(String file, List<FoundCluster> clusters) {
        Set<String> words = wordsOf(file);
        return best(clusters, cluster ->
                (int) wordsOf(cluster.file).stream().filter(words::contains).count());
    }

    private static Set<String> wordsOf(String path) {
        return Stream.of(path.toLowerCase(Locale.ROOT).split("[^a-z\\d]+", -1))
                .filter(word -> !word.matches(
                        "|ray|kuberay|cluster|raycluster|config|ya?ml|py|job|values|examples?|samples?|demo"))
                .collect(Collectors.toSet());
    }
}
