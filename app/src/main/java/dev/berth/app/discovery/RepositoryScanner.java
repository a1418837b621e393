package dev.berth.app.discovery;

import dev.berth.engine.command.RayWorkLaunchCommand;
import dev.berth.engine.command.RayWorkLaunchCommandFinder;
import dev.berth.engine.command.RepositoryCommand;
import dev.berth.engine.command.ShellCommandFinder;
import dev.berth.engine.dryrun.DryRunInputs;
import dev.berth.engine.format.DeclaredCluster;
import dev.berth.engine.format.InputDocumentReader;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.kuberay.KubernetesObjectUnwrapper;
import dev.berth.engine.input.InputException;
import dev.berth.service.project.ProjectProposal;
import dev.berth.service.project.ProjectProposal.LeftOut;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Scans a repository for Ray clusters and the work that runs on them, and proposes a berth.yaml with one environment for each cluster. */
public final class RepositoryScanner {
    private static final String RAY_1_OPERATOR =
            "its RayCluster is for the operator of Ray 1 (`cluster.ray.io/v1`), which Berth does not read";

    private static final Pattern COMPOSE_FILE = Pattern.compile("(?m)^services:");
    private static final Pattern SAMPLE_PATH =
            Pattern.compile("(?i)(^|/)(examples?|samples?|tests?|docs?|demos?|old|archived?|backups?|e2e)/");

    private final RepositoryIndex index;
    private final InitScanInputLoader probe;
    private final List<LeftOut> leftOut = new ArrayList<>();
    private final Set<String> podsWithKnownProgram = new HashSet<>();
    private final List<RepositoryCommand> commands = new ArrayList<>();
    private final List<RayWorkLaunchCommand> submissions = new ArrayList<>();

    /**
     * Creates a scanner for the repository at {@code root}, and indexes its files. {@code probe} is used to try loading
     * the clusters that the scan finds.
     */
    public RepositoryScanner(Path root, InitScanInputLoader probe) {
        this.index = new RepositoryIndex(root);
        this.probe = probe;
    }

