package dev.berth.app.discovery;

import static dev.berth.app.discovery.RepositoryIndex.inOrder;
import static dev.berth.engine.wording.Words.code;
import static dev.berth.engine.wording.Words.codes;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.command.HelmInstall;
import dev.berth.engine.command.RelativePathStrings;
import dev.berth.engine.command.RepositoryCommand;
import dev.berth.engine.command.ShellCommandFinder;
import dev.berth.engine.format.document.MapBuilder;
import dev.berth.engine.input.FileType;
import dev.berth.service.project.ProjectProposal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the Helm releases in a repository that create a Ray cluster: those that a file declares or a {@code helm}
 * command installs, and otherwise those implied by a chart or a values file.
 */
final class RepositoryHelmReleaseFinder {
    private static final String CHART = "Chart.yaml";
    private static final String VALUES = "values.yaml";
    private static final String KUBERAY_CHART = "ray-cluster";
    private static final Pattern NAMES_KUBERAY_CHART = Pattern.compile("(?m)name: *\"?" + KUBERAY_CHART + "\"?\\s*$");
    private static final Pattern RAY_TEMPLATE =
            Pattern.compile("(?m)^\\s*(\"?headGroupSpec\"?:|kind: *\"?Ray(Cluster|Service|Job))");
    private static final Pattern GROUPS =
            Pattern.compile("(?m)^\\s*(head|worker|additionalWorkerGroups|workerGroups):");
    private static final Pattern KUBERAY_VALUES = Pattern.compile("(?m)^additionalWorkerGroups:|"
            + inOrder("^(head|worker):", "^ +(rayStartParams|groupName|enableInTreeAutoscaling):"));
    private static final Pattern TOP_LEVEL_KEY = Pattern.compile("(?m)^([\\w-]+):");

    /** Matches a key that a chart has a default for, that its templates read, or that names one of its dependencies. */
    private static final Pattern KEY_OF_CHART =
            Pattern.compile("(?m)(?:^(?=[\\w-]++:)|\\.Values\\.|\\b(?:name|alias): *\"?)([\\w-]+)");

    private static final Pattern NOT_VALUES =
            Pattern.compile("(?m)^(apiVersion|services|version: *1\\s*$|environments):?");

    private final RepositoryIndex index;
    private final List<RepositoryCommand> commands;
    private final List<ProjectProposal.LeftOut> leftOut;
    private final List<String> allCharts;
    private final List<String> rayCharts;
    private final List<FoundCluster> found = new ArrayList<>();
    private final Set<String> used = new HashSet<>();

    RepositoryHelmReleaseFinder(
            RepositoryIndex index, List<RepositoryCommand> commands, List<ProjectProposal.LeftOut> leftOut) {
        this.index = index;
        this.commands = commands;
        this.leftOut = leftOut;
        allCharts = Lists.map(index.endingWith(CHART), RelativePathStrings::folderOf);
        rayCharts = Lists.filter(allCharts, this::makesRayCluster);
    }

    /** Returns whether a file is a chart's template or a Helm values file, and so must not be read as a plain manifest. */
    boolean owns(String path) {
        return used.contains(path)
                || allCharts.stream()
                        .anyMatch(chart ->
                                RelativePathStrings.isInside(path, RelativePathStrings.join(chart, "templates"))
                                        || path.equals(RelativePathStrings.join(chart, VALUES)));
    }

