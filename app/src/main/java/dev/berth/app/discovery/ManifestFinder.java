package dev.berth.app.discovery;

import static dev.berth.app.discovery.RepositoryIndex.inOrder;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.command.RelativePathStrings;
import dev.berth.engine.command.ShellCommandFinder;
import dev.berth.engine.format.placeholder.EmbeddedManifestFinder;
import dev.berth.engine.input.FileType;
import dev.berth.engine.input.InputException;
import dev.berth.engine.text.SourceText;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Finds the plain files (not part of a chart or overlay) that describe a Ray cluster or its work, such as KubeRay
 * manifests, {@code ray up} configs and Serve configs. Files are recognised by their content.
 */
final class ManifestFinder {
    static final Pattern KUBERAY_CLUSTER = Pattern.compile("(?m)^(?![ \\t]*#).*\\bheadGroupSpec\"?:");

    static final Pattern STARTS_HEAD = Pattern.compile("(?m)^[^#\\n]*\\bray\\W{1,6}start\\b[\\s\\S]{0,200}?--head\\b");

    private static final Pattern OBJECT_NAME = Pattern.compile("(?m)^metadata:[\\s\\S]*?\\bname: *[\"']?([\\w.-]+)");

    static final String STARTED_BY_HAND =
            "it runs `ray start --head` directly. Describe that cluster in a scenario file, or capture it with `berth snapshot`";

    /** Matches a CRD, whose schema has the keys of a Ray cluster, though it is none. */
    static final Pattern DEFINES_KIND = Pattern.compile("(?m)^ +openAPIV3Schema:");

    private static final String RAY_KIND = "\"?kind\"?: *[\"']?Ray(Cluster|Service|Job|CronJob)\\b";
    static final Pattern RAY_OBJECT = Pattern.compile("(?m)^" + RAY_KIND + "|\\A\\s*+\\{[\\s\\S]*" + RAY_KIND + "|"
            + inOrder("^items:", "^[ -]{2,4}" + RAY_KIND) + "|" + inOrder("^kind: *AppWrapper\\b", RAY_KIND));
    private static final Pattern KUBERAY_RAY_CLUSTER =
            Pattern.compile("(?m)^apiVersion: *ray\\.io/\\w+\\s+kind: *RayCluster\\b");
    private static final Pattern RAY_OBJECT_ANYWHERE = Pattern.compile(RAY_KIND);
    private static final Pattern OTHER_OPERATORS_OBJECT =
            Pattern.compile("(?m)^kind: *(?!ConfigMap|Kustomization|Application|HelmRelease)\\w");
    private static final Pattern RAY_KIND_IN_TERRAFORM = Pattern.compile(RAY_KIND.replace(": *", " *[:=] *"));
    private static final Pattern TERRAFORM_MANIFEST = Pattern.compile("(?m)^resource +\"\\w+_manifest\"");
    private static final Pattern APPLIED_LOCAL =
            Pattern.compile("(?m)^ *(?:yaml_body|manifest) *=.*?\\blocal\\.(\\w+)");
    private static final Pattern HELM_TEMPLATE =
            Pattern.compile("(?m)^(?![ \\t]*+#).{0,400}?\\{\\{[^{}\\n]{0,200}?(?<![\\w)])\\.(Values|Release)\\.");
    private static final Pattern LAUNCHER = Pattern.compile("(?m)^\"?available_node_types\"?:|^auth:\\s+ssh_user:|"
            + inOrder("^provider:", "^(head_node|worker_nodes|head_start_ray_commands):") + "|"
            + inOrder("^cluster_name:", "^provider:\\s+type: *(aws|gcp|azure|local)\\b"));
    private static final Pattern RAY_1_ON_KUBERNETES =
            Pattern.compile("(?m)" + inOrder("^ +type: *kubernetes\\b", "^ +image: *rayproject/ray(-ml)?:1\\."));
    private static final Pattern NAMES_PROVIDER =
            Pattern.compile("(?m)" + inOrder("^ *\"?provider\"?:", "\\btype\"?:"));
    private static final Pattern ANYSCALE =
            Pattern.compile("(?m)^(head_node_type|worker_node_types|head_node|compute_config):|"
                    + inOrder("^entrypoint:", "^image_uri:") + "|" + inOrder("^image_uri:", "^entrypoint:"));
    private static final Pattern SCENARIO = Pattern.compile("(?m)" + inOrder("^cluster:", "\\b(nodes|node_types):"));
    private static final Pattern OTHER_TOOL =
            Pattern.compile("(?m)^(?!version:|settings:|cluster:|workloads:|prices:|kubernetes:)\\w+:");
    private static final Pattern CODEFLARE = Pattern.compile("\\b(Managed)?ClusterConfig(uration)?\\(");
    private static final Pattern SERVE_CONFIG = Pattern.compile("(?m)" + inOrder("^applications:", "\\bimport_path:"));
    private static final Pattern WORKLOADS = Pattern.compile("(?m)" + inOrder("^workloads:", "\\bkind\"?:"));
    private static final Pattern PRICES = Pattern.compile(
            "(?m)" + inOrder("^prices:", "\\bper_hour\\b") + "|\\A\\W*(node_type|label_selector)\\b.*\\bper_hour\\b");

