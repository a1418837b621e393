package dev.berth.app.discovery;

import dev.berth.engine.command.HelmInstall;
import dev.berth.engine.command.RepositoryCommand;
import dev.berth.engine.command.ShellCommandFinder;
import dev.berth.engine.kubernetes.KubeRayOperatorSettings;
import dev.berth.engine.kubernetes.KubeRayOperatorSettings.Release;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the version of KubeRay's operator that a repository installs. A plan otherwise assumes a recent one, and would
 * report manifests that the repository's own operator accepts.
 */
final class PinnedKubeRayVersionFinder {
    private static final String UNPINNED = "";
    private static final String VERSION = "[\"']?v?([01]\\.\\d+\\.\\d+)";

    /** The operator's image, its base for kustomize, and its chart as Flux, Argo CD and Terraform name it. */
    private static final List<Pattern> PINS = Stream.of(
                    "kuberay/operator(?::|[\"']?[,\\s]{1,40}tag: *)",
                    "ray-project/kuberay/\\S{0,100}\\bref=",
                    "chart: *[\"']?kuberay-operator[\"']?\\s{1,40}(?:repoURL: \\S+\\s{1,40})?(?:version|targetRevision): *",
                    "kuberay[-_]operator\\w{0,20}\"? *=? *\\{[^{}]{0,400}?\\b(?:chart_)?version *= *")
            .map(lead -> Pattern.compile(lead + VERSION))
            .toList();

    private final Optional<String> agreedVersion;

    PinnedKubeRayVersionFinder(RepositoryIndex index, List<RepositoryCommand> commands) {
        Stream<String> installed = commands.stream()
                .flatMap(command -> HelmInstall.of(command, index).stream())
                .filter(install -> !install.chartIsLocal() && install.chart().endsWith("kuberay-operator"))
                .map(install -> install.version().orElse(UNPINNED).replaceAll("^v|-.*", ""));
        Stream<String> declared = index
                .where(path -> (path.matches(".*\\.(ya?ml|tf)") || ShellCommandFinder.reads(path))
                        && index.textOf(path).contains("kuberay"))
                .stream()
                .map(path -> index.textOf(path).replaceAll("(?m)^[ \\t]*+#.*", ""))
                .flatMap(text -> PINS.stream().flatMap(pin -> pin.matcher(text).results()))
                .map(found -> found.group(1));
        List<String> versions = Stream.concat(installed, declared).distinct().toList();
        agreedVersion = versions.size() == 1 ? Optional.of(versions.get(0)) : Optional.empty();
    }

    /** Sets {@code kuberay_version} of a KubeRay cluster, if every install pins one version, older than a plan assumes. */
    void addTo(FoundCluster cluster) {
        agreedVersion
                .filter(version -> cluster.content.contains("headGroupSpec") && isOlderThanAssumed(version))
                .ifPresent(version -> cluster.settings.put("kuberay_version", version));
    }

    private static boolean isOlderThanAssumed(String version) {
        return Release.parse(version)
                .filter(release -> !release.isAtLeast(KubeRayOperatorSettings.ASSUMED_AT_LEAST))
                .isPresent();
    }
}
