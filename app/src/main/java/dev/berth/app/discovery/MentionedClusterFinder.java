package dev.berth.app.discovery;

import dev.berth.engine.command.RelativePathStrings;
import dev.berth.engine.command.RepositoryCommand;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Finds the cluster that a command submits to from the files that are named around it.
 *
 * @param shared the clusters that run whatever is submitted to them
 */
record MentionedClusterFinder(RepositoryIndex index, List<FoundCluster> shared) {

    /**
     * Returns the cluster mentioned most recently above a command in its file, since a script often creates a cluster
     * and then submits to it. For a command in a Makefile target, order means nothing, so every cluster that the file
     * mentions is returned.
     */
    List<FoundCluster> mentionedBefore(RepositoryCommand command) {
        boolean isInOrder = command.label().isEmpty();
        String before = index.textOf(command.file())
                .lines()
                .limit(isInOrder ? command.line() : Long.MAX_VALUE)
                .collect(Collectors.joining("\n"));
        Map<FoundCluster, Integer> positions = new LinkedHashMap<>();
        for (FoundCluster cluster : shared) {
            int position = cluster.paths.stream()
                    .mapToInt(path -> lastMention(before, path, command))
                    .max()
                    .orElse(-1);
            if (cluster.file.equals(command.file())) {
                // The file holds the cluster itself, as in a here-document.
                position = Math.max(0, before.lastIndexOf("name: " + cluster.clusterName + "\n"));
            }
            if (position >= 0) {
                positions.put(cluster, isInOrder ? position : 0);
            }
        }
        return NearestClusterFinder.best(positions.keySet(), cluster -> positions.getOrDefault(cluster, 0));
    }

    private int lastMention(String text, String path, RepositoryCommand command) {
        return Pattern.compile(
                        "(?<![\\w./-])[\\w./-]*" + Pattern.quote(RelativePathStrings.nameOf(path)) + "(?![\\w.-])")
                .matcher(text)
                .results()
                .filter(found -> !path.isEmpty()
                        && command.resolve(found.group(), index)
                                .map(path::equals)
                                .orElse(("/" + path).endsWith("/" + RelativePathStrings.join("", found.group()))))
                .mapToInt(MatchResult::end)
                .max()
                .orElse(-1);
    }
}