    public ProjectProposal propose() {
        leftOut.addAll(VendoredKubeRayFilter.apply(index));
        index.unread().forEach((path, why) -> {
            boolean isSchema = path.matches("(.*/)?crds?/.*") && index.holds(path, ManifestFinder.DEFINES_KIND);
            // Ray Tune writes pickles under this name.
            if (!isSchema && !path.matches("(.*/)?basic-variant-state-[^/]*\\.json")) {
                leftOut.add(new LeftOut(path, "not read in full. " + why));
            }
        });
        readCommands();
        RepositoryHelmReleaseFinder charts = new RepositoryHelmReleaseFinder(index, commands, leftOut);
        Map<String, List<InitScanInputLoader.Release>> releases = declaredReleases();
        OverlayFinder overlays = new OverlayFinder(index, releases.keySet());
        List<FoundCluster> ofOverlays = overlays.find(overlay -> load(overlay).isPresent());
        List<FoundCluster> found = new ArrayList<>(charts.find(releases, overlays::owns));
        found.addAll(ofOverlays);
        Predicate<String> isRendered = path -> charts.owns(path) || overlays.owns(path);
        ManifestFinder manifests = new ManifestFinder(index, isRendered);
        found.addAll(
                new TerraformInstanceFinder(index, this::load, leftOut).expand(manifests.clusters(!found.isEmpty())));
        manifests
                .strayHelmTemplates()
                .forEach(path -> leftOut.add(
                        new LeftOut(path, "it is a Helm template, but not among the templates of a chart")));
        manifests
                .headlessClusters()
                .forEach(path -> leftOut.add(new LeftOut(
                        path,
                        "its RayCluster has no `headGroupSpec`, so Kubernetes refuses it, unless it is only a patch")));
        manifests
                .launcherFragments()
                .forEach(path -> leftOut.add(
                        new LeftOut(path, "it names no `provider.type`, so it is only a part of a launcher file")));
        manifests
                .launchersOfRay1()
                .forEach(path -> leftOut.add(
                        new LeftOut(path, "it is for the Kubernetes launcher of Ray 1, which Berth does not read")));
        manifests.joinComputeConfigs(found);
        manifests.embeddedClusters().stream()
                .filter(path -> found.isEmpty() || !ShellCommandFinder.isDocument(path))
                .filter(path -> found.stream().noneMatch(cluster -> cluster.file.equals(path)))
                .forEach(path -> leftOut.add(new LeftOut(
                        path,
                        "its Ray cluster is embedded in a form that Berth does not read, or is shown only in part")));

        PlaceholderValuesFileFinder placeholders = new PlaceholderValuesFileFinder(index, commands, probe);
        found.forEach(placeholders::addTo);
        manifests.handStartedClusters().stream()
                // Beside other clusters, a script or template with `ray start` is usually a part of one of them.
                .filter(path -> found.isEmpty()
                        || index.textOf(path).contains("#SBATCH")
                        || index.textOf(path).contains("headPodType")
                        || index.holds(path, COMPOSE_FILE)
                        || (!isRendered.test(path) && index.holds(path, UnreadUseFinder.PLAIN_WORKLOAD_KIND)))
                .forEach(path -> leftOut.add(new LeftOut(
                        path,
                        index.textOf(path).contains("headPodType") ? RAY_1_OPERATOR : ManifestFinder.STARTED_BY_HAND)));
        List<FoundCluster> clusters = new ArrayList<>(found.stream()
                .flatMap(cluster -> oneForEachCluster(cluster).stream())
                .toList());
        ProgramFinder programs = new ProgramFinder(index);
        ReferencedCodeFinder code = new ReferencedCodeFinder(index, programs, manifests.configMaps());
        QueueFileFinder queues = new QueueFileFinder(index, isRendered);
        for (FoundCluster cluster : clusters) {
            queues.addTo(cluster);
            code.addConfigMaps(cluster);
            code.addCode(cluster, cluster.file, cluster.content);
        }
        PairedWorkRecorder recorder = new PairedWorkRecorder(index, code, leftOut);
        WorkloadClusterMatcher pairing =
                new WorkloadClusterMatcher(index, List.copyOf(clusters), programs, code, recorder, leftOut);
        NearbyWorkMatcher guessing =
                new NearbyWorkMatcher(index, List.copyOf(clusters), programs, code, recorder, leftOut);
        pairing.pairJobs(manifests.jobsForOtherClusters(), commands);
        pairing.pairSubmissions(submissions);
        guessing.pairByNearness(submissions, manifests.serveConfigs(), manifests.scenariosOfWork());

        new IdleGuessRemover(programs, probe, leftOut).removeFrom(clusters);
        guessing.pairMountedScripts();
        nameUnreadUses(clusters, isRendered, releases.keySet());
        pairing.keepJobsApartFromAlternatives();
        if (clusters.stream().anyMatch(cluster -> !cluster.namesItsWork() && cluster.work.isEmpty())
                || clusters.isEmpty()) {
            leftOut.addAll(new UnreadUseFinder(index).workThatNothingStarts(programs, code, clusters, leftOut));
        }

        List<String> prices = manifests.priceLists();
        clusters.forEach(cluster -> prices.forEach(file -> cluster.list("files", file)));
        clusters.sort(Comparator.comparing((FoundCluster cluster) -> !cluster.namesItsWork() && cluster.work.isEmpty())
                .thenComparing(cluster -> SAMPLE_PATH.matcher(cluster.file).find()));
        pairing.withoutCluster().ifPresent(clusters::add);
        clusters.forEach(new PinnedRayVersionFinder(index)::addTo);
        clusters.forEach(new PinnedKubeRayVersionFinder(index, commands)::addTo);
        return new ProjectProposal(
                EnvironmentNamer.named(clusters), leftOut.stream().distinct().toList());
    }

    private void nameUnreadUses(List<FoundCluster> clusters, Predicate<String> isRendered, Set<String> releaseFiles) {
        Set<String> withCommands =
                submissions.stream().map(each -> each.command().file()).collect(Collectors.toSet());
        UnreadUseFinder unread = new UnreadUseFinder(index);
        leftOut.addAll(unread.clientsInOtherPods(path ->
                !withCommands.contains(path) && !podsWithKnownProgram.contains(path) && !isRendered.test(path)));
        leftOut.addAll(unread.chartInstalls(
                path -> commands.stream().noneMatch(command -> command.file().equals(path))
                        && !releaseFiles.contains(path)
                        && !isRendered.test(path)));
        Predicate<String> isUnnamed =
                path -> leftOut.stream().noneMatch(each -> each.what().equals(path))
                        && clusters.stream().noneMatch(cluster -> cluster.paths.contains(path));
        leftOut.addAll(unread.generatedClusters(isUnnamed));
        if (clusters.stream().allMatch(cluster -> !cluster.namesItsWork() && cluster.work.isEmpty())) {
            leftOut.addAll(unread.inlinePrograms());
            clusters.stream()
                    .limit(UnreadUseFinder.MOST_UNSTARTED_FILES)
                    .forEach(cluster -> leftOut.addAll(unread.usersOf(cluster, isUnnamed)));
        }
    }