    private final RepositoryIndex index;
    private final Set<String> documents;

    /**
     * Selects the repository's YAML and JSON files to search.
     *
     * @param isRendered tells whether a file belongs to a Helm chart or a kustomize overlay, in which case it is skipped
     */
    ManifestFinder(RepositoryIndex index, Predicate<String> isRendered) {
        this.index = index;
        documents = new LinkedHashSet<>(index.where(path ->
                path.matches("(?i).*\\.(ya?ml|json)(\\.\\w+)?") && !path.startsWith(".git") && !isRendered.test(path)));
    }

    /** Finds the clusters of plain files. {@code hasOthers} tells whether a chart or an overlay has given any. */
    List<FoundCluster> clusters(boolean hasOthers) {
        List<FoundCluster> found = new ArrayList<>();
        List<String> fragments = launcherFragments();
        documents.forEach(path -> describe(path)
                .filter(what ->
                        !index.holds(path, HELM_TEMPLATE) && !fragments.contains(path) && !isLauncherOfRay1(path))
                .ifPresent(what -> found.add(cluster(path, what))));
        index
                .where(path -> path.endsWith(".tf")
                        && index.holds(path, RAY_KIND_IN_TERRAFORM)
                        && index.textOf(path).contains("headGroupSpec"))
                .stream()
                .flatMap(path -> filesThatApply(path).stream())
                .distinct()
                .forEach(path -> found.add(cluster(path, "a KubeRay object")));
        List<String> holders = Lists.filter(embeddedClusters(), this::holdsWholeCluster);
        Lists.filter(holders, path -> !ShellCommandFinder.isDocument(path))
                .forEach(path -> found.add(cluster(path, "a KubeRay object")));
        if (!hasOthers && found.isEmpty()) {
            // Beside real files, what a document shows is usually a copy or an example.
            holders.forEach(path -> found.add(cluster(path, "a KubeRay object")));
        }
        List<String> codeFlare = index.where(path ->
                FileType.isProgram(path) && index.textOf(path).contains("codeflare") && index.holds(path, CODEFLARE));
        List<String> outsideTests = Lists.filter(codeFlare, ProgramFinder::isProgram);
        // A test's cluster counts only where the repository has no other.
        (!hasOthers && found.isEmpty() && outsideTests.isEmpty() ? codeFlare : outsideTests)
                .forEach(path -> found.add(cluster(path, "a CodeFlare cluster")));
        return found;
    }

    private boolean holdsWholeCluster(String path) {
        SourceText file = new SourceText(path, index.textOf(path));
        try {
            return EmbeddedManifestFinder.isHolder(file)
                    && EmbeddedManifestFinder.objectsIn(file).stream()
                            .anyMatch(object -> object.text().contains("headGroupSpec:"));
        } catch (InputException tooMany) {
            return false;
        }
    }

    /** Returns the Terraform file itself or, if it only defines the object as a local value, those of its module that apply that value. */
    private List<String> filesThatApply(String definition) {
        if (index.holds(definition, TERRAFORM_MANIFEST)) {
            return List.of(definition);
        }
        List<String> appliers = index.where(path -> path.endsWith(".tf")
                && RelativePathStrings.folderOf(path).equals(RelativePathStrings.folderOf(definition))
                && APPLIED_LOCAL
                        .matcher(index.textOf(path))
                        .results()
                        .anyMatch(
                                local -> index.holds(definition, Pattern.compile("(?m)^ *" + local.group(1) + " *="))));
        return appliers.isEmpty() ? List.of(definition) : appliers;
    }

    private Optional<String> describe(String path) {
        if (index.holds(path, KUBERAY_CLUSTER)) {
            return RAY_OBJECT
                    .matcher(index.textOf(path))
                    .results()
                    .findFirst()
                    .map(found -> "a " + found.group().replaceFirst("(?s).*(?=Ray)", ""));
        }
        if (index.holds(path, LAUNCHER)) {
            return Optional.of("a `ray up` cluster");
        }
        if (index.holds(path, ANYSCALE)) {
            return Optional.of("an Anyscale cluster");
        }
        return Optional.of("a scenario's cluster")
                .filter(what -> index.holds(path, SCENARIO) && !index.holds(path, OTHER_TOOL));
    }

    private FoundCluster cluster(String path, String what) {
        return FoundCluster.inFile(path, what, index.textOf(path));
    }

    /** Returns the {@code metadata.name} of the first Kubernetes object in a text; empty if there is none. */
    static String objectNameIn(String text) {
        return OBJECT_NAME
                .matcher(text)
                .results()
                .findFirst()
                .map(found -> found.group(1))
                .orElse("");
    }