    /**
     * Returns the clusters that Helm deploys: first those of the releases in {@code declared}, then those of the
     * repository's {@code helm install} commands, and last one for each remaining Ray chart or values file.
     *
     * @param isInOverlay tells whether a kustomize overlay already covers a file
     */
    List<FoundCluster> find(Map<String, List<InitScanInputLoader.Release>> declared, Predicate<String> isInOverlay) {
        used.addAll(index.where(isInOverlay));
        declared.forEach(
                (file, releases) -> releases.forEach(release -> addDeclared(file, release, !isInOverlay.test(file))));
        commands.stream()
                .flatMap(command -> HelmInstall.of(command, index).stream())
                .filter(install -> !isStockAdviceOfCopiedChart(install))
                .map(this::withOwnChart)
                .filter(this::installsRay)
                .forEach(this::addInstalled);
        List<String> values = index.where(this::mayBeValues);
        List<String> topCharts = Lists.filter(
                rayCharts,
                chart -> allCharts.stream()
                        .noneMatch(outer ->
                                RelativePathStrings.isInside(chart, RelativePathStrings.join(outer, "charts"))));
        for (String chart : topCharts) {
            Set<String> knownKeys = keysOf(chart);
            List<String> own = Lists.filter(
                    values, file -> chart.equals(nearest(topCharts, file)) && mayConfigure(file, chart, knownKeys));
            addUninstalled(chart, own);
            Optional<String> installer =
                    own.isEmpty() && !used.contains(chart) ? unreadInstallOf(chart) : Optional.empty();
            if (installer.isPresent()) {
                leftOut.add(new ProjectProposal.LeftOut(
                        installer.get(),
                        "it installs the chart " + code(chart)
                                + " with values that Berth does not read. Add the chart and its values under `helm`"));
            } else if (own.isEmpty() && !used.contains(chart)) {
                add(chart, List.of(), new MapBuilder(), "the chart " + code(shown(chart)) + ", with its own values");
            }
        }
        addUninstalled(
                "kuberay/" + KUBERAY_CHART,
                Lists.filter(values, file -> !used.contains(file) && index.holds(file, KUBERAY_VALUES)));
        return found;
    }

    /** Returns the file that installs a chart through Terraform's provider for Argo CD. The chart's defaults are then not the cluster. */
    private Optional<String> unreadInstallOf(String chart) {
        Pattern withValues = Pattern.compile("\\bpath *= *\"" + Pattern.quote(chart) + "\"[^{}]*\\bhelm *\\{");
        return index.where(path -> path.endsWith(".tf") && index.holds(path, withValues)).stream()
                .findFirst();
    }

    /** A values file from elsewhere is taken for a chart's only if the chart knows most of its top-level keys. */
    private boolean mayConfigure(String valuesFile, String chart, Set<String> knownKeys) {
        if (RelativePathStrings.folderOf(valuesFile).equals(chart)) {
            return true;
        }
        List<String> keys = TOP_LEVEL_KEY
                .matcher(index.textOf(valuesFile))
                .results()
                .map(found -> found.group(1))
                .toList();
        return 2 * Lists.filter(keys, knownKeys::contains).size() > keys.size();
    }

    private Set<String> keysOf(String chart) {
        String templates = RelativePathStrings.join(chart, "templates");
        Set<String> descriptions =
                Set.of(RelativePathStrings.join(chart, VALUES), RelativePathStrings.join(chart, CHART));
        return index
                .where(path -> RelativePathStrings.isInside(path, templates) || descriptions.contains(path))
                .stream()
                .flatMap(path -> KEY_OF_CHART.matcher(index.textOf(path)).results())
                .map(found -> found.group(1))
                .collect(Collectors.toSet());
    }

    private boolean makesRayCluster(String chart) {
        // KubeRay's chart may be a dependency of the chart itself, or of a subchart at any depth.
        return allCharts.stream()
                        .filter(each -> each.equals(chart)
                                || RelativePathStrings.isInside(each, RelativePathStrings.join(chart, "charts")))
                        .anyMatch(each -> index.holds(RelativePathStrings.join(each, CHART), NAMES_KUBERAY_CHART))
                || index.paths().stream()
                        .anyMatch(path -> RelativePathStrings.isInside(path, chart)
                                && path.contains("templates/")
                                && index.holds(path, RAY_TEMPLATE));
    }