    /**
     * Collects the repository's shell commands. Scripts and Makefiles are read before documentation, because when the
     * same command appears twice, only the first is kept.
     */
    private void readCommands() {
        RayWorkLaunchCommandFinder finder = new RayWorkLaunchCommandFinder(index);
        List<String> files = index
                .where(path -> ShellCommandFinder.reads(path)
                        || (ShellCommandFinder.isSubmittingManifest(path, index.textOf(path))
                                && index.textOf(path).matches("(?is).*\\b(ray|serve)[\\W_].*")))
                .stream()
                .sorted(Comparator.comparing(ShellCommandFinder::isDocument))
                .toList();
        for (String file : files) {
            try {
                List<RepositoryCommand> ofFile = ShellCommandFinder.in(file, index);
                commands.addAll(ofFile);
                submissions.addAll(finder.among(ofFile));
            } catch (InputException unreadable) {
                leftOut.add(new LeftOut(file, "its commands were not read. " + unreadable.getMessage()));
            }
        }
        commands.addAll(0, new ToolHelmInstallFinder(index).asCommands());
        new ClientPodFinder(index).commandsOfImages().forEach((manifest, ofImage) -> {
            List<RayWorkLaunchCommand> started = finder.among(ofImage);
            submissions.addAll(started);
            if (!started.isEmpty()) {
                podsWithKnownProgram.add(manifest);
            }
        });
    }

    private Map<String, List<InitScanInputLoader.Release>> declaredReleases() {
        Pattern declares = Pattern.compile("helm\\.toolkit\\.fluxcd\\.io/|argoproj\\.io/|\"helm_release\"");
        Map<String, List<InitScanInputLoader.Release>> releases = new TreeMap<>();
        index.where(path -> path.matches(".*\\.(ya?ml|tf)") && index.holds(path, declares))
                .forEach(path -> releases.put(path, probe.releasesIn(path)));
        releases.values().removeIf(List::isEmpty);
        return releases;
    }

    /**
     * Returns a cluster's YAML documents, with charts rendered and placeholders filled. Returns empty on failure, which
     * {@code berth plan} reports later.
     */
    private Optional<List<DocumentValue>> load(FoundCluster cluster) {
        try {
            DryRunInputs inputs = probe.inputsOf(cluster.settings);
            return Optional.of(inputs.rendered().stream()
                    .flatMap(text -> InputDocumentReader.of(text, inputs.resolver(), inputs.manifestOptions()).stream())
                    .toList());
        } catch (InputException refused) {
            return Optional.empty();
        }
    }

    /**
     * Loads a file, chart or overlay, and returns one entry for each Ray cluster in it. There may be several, or none
     * if the Helm values disable the cluster.
     */
    private List<FoundCluster> oneForEachCluster(FoundCluster found) {
        Optional<List<DocumentValue>> loaded = load(found);
        List<DocumentValue> documents = loaded.orElse(List.of());
        found.surroundings = documents.isEmpty() ? found.content : DocumentOutline.of(documents);
        List<DeclaredCluster> declared = DeclaredCluster.among(documents);
        if (declared.isEmpty() && loaded.isPresent() && !found.settings.containsKey("files")) {
            leftOut.add(new LeftOut(
                    found.file,
                    found.surroundings.contains("headPodType") ? RAY_1_OPERATOR : "it renders no Ray cluster"));
            return List.of();
        }
        List<FoundCluster> each = new ArrayList<>();
        for (DeclaredCluster cluster : declared) {
            FoundCluster one = declared.size() == 1 ? found : found.picking(cluster.nameAmong(declared));
            one.clusterName = cluster.name();
            // An Anyscale job or service names its work in another file than its compute config.
            boolean isOutsideKubernetes =
                    declared.size() == 1 && !cluster.document().has("kind");
            one.content = DocumentOutline.of(documents.stream()
                    .flatMap(KubernetesObjectUnwrapper::objectsOf)
                    .filter(object -> isOutsideKubernetes
                            || object.equals(cluster.document())
                            || (!cluster.name().isEmpty()
                                    && DeclaredCluster.selectedBy(object).equals(cluster.name())))
                    .toList());
            each.add(one);
        }
        return each.isEmpty() ? List.of(found) : each;
    }
}
