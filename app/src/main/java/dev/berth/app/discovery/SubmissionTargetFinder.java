package dev.berth.app.discovery;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.command.RayWorkLaunchCommand;
import dev.berth.engine.command.RelativePathStrings;
import dev.berth.engine.command.RepositoryCommand;
import dev.berth.engine.command.ShellCommandFinder;
import dev.berth.engine.python.library.LibraryModelCatalog;
import dev.berth.engine.wording.Words;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the clusters that a command such as {@code ray job submit} sends its work to, or why it reaches none of them. */
final class SubmissionTargetFinder {
    static final String RUNS_LOCALLY = "it names no cluster, and where it stands it starts a Ray of its own";

    private static final Pattern REACHES_A_CLUSTER = Pattern.compile("\\bray (start|up)\\b|--address|RAY_\\w*ADDRESS");

    private static final Pattern MANAGES_LOCAL_RAY = Pattern.compile(
            "(?m)^[ \\t]+[@-]?((uv|poetry) run )?[\\w./$()-]*\\bray (stop\\b|start\\b[^\\n]*(\\\\\\n[^\\n]*)?--head)");

    private static final Pattern RUNS_HEAD =
            Pattern.compile("(?m)^[ \\t]*[@-]?(?!echo|printf)([\\w./=-]+ ){0,4}[\\w./-]*ray start\\b[^\\n]*--head\\b");

    /** Matches a tool that deploys or reaches a cluster, or the address of a head that may be on another machine. */
    private static final Pattern USES_A_DEPLOYED_CLUSTER =
            Pattern.compile("(?i)\\b(kubectl|oc|helm|anyscale|ray (up|submit|exec|dashboard|attach))\\b|-head-svc"
                    + "|address[\\s\"'?:=]++(?!(\\w+://)?(localhost|127\\.0\\.0\\.1|auto))");

    private final RepositoryIndex index;
    private final ProgramFinder programs;
    private final List<FoundCluster> clusters;

    /** The clusters that can take any work, unlike a RayJob's or a RayService's. */
    private final List<FoundCluster> shared;

    SubmissionTargetFinder(
            RepositoryIndex index, ProgramFinder programs, List<FoundCluster> clusters, List<FoundCluster> shared) {
        this.index = index;
        this.programs = programs;
        this.clusters = clusters;
        this.shared = shared;
    }

    /** Returns why a command's work cannot be planned on the repository's clusters; empty if it can. */
    Optional<String> whyUnusable(RayWorkLaunchCommand submission) {
        if (servesOnItsOwnRay(submission)) {
            return Optional.of("its script stops Ray, so `serve run` starts a Ray of its own");
        }

        if (submission.whereabouts() == RayWorkLaunchCommand.Whereabouts.NOT_IN_THE_REPOSITORY
                && !isModelled(submission)) {
            int namedAlike = index.endingWith(submission.script()).size();
            String why = namedAlike > 1 ? "could be any of " + namedAlike + " files" : "is not in the repository";
            return Optional.of("it runs " + Words.code(submission.script()) + ", which " + why);
        }
        String launcher = submission.launcherFile();
        if (!launcher.isEmpty()
                && !index.has(launcher)
                && !clusters.isEmpty()
                && targetsOf(submission).isEmpty()) {
            return Optional.of("it submits to " + Words.code(launcher) + ", which is not in the repository");
        }
        return Optional.empty();
    }

    List<FoundCluster> targetsOf(RayWorkLaunchCommand submission) {
        if (index.has(submission.launcherFile())) {
            return Lists.filter(clusters, cluster -> cluster.paths.contains(submission.launcherFile()));
        }
        if (!submission.launcherFile().isEmpty()) {
            // The file may lie in another folder, or be made from a template such as `cluster.example.yaml`.
            String start = RelativePathStrings.stemOf(submission.launcherFile()) + ".";
            return NearestClusterFinder.clustersNearestTo(
                    submission.command().file(),
                    Lists.filter(
                            shared,
                            cluster -> RelativePathStrings.nameOf(cluster.file).startsWith(start)));
        }
        List<FoundCluster> mentioned = new MentionedClusterFinder(index, shared).mentionedBefore(submission.command());
        return NearestClusterFinder.closest(
                mentioned.isEmpty() ? shared : mentioned, submission.command().file(), submission.script());
    }

    /**
     * Returns whether the script was found only by its name, and nearer to another cluster than to those that the command
     * submits to. Two examples in one repository often both call their script {@code main.py}.
     */
    boolean isAnotherClustersScript(RayWorkLaunchCommand submission, List<FoundCluster> targets) {
        return submission.whereabouts() == RayWorkLaunchCommand.Whereabouts.ELSEWHERE
                && !index.has(submission.launcherFile())
                && !targets.isEmpty()
                && !shared.isEmpty()
                && Collections.disjoint(
                        NearestClusterFinder.clustersNearestTo(
                                submission.command().file(), targets),
                        NearestClusterFinder.clustersNearestTo(submission.script(), shared));
    }