    /** A repository that publishes a chart installs it as {@code repo/name}, though its source is at hand. */
    private HelmInstall withOwnChart(HelmInstall install) {
        String name = RelativePathStrings.nameOf(install.chart());
        // A copy of KubeRay's chart stands for the published one only at the very version that is installed.
        if (install.chartIsLocal()
                || (name.equals(KUBERAY_CHART) && install.version().isEmpty())) {
            return install;
        }
        List<String> sources = Lists.filter(
                rayCharts,
                chart -> declares(chart, "name", name)
                        && install.version()
                                .map(version -> declares(chart, "version", version))
                                .orElse(true));
        return sources.size() == 1 ? install.withLocalChart(sources.get(0)) : install;
    }

    private boolean declares(String chart, String key, String value) {
        return index.holds(
                RelativePathStrings.join(chart, CHART),
                Pattern.compile("(?m)^" + key + ": *[\"']?" + Pattern.quote(value) + "[\"']?\\s*$"));
    }

    /** A copy of KubeRay's chart comes with a README that installs the original, which its owner does not do. */
    private boolean isStockAdviceOfCopiedChart(HelmInstall install) {
        String file = install.command().file();
        return !install.chartIsLocal()
                && ShellCommandFinder.isDocument(file)
                && declares(RelativePathStrings.folderOf(file), "name", KUBERAY_CHART);
    }

    private boolean installsRay(HelmInstall install) {
        return install.chartIsLocal()
                ? rayCharts.contains(install.chart())
                : install.chart().matches("(.*/)?" + KUBERAY_CHART + "/?")
                        && !install.chart().matches("[./].*");
    }

    private void addDeclared(String file, InitScanInputLoader.Release release, boolean needsEnvironment) {
        Optional.ofNullable(release.chartFolder()).ifPresent(used::add);
        used.addAll(index.where(
                path -> mayBeValues(path) && index.textOf(file).contains(RelativePathStrings.nameOf(path))));
        if (needsEnvironment) {
            FoundCluster cluster =
                    new FoundCluster(file, "the release " + code(release.name()) + " of " + code(file), release.name());
            cluster.settings.put(
                    "helm",
                    new MapBuilder()
                            .put("from", file)
                            .put("release", release.name())
                            .map());
            cluster.clusterName = release.name();
            used.add(file);
            found.add(cluster);
        }
    }

    private void addInstalled(HelmInstall install) {
        if (!install.unread().isEmpty()) {
            leftOut.add(new ProjectProposal.LeftOut(
                    install.command().place(),
                    "its `helm` command has " + codes(install.unread(), 2) + ", whose value Berth could not find"));
            return;
        }
        if (install.onlyAmendsARelease()) {
            leftOut.add(new ProjectProposal.LeftOut(
                    install.command().place(), "its `helm` command only changes a release that is installed already"));
            return;
        }
        if (install.values().stream().anyMatch(file -> index.holds(file, ManifestFinder.RAY_OBJECT))) {
            leftOut.add(new ProjectProposal.LeftOut(
                    install.command().place(), "it gives Helm a KubeRay manifest as values, which the chart ignores"));
            return;
        }
        // Documentation often repeats a `helm install` with small changes to show the options, so skip such a repeat.
        boolean repeats =
                found.stream().anyMatch(other -> other.file.equals(fileOf(install.chart(), install.values())));
        if (repeats && ShellCommandFinder.isDocument(install.command().file())) {
            return;
        }
        MapBuilder keys = new MapBuilder()
                .put(
                        "repository",
                        install.chartIsLocal()
                                ? null
                                : install.repository(commands).orElse(null))
                .put("version", install.version().orElse(null))
                .putIf(!install.release().isEmpty(), "release", install.release())
                .put("namespace", install.namespace().orElse(null))
                .putIfNotEmpty("set", install.settings());
        FoundCluster cluster = add(
                install.chart(),
                install.values(),
                keys,
                "the chart " + code(shown(install.chart())) + ", as "
                        + install.command().place() + " installs it");
        cluster.installedBy = install.command();
        cluster.clusterName = install.release();
        Stream.of(install.release(), install.command().label())
                .filter(name -> !name.isEmpty())
                .forEach(cluster.nameChoices::add);
        if (found.stream()
                        .filter(other -> other.settings.equals(cluster.settings))
                        .count()
                > 1) {
            found.remove(cluster);
        }
    }

