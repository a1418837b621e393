package dev.berth.app.discovery;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.command.RelativePathStrings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Finds the Ray version that a repository pins, such as in requirements.txt or a Dockerfile. Used for a cluster whose
 * own manifest names no version.
 */
final class PinnedRayVersionFinder {
    static final Pattern FILES = Pattern.compile(
            "(?i)(.*/)?([\\w-]*requirements[\\w.-]*\\.txt|pyproject\\.toml|setup\\.(py|cfg)|uv\\.lock|poetry\\.lock|Pipfile|(environment|cluster[_-]env)\\.ya?ml|[\\w.-]*(docker|container)file[\\w.-]*(?<!\\.png|\\.jpg))");

    private static final Pattern PIN = Pattern.compile(
            "(?m)^[^#\\n]{0,200}?(?:(?<![\\w-])ray(?:\\[[\\w, ]+])?\"? *(?:= *\")?== *|(?:rayproject|anyscale)/ray(?:-ml|-llm)?:)(\\d\\.\\d+)|^name = \"ray\"\\r?\\nversion = \"(\\d\\.\\d+)");
    private static final Pattern STATES_RELEASE = Pattern.compile("(rayVersion|ray_version)\"?: *\\W?(\\d\\.\\d+)");
    private static final Pattern IMAGE_NAMES_RELEASE = Pattern.compile(
            "(?m)^[^#\\n]{0,200}?image\\w*\"? ?[:=] *\\S*(ray[\\w-]*:\\d\\.\\d+\\.\\d|(rayproject|anyscale)/ray[\\w-]*:(nightly|latest))");
    private static final Pattern OFFICIAL_IMAGE = Pattern.compile("(rayproject|anyscale)/ray");
    private static final Pattern INSTALLS_RAY = Pattern.compile("(?mi)^[^#\\n]*(?<![\\w-])(ray|vllm)(?![\\w-])");

    private final Map<String, Set<String>> versionsByFile = new TreeMap<>();

    private final RepositoryIndex index;

    PinnedRayVersionFinder(RepositoryIndex index) {
        this.index = index;
        index.where(FILES.asMatchPredicate()).forEach(file -> versionsByFile.put(file, versionsIn(index.textOf(file))));
        // A file that installs Ray without a pin stays, so that the pin of a farther, unrelated folder is not taken in
        // its place.
        versionsByFile
                .entrySet()
                .removeIf(file -> file.getValue().isEmpty() && !index.holds(file.getKey(), INSTALLS_RAY));
    }

    /**
     * Sets the cluster's {@code ray_version} to the version that its own setup commands install, or else to the one
     * pinned in the nearest requirements files. Sets nothing if they name different versions.
     */
    void addTo(FoundCluster cluster) {
        boolean isUnrenderedChart = cluster.settings.containsKey("helm") && !cluster.content.contains("headGroupSpec");
        if (isUnrenderedChart || IMAGE_NAMES_RELEASE.matcher(cluster.content).find()) {
            return;
        }
        if (STATES_RELEASE.matcher(cluster.content).find()) {
            releaseOfOwnImage(cluster).ifPresent(version -> cluster.settings.put("ray_version", version));
            return;
        }
        Set<String> versions = versionsIn(cluster.content);
        if (versions.isEmpty()) {
            NearestClusterFinder.best(
                            versionsByFile.keySet(), file -> RelativePathStrings.sharedDepth(file, cluster.file))
                    .forEach(file -> versions.addAll(versionsByFile.getOrDefault(file, Set.of())));
        }
        if (versions.size() == 1) {
            cluster.settings.put("ray_version", versions.iterator().next());
        }
    }

    /** {@code rayVersion} is only a note for the operator. An image of the repository's own runs the Ray that its Dockerfile installs. */
    private Optional<String> releaseOfOwnImage(FoundCluster cluster) {
        List<Set<String>> ofDockerfiles = Lists.map(
                index.where(file -> ClientPodFinder.isDockerfile(file)
                        && (versionsByFile.containsKey(file)
                                || !versionsOfImage(file).isEmpty())),
                this::versionsOfImage);
        Set<String> versions = ofDockerfiles.stream().flatMap(Set::stream).collect(Collectors.toSet());
        boolean isOwn = cluster.content.contains("headGroupSpec")
                && !OFFICIAL_IMAGE.matcher(cluster.content).find();
        return versions.stream()
                .findFirst()
                .filter(version ->
                        isOwn && versions.size() == 1 && ofDockerfiles.stream().noneMatch(Set::isEmpty))
                .filter(version -> STATES_RELEASE
                        .matcher(cluster.content)
                        .results()
                        .noneMatch(stated -> stated.group(2).equals(version)));
    }

    private Set<String> versionsOfImage(String dockerfile) {
        String requirements = RelativePathStrings.join(RelativePathStrings.folderOf(dockerfile), "requirements.txt");
        Set<String> installed = index.textOf(dockerfile).contains("requirements.txt")
                ? versionsByFile.getOrDefault(requirements, Set.of())
                : Set.of();
        return installed.isEmpty() ? versionsByFile.getOrDefault(dockerfile, Set.of()) : installed;
    }

    private static Set<String> versionsIn(String text) {
        return PIN.matcher(text)
                .results()
                .map(found -> requireNonNullElse(found.group(1), found.group(2)))
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
