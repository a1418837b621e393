package dev.berth.app.discovery;

import dev.berth.engine.collect.Lists;
import dev.berth.service.project.ProjectProposal.LeftOut;
import java.util.List;

/** Hides a copy of KubeRay's own repository from a scan, since its dozens of samples would bury the owner's clusters. */
final class VendoredKubeRayFilter {
    private static final String OPERATOR_CONFIG = "/ray-operator/config/";

    private VendoredKubeRayFilter() {}

    /** Removes from the index each file of such a copy that no script or document outside it names, and returns the copies. */
    static List<LeftOut> apply(RepositoryIndex index) {
        List<String> copies = index.where(path -> path.contains(OPERATOR_CONFIG)).stream()
                .map(path -> path.substring(0, path.indexOf(OPERATOR_CONFIG) + 1))
                .distinct()
                .toList();
        for (String copy : copies) {
            String ownersText = String.join(
                    "\n", Lists.map(Lists.filter(index.commandFiles(), file -> !file.startsWith(copy)), index::textOf));
            index.forget(path -> path.startsWith(copy) && !ownersText.contains(usedAs(path.substring(copy.length()))));
        }
        return Lists.map(
                copies, copy -> new LeftOut(copy, "it is a copy of KubeRay, so only what is named outside it is read"));
    }

    /** A chart's files are used by naming the chart's folder. */
    private static String usedAs(String pathInCopy) {
        return pathInCopy.replaceFirst("^(helm-chart/[^/]+)/.*", "$1");
    }
}