    /** Returns whether {@code serve run} follows {@code ray stop} in a script that neither starts Ray again nor names an address. */
    boolean servesOnItsOwnRay(RayWorkLaunchCommand submission) {
        RepositoryCommand command = submission.command();
        String text = index.textOf(command.file());
        return command.program().equals("serve")
                && !clusters.isEmpty()
                && !ShellCommandFinder.isDocument(command.file())
                && text.lines().limit(command.line()).anyMatch(line -> line.matches(" *ray stop\\b.*"))
                && !REACHES_A_CLUSTER.matcher(text).find();
    }

    /**
     * Returns whether a command that names no head stands under a heading such as "Run locally", in a plain pod, or in a Makefile that
     * starts or stops a Ray on this machine.
     */
    boolean isMeantForThisMachine(RayWorkLaunchCommand submission) {
        RepositoryCommand command = submission.command();
        boolean needsNoCluster = submission.kind() == RayWorkLaunchCommand.Kind.RUN_DIRECTLY
                || (command.program().equals("serve") && command.text(1).equals("run"));
        if (!needsNoCluster
                || clusters.isEmpty()
                || namesAnAddress(command)
                || index.holds(submission.script(), ProgramFinder.CONNECTS_FROM_AFAR)) {
            return false;
        }
        if (ShellCommandFinder.isSubmittingManifest(command.file(), index.textOf(command.file()))) {
            return leadsToNoCluster(command.file())
                    && !index.textOf(submission.script()).contains("address");
        }
        if (!ShellCommandFinder.isDocument(command.file())) {
            return !command.label().isEmpty() && index.holds(command.file(), MANAGES_LOCAL_RAY);
        }
        String heading = headingAbove(command);
        return heading.matches(".*\\b(local(ly)?|laptop)\\b.*")
                && !heading.matches(".*(cluster|k8s|kube|kind|k3|from).*");
    }

    private boolean leadsToNoCluster(String manifest) {
        return !index.holds(manifest, REACHES_A_CLUSTER)
                && Stream.of("envFrom", "ray://", "-head-svc").noneMatch(index.textOf(manifest)::contains);
    }

    private String headingAbove(RepositoryCommand command) {
        String heading = "";
        boolean inBlock = false;
        for (String line :
                index.textOf(command.file()).lines().limit(command.line()).toList()) {
            inBlock ^= line.matches(" *```[^`]*");
            heading = !inBlock && line.startsWith("#") ? line : heading;
        }
        return heading.toLowerCase(Locale.ROOT);
    }

    private static boolean namesAnAddress(RepositoryCommand command) {
        return command.words().stream().anyMatch(word -> word.text().matches("-a|--(ray.)?address(=.*)?|.*ray://.*"))
                || command.exported().keySet().stream().anyMatch(name -> name.matches("RAY_\\w*ADDRESS"));
    }

    /** Returns whether a document shows {@code serve run} with no address, and names no cluster before it. */
    boolean mayServeLocally(RayWorkLaunchCommand submission) {
        RepositoryCommand command = submission.command();
        return ShellCommandFinder.isDocument(command.file())
                && command.program().equals("serve")
                && command.text(1).equals("run")
                && !namesAnAddress(command)
                && new MentionedClusterFinder(index, shared)
                        .mentionedBefore(command)
                        .isEmpty();
    }

    /**
     * Returns whether a command's script or Makefile runs {@code ray start --head} itself, and has nothing to do with
     * the repository's clusters: it has no command that reaches one, and none of them runs it.
     */
    boolean goesToHeadOfItsOwnFile(RayWorkLaunchCommand submission) {
        RepositoryCommand command = submission.command();
        String name = RelativePathStrings.nameOf(command.file());
        return !ShellCommandFinder.isDocument(command.file())
                && index.holds(command.file(), RUNS_HEAD)
                && !index.holds(command.file(), USES_A_DEPLOYED_CLUSTER)
                && clusters.stream().noneMatch(cluster -> cluster.content.contains(name));
    }

    /** Returns whether {@code kubectl exec} runs a script that does not use Ray, in a pod that nothing shows to be Ray's. */
    boolean runsInAnotherKindOfPod(RayWorkLaunchCommand submission) {
        RepositoryCommand command = submission.command();
        return command.program().matches("kubectl|oc")
                && submission.script().endsWith(".py")
                && index.has(submission.script())
                && command.words().stream().noneMatch(word -> word.text().matches("(?is).*(ray|head|serve).*"))
                && !programs.reachesRay(submission.script());
    }

    /** Returns whether a RayService or an Anyscale service deploys all the applications of a Serve config. */
    boolean isCopyOfService(String serveConfig) {
        Set<String> applications = ReferencedCodeFinder.importPaths(index.textOf(serveConfig));
        return clusters.stream()
                .anyMatch(cluster -> cluster.namesItsWork()
                        && ReferencedCodeFinder.importPaths(cluster.content).containsAll(applications));
    }

    static boolean isModelled(RayWorkLaunchCommand submission) {
        String module = submission.script().replaceFirst("\\.py$", "").replace('/', '.');
        return module.startsWith("ray.")
                || LibraryModelCatalog.of(Optional.empty())
                        .command(List.of("python", "-m", module), List.of())
                        .isPresent();
    }
}
