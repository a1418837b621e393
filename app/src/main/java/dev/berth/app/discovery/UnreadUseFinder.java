package dev.berth.app.discovery;

import dev.berth.engine.command.ShellCommandFinder;
import dev.berth.engine.input.FileType;
import dev.berth.engine.wording.Words;
import dev.berth.service.project.ProjectProposal.LeftOut;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds uses of Ray in forms that Berth does not read, so that berth.yaml names them instead of passing over them. */
record UnreadUseFinder(RepositoryIndex index) {
    static final int MOST_UNSTARTED_FILES = 10;

    static final Pattern PLAIN_WORKLOAD_KIND = Pattern.compile("(?m)^kind: *(Deployment|StatefulSet|Pod)\\s*$");

    private static final Pattern CLIENT_OF_HEAD = Pattern.compile("name: *\\W?RAY_ADDRESS\\W?\\s+value: *\\W?ray://");

    /** Matches KubeRay's chart in an Ansible task, a Helmfile, a Skaffold file, a vendor's Terraform resource, or a program for Pulumi or the CDK. */
    private static final Pattern INSTALLS_CHART = Pattern.compile(
            "(?m)^[^#\\n]{0,200}\\b(chart_ref|chart|remoteChart)\"? *[:=] *[\"']?([\\w{} .-]+/)?ray-cluster[\"',\\s]|^ *\\w+ *= *\"[\\w-]+/ray-cluster\"");

    private static final Pattern CLUSTER_AS_DICT = Pattern.compile("[\"']headGroupSpec[\"'] *: *\\{");
    private static final Pattern MACHINES =
            Pattern.compile("(?m)^ *(available_node_types|head_node|worker_nodes):\\s*$");
    private static final Pattern CONNECTS_TO_CLUSTER = Pattern.compile("\\bray\\.init\\([^)]{0,80}(ray://|auto)");
    private static final Pattern STARTS_WORK = Pattern.compile("\\.(remote|fit)\\(");

    /** Returns the Deployments and pods that connect to a head, among the files that {@code hasNoKnownProgram} accepts. */
    List<LeftOut> clientsInOtherPods(Predicate<String> hasNoKnownProgram) {
        return leftOut(
                path -> path.matches(".*\\.ya?ml")
                        && index.holds(path, CLIENT_OF_HEAD)
                        && index.holds(path, PLAIN_WORKLOAD_KIND)
                        && hasNoKnownProgram.test(path),
                "its pods connect to a Ray head, but Berth does not know their program. Add it under `entrypoints`");
    }

    /** Returns the files that install KubeRay's chart, among those that {@code isUnread} accepts. */
    List<LeftOut> chartInstalls(Predicate<String> isUnread) {
        return leftOut(
                path -> path.matches(".*\\.(ya?ml|py|tf)")
                        && index.textOf(path).contains("ray-cluster")
                        && index.holds(path, INSTALLS_CHART)
                        && isUnread.test(path),
                "it installs the chart `ray-cluster` with a tool that Berth does not read. Add the chart and its values under `helm`");
    }

    /** Returns the files that build a cluster in Python or fill a launcher or Anyscale file from a script, among those that {@code isUnread} accepts. */
    List<LeftOut> generatedClusters(Predicate<String> isUnread) {
        return leftOut(
                path -> isUnread.test(path) && makesCluster(path),
                "its code makes a Ray cluster's definition, which Berth does not read. Save one that it makes, and add it under `files`");
    }

    private boolean makesCluster(String path) {
        if (path.endsWith(".sh")) {
            return index.holds(path, MACHINES);
        }
        boolean mayHoldCode = path.endsWith(".py")
                ? ProgramFinder.isProgram(path)
                : !FileType.JSON.matches(path) && !ShellCommandFinder.isDocument(path);
        return mayHoldCode && index.holds(path, CLUSTER_AS_DICT);
    }

    /** Returns the settings and manifests that point at a cluster, among the files that {@code isUnread} accepts. */
    List<LeftOut> usersOf(FoundCluster cluster, Predicate<String> isUnread) {
        String name = Pattern.quote(cluster.clusterName);
        Pattern names = Pattern.compile(
                "(?im)^[^#\\n]{0,200}(ray://|cluster_?name\\W{1,40}(value\\W{1,4})?" + name + "[\"'\\s])");
        return leftOut(
                path -> !cluster.clusterName.isEmpty()
                        && !cluster.paths.contains(path)
                        && !ShellCommandFinder.reads(path)
                        && isUnread.test(path)
                        && index.textOf(path).contains(cluster.clusterName)
                        && index.holds(path, names),
                "it names the cluster " + Words.code(cluster.clusterName)
                        + ", but Berth does not know what it runs there");
    }

    /** Returns the documents and shell scripts that hold Python which connects to a cluster and starts work on it. */
    List<LeftOut> inlinePrograms() {
        return leftOut(
                path -> ShellCommandFinder.reads(path)
                        && Stream.of(index.textOf(path).split("```", -1))
                                .anyMatch(block ->
                                        CONNECTS_TO_CLUSTER.matcher(block).find()
                                                && STARTS_WORK.matcher(block).find()),
                "it holds Python with work for Ray. Save that as a script, and add it under `entrypoints`");
    }

    /** Returns the files with work that is neither planned nor left out yet, so that a cluster "with no work" does not hide them. */
    List<LeftOut> workThatNothingStarts(
            ProgramFinder programs, ReferencedCodeFinder code, List<FoundCluster> clusters, List<LeftOut> leftOut) {
        List<LeftOut> found = new ArrayList<>();
        Set<String> named = leftOut.stream()
                .flatMap(each -> programs.withImports(each.what()).stream())
                .collect(Collectors.toSet());
        programs.filesWithWork().stream()
                .filter(path -> !code.isReached(path) && !named.contains(path))
                .filter(path -> clusters.stream().noneMatch(cluster -> cluster.file.equals(path)))
                .limit(MOST_UNSTARTED_FILES)
                .forEach(path ->
                        found.add(new LeftOut(path, "it has work for Ray, but Berth found no program that starts it")));
        if (clusters.stream().allMatch(cluster -> !cluster.namesItsWork() && cluster.work.isEmpty())) {
            Set<String> withWork = Set.copyOf(programs.filesWithWork());
            programs.filesThatImportRay().stream()
                    .filter(path -> !code.isReached(path) && !named.contains(path) && !withWork.contains(path))
                    .filter(path -> clusters.stream().noneMatch(cluster -> cluster.file.equals(path)))
                    .limit(MOST_UNSTARTED_FILES)
                    .forEach(path -> found.add(new LeftOut(
                            path, "it imports Ray, but Berth found no work in it. A library may start some")));
        }
        return found;
    }

    private List<LeftOut> leftOut(Predicate<String> isUse, String reason) {
        return index.where(isUse).stream()
                .map(path -> new LeftOut(path, reason))
                .toList();
    }
}
