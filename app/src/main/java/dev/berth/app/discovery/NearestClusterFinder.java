package dev.berth.app.discovery;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.command.RelativePathStrings;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Guesses which cluster a program runs on from how close their files are in the folder tree. Used when no command in
 * the repository says where it runs.
 */
final class NearestClusterFinder {
    /** The text by which a program asks for a kind of accelerator, and by which a cluster's file offers it. */
    private record Device(Pattern inProgram, Pattern inCluster) {}

    private static final List<Device> DEVICES = List.of(
            new Device(
                    Pattern.compile("(num_gpus|GPU)\\W{1,5}(0?\\.\\d|[1-9])|use_gpu\\W{1,5}True"),
                    Pattern.compile("(?i)gpus?\\W{1,5}[1-9]|\\b(g[4-7]|p[3-6])\\w*\\.\\d*xlarge|accelerator")),
            new Device(Pattern.compile("TPU\\W{1,5}[1-9]|use_tpu\\W{1,5}True"), Pattern.compile("(?i)(?<![a-z])tpu")));

    /**
     * For each cluster, the folder whose programs it may be paired with: the nearest folder, at or above the cluster's
     * own, that contains any work. This keeps a cluster in {@code examples/a}, which has its own scripts, from getting
     * those in {@code examples/b}.
     */
    private final Map<FoundCluster, String> scopes = new LinkedHashMap<>();

    NearestClusterFinder(List<FoundCluster> clusters, Collection<String> workFiles) {
        Set<String> foldersWithWork = workFiles.stream()
                .flatMap(file -> RelativePathStrings.upFrom(RelativePathStrings.folderOf(file)).stream())
                .collect(Collectors.toSet());
        for (FoundCluster cluster : clusters) {
            scopes.put(
                    cluster,
                    cluster.isForTests()
                            ? cluster.folder()
                            : Lists.first(RelativePathStrings.upFrom(cluster.folder()), foldersWithWork::contains)
                                    .orElse(""));
        }
    }

    /** Returns the candidates with the highest score. */
    static <T> List<T> best(Collection<T> candidates, ToIntFunction<T> score) {
        int highest = candidates.stream().mapToInt(score).max().orElse(0);
        return Lists.filter(candidates, candidate -> score.applyAsInt(candidate) == highest);
    }

    /** Returns the clusters whose defining file shares the most leading folders with {@code file}. */
    static List<FoundCluster> clustersNearestTo(String file, List<FoundCluster> clusters) {
        return best(clusters, cluster -> RelativePathStrings.sharedDepth(cluster.place(), file));
    }

    /**
     * Returns the clusters that the program {@code file} probably runs on: those whose folder in {@code scopes} is the
     * deepest that contains the program, and among them those whose file is named most like it. Clusters that say what
     * they run, such as RayJobs, are passed over, and so are those that their own file takes down.
     */
    List<FoundCluster> clustersFor(String file) {
        List<FoundCluster> around = Lists.filter(
                scopes.keySet(),
                cluster -> !cluster.namesItsWork()
                        && RelativePathStrings.isInside(file, scopeOf(cluster))
                        && !cluster.livesOnlyInItsFile);
        return namedLike(file, best(around, cluster -> scopeOf(cluster).length()), cluster -> cluster.file);
    }

    /**
     * Returns the clusters whose defining file shares the most leading folders with {@code files}. Ties go to the
     * clusters whose file's path shares the most words with those of {@code files}.
     */
    static List<FoundCluster> closest(List<FoundCluster> clusters, String... files) {
        List<FoundCluster> closest = best(
                clusters,
                cluster -> Stream.of(files)
                        .mapToInt(file -> RelativePathStrings.sharedDepth(cluster.place(), file))
                        .sum());
        return namedLike(String.join("/", files), closest, cluster -> cluster.file);
    }

    /** Of equally near clusters, returns those that have the GPUs or TPUs that a program asks for; all of them if none has. */
    static List<FoundCluster> withDevicesFor(String program, List<FoundCluster> clusters) {
        List<Device> wanted = Lists.filter(
                DEVICES, device -> device.inProgram.matcher(program).find());
        return best(
                clusters,
                cluster -> Lists.filter(
                                wanted,
                                device -> device.inCluster
                                        .matcher(cluster.content)
                                        .find())
                        .size());
    }

    private String scopeOf(FoundCluster cluster) {
        return scopes.getOrDefault(cluster, "");
    }

    /** Returns the candidates whose paths share the most words with the path {@code file}, such as {@code gpu-cluster.yaml} for {@code train_gpu.py}. */
    static <T> List<T> namedLike(String file, List<T> candidates, Function<T, String> pathOf) {
        Set<String> words = wordsOf(file);
        return best(candidates, candidate -> (int) wordsOf(pathOf.apply(candidate)).stream()
                .filter(words::contains)
                .count());
    }

    private static Set<String> wordsOf(String path) {
        return Stream.of(path.toLowerCase(Locale.ROOT).split("[^a-z\\d]+", -1))
                .filter(word -> !word.matches(
                        "|ray|kuberay|cluster|raycluster|config|ya?ml|py|job|values|examples?|samples?|demo"))
                .collect(Collectors.toSet());
    }
}