    /** Returns the launcher files that name no provider, where others do. A script usually merges them into one of those. */
    List<String> launcherFragments() {
        List<String> launchers = Lists.filter(documents, path -> index.holds(path, LAUNCHER));
        List<String> fragments = Lists.filter(launchers, path -> !index.holds(path, NAMES_PROVIDER));
        return fragments.size() < launchers.size() ? fragments : List.of();
    }

    /** Ray 2 has no launcher for Kubernetes, but a file that pins an image of Ray 1 is not wrong for using it. */
    private boolean isLauncherOfRay1(String path) {
        return index.holds(path, LAUNCHER) && index.holds(path, RAY_1_ON_KUBERNETES);
    }

    List<String> launchersOfRay1() {
        return Lists.filter(documents, this::isLauncherOfRay1);
    }

    List<String> headlessClusters() {
        return Lists.filter(
                documents, path -> index.holds(path, KUBERAY_RAY_CLUSTER) && !index.holds(path, KUBERAY_CLUSTER));
    }

    /** Returns the cluster files that only Helm could fill, and that no chart renders. */
    List<String> strayHelmTemplates() {
        return Lists.filter(
                documents,
                path -> index.textOf(path).contains("{{")
                        && describe(path).isPresent()
                        && index.holds(path, HELM_TEMPLATE));
    }

    /**
     * For each Anyscale job or service with {@code compute_config: NAME}, adds that compute config's file to its
     * environment, if exactly one file in the repository matches the name.
     */
    void joinComputeConfigs(List<FoundCluster> clusters) {
        Pattern named = Pattern.compile("(?m)^compute_config: *[\"']?([\\w.-]+)[\"']?\\s*(#.*)?$");
        Pattern machines = Pattern.compile("(?m)^(head_node|head_node_type):");
        List<FoundCluster> configs = Lists.filter(
                clusters, cluster -> machines.matcher(cluster.content).find() && !index.holds(cluster.file, LAUNCHER));
        for (FoundCluster user : List.copyOf(clusters)) {
            named.matcher(user.content)
                    .results()
                    .map(found -> found.group(1))
                    .findFirst()
                    .ifPresent(name -> {
                        List<FoundCluster> tied = Lists.filter(configs, config -> isKnownAs(config.file, name));
                        if (tied.size() == 1) {
                            user.list("files", tied.get(0).file);
                        }
                    });
        }
    }

    private boolean isKnownAs(String file, String name) {
        // A config is often registered under its file's name with the project's in front.
        return ("-" + name)
                        .replace('_', '-')
                        .endsWith("-" + RelativePathStrings.stemOf(file).replace('_', '-'))
                || index.commandFiles().stream()
                        .map(index::textOf)
                        .anyMatch(text -> text.contains(name) && text.contains(RelativePathStrings.nameOf(file)));
    }

    /** Returns the files in which a KubeRay manifest is embedded in something else, such as a step of a CI workflow. */
    List<String> embeddedClusters() {
        return index.where(path -> (documents.contains(path) || ShellCommandFinder.reads(path))
                && index.holds(path, KUBERAY_CLUSTER)
                && (index.holds(path, RAY_OBJECT_ANYWHERE) || index.holds(path, OTHER_OPERATORS_OBJECT))
                && (!documents.contains(path) || describe(path).isEmpty())
                && !index.textOf(path).contains("CustomResourceDefinition"));
    }

    /** Returns the files that run {@code ray start --head} directly, such as a Kubernetes Deployment, a Compose file or a Slurm script. */
    List<String> handStartedClusters() {
        return index.where(path -> (documents.contains(path) || ShellCommandFinder.reads(path))
                && !ShellCommandFinder.isDocument(path)
                && index.holds(path, STARTS_HEAD)
                && describe(path).isEmpty());
    }

    /** Returns the files whose RayJobs use a {@code clusterSelector} and that define no cluster themselves. */
    List<String> jobsForOtherClusters() {
        return withoutCluster(
                path -> index.holds(path, RAY_OBJECT) && index.textOf(path).contains("clusterSelector"));
    }

    List<String> serveConfigs() {
        return withoutCluster(path -> index.holds(path, SERVE_CONFIG));
    }

    List<String> scenariosOfWork() {
        return withoutCluster(path -> index.holds(path, WORKLOADS) && !index.holds(path, OTHER_TOOL));
    }

    List<String> priceLists() {
        return index.where(path -> index.holds(path, PRICES)
                && (FileType.PRICE_LIST.matches(path)
                        || (documents.contains(path) && describe(path).isEmpty() && !index.holds(path, WORKLOADS))));
    }

    /** Returns the files that contain a ConfigMap and no KubeRay object. */
    List<String> configMaps() {
        Pattern configMap = Pattern.compile("(?m)^kind: *\"?ConfigMap");
        return Lists.filter(documents, path -> index.holds(path, configMap) && !index.holds(path, RAY_OBJECT));
    }

    private List<String> withoutCluster(Predicate<String> test) {
        return Lists.filter(documents, path -> test.test(path) && describe(path).isEmpty());
    }
}
