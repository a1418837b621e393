package dev.berth.app.discovery;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.command.RelativePathStrings;
import dev.berth.engine.wording.Words;
import dev.berth.service.project.ProjectProposal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gives the clusters that {@code init} found their names in berth.yaml. */
final class EnvironmentNamer {
    private EnvironmentNamer() {}

    /**
     * Names each cluster's environment with its first candidate name that no other cluster competes for. If there is
     * none, a suffix makes the name unique.
     */
    static List<ProjectProposal.Environment> named(List<FoundCluster> clusters) {
        Map<String, Long> uses = clusters.stream()
                .flatMap(cluster -> namesOf(cluster).stream())
                .collect(Collectors.groupingBy(name -> name, HashMap::new, Collectors.counting()));
        Map<String, Long> firstChoices = clusters.stream()
                .flatMap(cluster -> namesOf(cluster).stream().limit(1))
                .collect(Collectors.groupingBy(name -> name, Collectors.counting()));
        uses.putAll(firstChoices);
        Set<String> taken = new HashSet<>();
        List<ProjectProposal.Environment> environments = new ArrayList<>();
        for (FoundCluster cluster : clusters) {
            List<String> names = namesOf(cluster);
            String wanted = Lists.first(names, name -> uses.getOrDefault(name, 0L) == 1)
                    .orElse(names.isEmpty() ? "default" : names.get(0));
            String name = Words.freeName(wanted, "-", candidate -> !taken.contains(candidate));
            taken.add(name);
            environments.add(new ProjectProposal.Environment(name, cluster.reason, cluster.settings, cluster.work));
        }
        return environments;
    }

    private static List<String> namesOf(FoundCluster cluster) {
        String folder = RelativePathStrings.nameOf(cluster.folder());
        String parent = RelativePathStrings.nameOf(RelativePathStrings.folderOf(cluster.folder()));
        return Stream.concat(
                        cluster.nameChoices.stream(),
                        Stream.of(folder, folder + "-" + cluster.nameChoices.get(0), parent, parent + "-" + folder))
                .map(name -> name.replaceAll("[^\\p{L}\\d._]+", "-").replaceAll("^-|-$", ""))
                .filter(name -> !name.isEmpty())
                .distinct()
                .toList();
    }
}
