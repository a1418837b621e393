package dev.berth.app.discovery;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.command.RayWorkLaunchCommand;
import dev.berth.engine.command.RelativePathStrings;
import dev.berth.engine.command.RepositoryCommand;
import dev.berth.engine.command.ShellCommandFinder;
import dev.berth.engine.wording.Words;
import dev.berth.service.project.ProjectProposal.LeftOut;
import dev.berth.service.project.ProjectProposal.Work;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Pairs work with clusters by evidence: a RayJob's {@code clusterSelector}, and commands such as {@code ray job submit}. */
final class WorkloadClusterMatcher {

    private static final Pattern SELECTOR = Pattern.compile("ray\\.io/cluster\"?: *[\"']?([\\w.-]+)");

    private final RepositoryIndex index;
    private final List<FoundCluster> clusters;
    private final ProgramFinder programs;
    private final ReferencedCodeFinder code;
    private final List<LeftOut> leftOut;
    private final SubmissionTargetFinder targetFinder;
    private final PairedWorkRecorder recorder;

    /**
     * The general-purpose clusters, which can take any work. Excludes those that name their own program, such as a
     * RayJob's or a RayService's.
     */
    private final List<FoundCluster> shared;

    WorkloadClusterMatcher(
            RepositoryIndex index,
            List<FoundCluster> clusters,
            ProgramFinder programs,
            ReferencedCodeFinder code,
            PairedWorkRecorder recorder,
            List<LeftOut> leftOut) {
        this.index = index;
        this.clusters = clusters;
        this.programs = programs;
        this.code = code;
        this.leftOut = leftOut;
        shared = Lists.filter(clusters, cluster -> !cluster.namesItsWork());
        targetFinder = new SubmissionTargetFinder(index, programs, clusters, shared);
        this.recorder = recorder;
    }

    /**
     * Returns the {@code no-cluster} environment, which collects the work for which no cluster was found in the
     * repository. Empty if there is no such work.
     */
    Optional<FoundCluster> withoutCluster() {
        return Optional.of(recorder.noCluster).filter(environment -> !environment.work.isEmpty());
    }

    /** Pairs RayJobs with the cluster that their {@code clusterSelector} names. */
    void pairJobs(List<String> files, List<RepositoryCommand> commands) {
        for (String file : files) {
            String name = index.firstGroup(SELECTOR, file);
            List<FoundCluster> named =
                    Lists.filter(clusters, cluster -> !name.isEmpty() && cluster.clusterName.equals(name));
            if (named.isEmpty()) {
                // No cluster has exactly the name that the `clusterSelector` gives. Fall back to the general-purpose
                // clusters that it could still mean: one whose name is unknown, all of them if the selector's name is
                // unknown, or a Helm release `x` if the selector says `x-kuberay`, which is how KubeRay's chart names
                // its RayCluster.
                named = Lists.filter(
                        shared,
                        cluster -> cluster.clusterName.isEmpty()
                                || name.isEmpty()
                                || name.equals(cluster.clusterName + "-kuberay"));
            }
            boolean hasTwin = files.stream()
                    .anyMatch(other -> !other.equals(file)
                            && ManifestFinder.objectNameIn(index.textOf(other))
                                    .equals(ManifestFinder.objectNameIn(index.textOf(file))));
            boolean isShownAlone = commands.stream()
                    .anyMatch(command -> ShellCommandFinder.isDocument(command.file())
                            && command.words().stream()
                                    .anyMatch(word -> word.text().endsWith(RelativePathStrings.nameOf(file))));
            for (FoundCluster cluster : named.isEmpty()
                    ? List.of(recorder.noCluster)
                    : NearestClusterFinder.clustersNearestTo(file, named)) {
                recorder.giveFile(
                        cluster,
                        file,
                        "its `clusterSelector` names " + (name.isEmpty() ? "a cluster" : Words.code(name)),
                        !hasTwin && !isShownAlone);
                recorder.evidenced.add(cluster);
            }
        }
    }