    /**
     * Adds a cluster for each values file that no install command or declared release uses. A plain {@code values.yaml}
     * next to other values files is treated as their shared base, not as a cluster of its own.
     */
    private void addUninstalled(String chart, List<String> values) {
        for (String file : Lists.filter(values, each -> !used.contains(each))) {
            String base = RelativePathStrings.join(RelativePathStrings.folderOf(file), VALUES);
            boolean isBaseOfOthers = file.equals(base)
                    && values.stream()
                            .anyMatch(other -> !other.equals(file)
                                    && RelativePathStrings.folderOf(other).equals(RelativePathStrings.folderOf(file)));
            if (!isBaseOfOthers) {
                add(
                        chart,
                        values.contains(base) && !file.equals(base) ? List.of(base, file) : List.of(file),
                        new MapBuilder(),
                        code(file) + ", which looks like values for the chart " + code(shown(chart)));
            }
        }
    }

    private boolean mayBeValues(String path) {
        String folder = RelativePathStrings.folderOf(path);
        boolean isNamedValues = RelativePathStrings.nameOf(path).matches("(?i)(.*[-_.])?values([-_.].*)?\\.ya?ml");
        boolean belongsToOtherChart = allCharts.contains(folder) && !rayCharts.contains(folder);
        boolean isPartOfChart = owns(path) && !used.contains(path);
        return FileType.YAML.matches(path)
                && !isPartOfChart
                && !belongsToOtherChart
                && !path.matches("(.*/)?(ci|tests?)/[^/]*")
                && !index.holds(path, NOT_VALUES)
                && ((isNamedValues
                                && rayCharts.contains(folder)
                                && !RelativePathStrings.nameOf(path).contains("operator"))
                        || index.holds(path, KUBERAY_VALUES)
                        || ((isNamedValues || path.contains("values/")) && index.holds(path, GROUPS)));
    }

    private FoundCluster add(String chart, List<String> values, MapBuilder keys, String reason) {
        String file = fileOf(chart, values);
        String stem = RelativePathStrings.stemOf(file).replaceFirst("(?i)^(values|Chart)([-_.]|$)|[-_.]values$", "");
        FoundCluster cluster = new FoundCluster(
                file, reason, stem.isEmpty() ? RelativePathStrings.nameOf(RelativePathStrings.folderOf(file)) : stem);
        cluster.settings.put(
                "helm",
                new MapBuilder()
                        .put("chart", shown(chart))
                        .putIfNotEmpty("values", values)
                        .putAll(keys.map())
                        .map());
        cluster.content = Stream.concat(
                        values.stream(),
                        index
                                .where(path -> rayCharts.contains(chart)
                                        && RelativePathStrings.isInside(path, chart)
                                        && FileType.YAML.matches(path))
                                .stream())
                .map(index::textOf)
                .collect(Collectors.joining("\n"));
        used.add(chart);
        used.addAll(values);
        found.add(cluster);
        return cluster;
    }

    private String fileOf(String chart, List<String> values) {
        if (!values.isEmpty()) {
            return values.get(values.size() - 1);
        }
        return allCharts.contains(chart) ? RelativePathStrings.join(chart, CHART) : KUBERAY_CHART;
    }

    private static String shown(String chart) {
        return chart.isEmpty() ? "." : chart;
    }

    private static String nearest(List<String> charts, String file) {
        return Collections.min(
                charts,
                Comparator.comparingInt(chart -> RelativePathStrings.steps(RelativePathStrings.relative(chart, file))
                        .size()));
    }
}