    /**
     * Marks a cluster's RayJobs as "alternatives" if the cluster already has one. An alternative is work that is
     * planned separately from the other alternatives, such as a script that someone submits by hand. On a cluster that
     * is used that way, the RayJobs are probably also run one at a time.
     */
    void keepJobsApartFromAlternatives() {
        for (FoundCluster cluster :
                Lists.filter(clusters, each -> each.work.stream().anyMatch(work -> !work.runsWithOthers()))) {
            cluster.work.replaceAll(work -> index.textOf(work.what()).contains("clusterSelector")
                    ? new Work(work.name(), work.what(), work.reason(), work.key(), work.item(), false)
                    : work);
        }
    }

    /**
     * Assigns a cluster to the work that each command such as {@code ray job submit} starts. Commands in scripts and
     * Makefiles take precedence over examples in documentation.
     */
    void pairSubmissions(List<RayWorkLaunchCommand> submissions) {
        List<RayWorkLaunchCommand> sent = Lists.filter(
                submissions,
                each -> each.kind() != RayWorkLaunchCommand.Kind.RUN_DIRECTLY
                        || (each.command().namesAHead() && !shared.isEmpty() && programs.reachesRay(each.script())));
        boolean servesOnCluster = sent.stream()
                .anyMatch(each -> each.command().program().equals("serve") && !targetFinder.mayServeLocally(each));
        for (RayWorkLaunchCommand submission : sent) {
            if (targetFinder.runsInAnotherKindOfPod(submission)) {
                continue;
            }
            Optional<String> unusable = targetFinder.whyUnusable(submission);
            if (unusable.isPresent()) {
                leftOut.add(new LeftOut(submission.command().place(), unusable.get()));
            } else if (targetFinder.isMeantForThisMachine(submission)) {
                leftOut.add(new LeftOut(submission.command().place(), SubmissionTargetFinder.RUNS_LOCALLY));
            } else if (servesOnCluster && !shared.isEmpty() && targetFinder.mayServeLocally(submission)) {
                leftOut.add(new LeftOut(
                        submission.command().place(),
                        "its `serve run` names no cluster, and another command deploys to one"));
            } else if (!isCovered(submission)) {
                pair(submission);
            }
        }
    }

    private void pair(RayWorkLaunchCommand submission) {
        List<FoundCluster> targets = targetFinder.targetsOf(submission);
        String place = submission.command().place();
        if (targetFinder.goesToHeadOfItsOwnFile(submission)) {
            recorder.give(recorder.noCluster, submission);
            leftOut.add(new LeftOut(submission.command().file(), ManifestFinder.STARTED_BY_HAND));
        } else if (targetFinder.isAnotherClustersScript(submission, targets)) {
            leftOut.add(new LeftOut(
                    place,
                    "its script is not where it says, and " + Words.code(submission.script())
                            + " lies with another cluster"));
        } else {
            recorder.evidenced.addAll(targets);
            recorder.giveToAll(targets, place, true, cluster -> recorder.give(cluster, submission));
        }
    }

    /**
     * Returns whether the work that this command submits is already in the proposal through a manifest, such as a
     * RayService that deploys the same Serve applications.
     */
    private boolean isCovered(RayWorkLaunchCommand submission) {
        if (submission.kind() == RayWorkLaunchCommand.Kind.SERVED) {
            if (submission.entrypoint().isEmpty()) {
                return targetFinder.isCopyOfService(submission.script());
            }
            boolean goesToSharedCluster = !shared.isEmpty()
                    && submission.command().words().stream()
                            .anyMatch(word -> word.text().matches("-a|--address(=.*)?"));
            return !goesToSharedCluster && isRunByManifest(submission.script());
        }
        return ShellCommandFinder.isDocument(submission.command().file())
                && shared.isEmpty()
                && isRunByManifest(submission.script());
    }

    private boolean isRunByManifest(String script) {
        return code.isReached(script) && !recorder.isPaired(script);
    }
}
