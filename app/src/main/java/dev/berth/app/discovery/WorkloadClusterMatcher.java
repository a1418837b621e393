package dev.berth.app.discovery;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.command.CommandWord;
import dev.berth.engine.command.RayWorkLaunchCommand;
import dev.berth.engine.command.RelativePathStrings;
import dev.berth.engine.command.RepositoryCommand;
import dev.berth.engine.command.ShellCommandFinder;
import dev.berth.engine.wording.Words;
import dev.berth.service.project.ProjectProposal.LeftOut;
import dev.berth.service.project.ProjectProposal.Work;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Decides which cluster each job, command and script of a repository runs on. It tries a RayJob's
 * {@code clusterSelector} first, then commands such as {@code ray job submit}, and last how close the files are in the
 * folder tree.
 */
final class WorkloadClusterMatcher {
    /** If more clusters than this are equally likely to run a program, the program is left out of berth.yaml. */
    private static final int MOST_TIED = 8;

    private static final int MOST_ALTERNATIVES = 20;

    /** The most commands that are taken from documents for one script, so that its examples do not crowd out other work. */
    private static final int MOST_EXAMPLES = 5;

    private static final String RUNS_LOCALLY = "it names no cluster, and stands among commands for a local Ray";

    private static final Pattern SELECTOR = Pattern.compile("ray\\.io/cluster\"?: *[\"']?([\\w.-]+)");

    /** Matches a Ray Client that connects to this machine, and so to whichever cluster's port was forwarded. */
    private static final Pattern FORWARDED_CLIENT = Pattern.compile(
            "(?m)^[^#\\n]*\\bray\\.init\\(\\s*(address *= *)?\\W{1,2}ray://(127\\.0\\.0\\.1|localhost):");

    private static final Pattern CLIENT_OF_SERVICE =
            Pattern.compile("(?m)^[^#\\n]*\\bray\\.init\\(\\s*(?:address *= *)?\\W{1,2}ray://([\\w-]+-head-svc)");

    private final RepositoryIndex index;
    private final List<FoundCluster> clusters;
    private final ProgramFinder programs;
    private final ReferencedCodeFinder code;
    private final List<LeftOut> leftOut;
    private final SubmissionTargetFinder targetFinder;
    private final PairedWorkRecorder recorder;
    private final OtherPlatformJobFinder otherPlatforms;

    /**
     * The general-purpose clusters, which can take any work. Excludes those that name their own program, such as a
     * RayJob's or a RayService's.
     */
    private final List<FoundCluster> shared;

    /**
     * The clusters that a {@code clusterSelector} or a submit command explicitly sends work to. Scripts are not added
     * to them merely for being in a nearby folder.
     */
    private final Set<FoundCluster> evidenced = new HashSet<>();

    WorkloadClusterMatcher(
            RepositoryIndex index,
            List<FoundCluster> clusters,
            ProgramFinder programs,
            ReferencedCodeFinder code,
            List<LeftOut> leftOut) {
        this.index = index;
        this.clusters = clusters;
        this.programs = programs;
        this.code = code;
        this.leftOut = leftOut;
        shared = Lists.filter(clusters, cluster -> !cluster.namesItsWork());
        targetFinder = new SubmissionTargetFinder(index, programs, clusters, shared);
        recorder = new PairedWorkRecorder(index, code);
        otherPlatforms = new OtherPlatformJobFinder(index);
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
            String name = firstGroup(SELECTOR, file);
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
                evidenced.add(cluster);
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
                leftOut.add(new LeftOut(submission.command().place(), RUNS_LOCALLY));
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
            evidenced.addAll(targets);
            giveToAll(targets, place, true, cluster -> recorder.give(cluster, submission));
        }
    }

    /**
     * Returns whether the work that this command submits is already in the proposal through a manifest, such as a
     * RayService that deploys the same Serve applications.
     */
    private boolean isCovered(RayWorkLaunchCommand submission) {
        if (submission.kind() == RayWorkLaunchCommand.Kind.SERVED) {
            if (submission.entrypoint().isEmpty()) {
                return isCopyOfService(submission.script());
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

    private boolean isCopyOfService(String serveConfig) {
        Set<String> applications = ReferencedCodeFinder.importPaths(index.textOf(serveConfig));
        return clusters.stream()
                .anyMatch(cluster -> cluster.namesItsWork()
                        && ReferencedCodeFinder.importPaths(cluster.content).containsAll(applications));
    }

    /** vLLM and SGLang mostly run without Ray, so a command of theirs is work for a cluster only if it names Ray. */
    private static boolean isPlainModelServer(RayWorkLaunchCommand run) {
        return run.script().matches("(vllm|sglang)/.*") && !run.entrypoint().matches("(?is).*(?<![a-z])ray(?![a-z]).*");
    }

    /**
     * Assigns each remaining script, Serve config and workload file to the clusters closest to it in the folder tree. A
     * script keeps the arguments that the repository's commands run it with.
     */
    void pairByNearness(List<RayWorkLaunchCommand> submissions, List<String> serveConfigs, List<String> scenarios) {
        List<RayWorkLaunchCommand> direct = Lists.filter(
                submissions,
                each -> each.kind() == RayWorkLaunchCommand.Kind.RUN_DIRECTLY
                        && !programs.isDjangoCommandWithoutRay(each)
                        && (programs.isCloseToRay(each.script())
                                || (SubmissionTargetFinder.isModelled(each) && !isPlainModelServer(each))));
        List<String> scripts = programs.scripts();
        Map<String, String> applications = programs.applications();
        NearestClusterFinder nearness = new NearestClusterFinder(
                clusters,
                Stream.of(scripts, serveConfigs, scenarios, List.copyOf(applications.keySet()))
                        .flatMap(List::stream)
                        .toList());
        for (String file : scenarios) {
            List<FoundCluster> busiest = NearestClusterFinder.best(
                    nearness.clustersFor(file), cluster -> evidenced.contains(cluster) ? 1 : 0);
            giveToAll(
                    busiest,
                    file,
                    true,
                    cluster -> recorder.giveFile(cluster, file, recorder.nearReason(cluster), true));
        }
        for (String file : Lists.filter(serveConfigs, each -> !recorder.isPaired(each))) {
            if (isCopyOfService(file)) {
                leftOut.add(new LeftOut(file, "a RayService deploys the same applications"));
            } else {
                offer(nearness, file, cluster -> recorder.giveFile(cluster, file, recorder.nearReason(cluster), false));
            }
        }
        Set<String> alreadyPlanned = Set.copyOf(index.where(code::isReached));
        Set<String> runByScripts = direct.stream()
                .filter(run -> !ShellCommandFinder.isDocument(run.command().file()))
                .map(RayWorkLaunchCommand::script)
                .collect(Collectors.toSet());
        Map<String, Integer> examplesByScript = new HashMap<>();
        for (RayWorkLaunchCommand run : Lists.filter(direct, each -> !alreadyPlanned.contains(each.script()))) {
            boolean isExample = ShellCommandFinder.isDocument(run.command().file());
            if (isExample && runByScripts.contains(run.script())) {
                continue;
            }
            if (targetFinder.isMeantForThisMachine(run)) {
                leftOut.add(new LeftOut(run.command().place(), RUNS_LOCALLY));
                continue;
            }
            if (isExample && examplesByScript.merge(run.script(), 1, Integer::sum) > MOST_EXAMPLES) {
                leftOut.add(new LeftOut(
                        run.script(),
                        "only the first " + MOST_EXAMPLES + " of the documents' commands for it are planned"));
            } else {
                offer(
                        nearness,
                        index.has(run.script()) ? run.script() : run.command().place(),
                        cluster -> recorder.give(cluster, run));
            }
        }
        Set<String> runWithArguments =
                direct.stream().map(RayWorkLaunchCommand::script).collect(Collectors.toSet());
        Set<String> submittedByPrograms = scripts.stream()
                .filter(script -> index.textOf(script).contains(".submit_job("))
                .flatMap(script -> code.namedBy(script).stream())
                .collect(Collectors.toSet());
        Set<String> servedLocally = submissions.stream()
                .filter(each -> targetFinder.servesOnItsOwnRay(each) || targetFinder.servesInItsOwnPod(each))
                .map(RayWorkLaunchCommand::script)
                .collect(Collectors.toSet());
        Predicate<String> isUnplanned = path -> !alreadyPlanned.contains(path)
                && !submittedByPrograms.contains(path)
                && !runWithArguments.contains(path)
                && !servedLocally.contains(path)
                && clusters.stream().noneMatch(cluster -> cluster.file.equals(path));
        applications.forEach((file, name) -> {
            String root = programs.importRoot(file);
            String module = RelativePathStrings.relative(root, file)
                    .replaceFirst("(/__init__)?\\.py$", "")
                    .replace('/', '.');
            if (isUnplanned.test(file)
                    && scripts.stream()
                            .noneMatch(script -> !script.equals(file)
                                    && programs.withImports(script).contains(file))) {
                String command = inFolder(root, "serve run " + asArgument(module + ":" + name));
                offer(nearness, file, cluster -> recorder.giveCommand(cluster, file, command));
            }
        });
        for (String script : Lists.filter(scripts, path -> isUnplanned.test(path) && !applications.containsKey(path))) {
            offer(nearness, script, cluster -> {
                if (script.endsWith(".ipynb")) {
                    recorder.giveFile(cluster, script, recorder.nearReason(cluster), false);
                } else if (programs.moduleToRun(script).isPresent()) {
                    recorder.giveCommand(
                            cluster,
                            script,
                            inFolder(
                                    programs.rootOfPackage(script),
                                    "python -m "
                                            + asArgument(
                                                    programs.moduleToRun(script).orElseThrow())));
                } else if (programs.expectsToRunInItsFolder(script)) {
                    recorder.giveCommand(
                            cluster,
                            script,
                            inFolder(
                                    RelativePathStrings.folderOf(script),
                                    "python " + asArgument(RelativePathStrings.nameOf(script))));
                } else {
                    recorder.giveCommand(cluster, script, "python " + asArgument(script));
                }
            });
        }
    }

    /** Gives a cluster that nothing submits work to the scripts that it mounts, unless it has a file of the same name. */
    void pairMountedScripts() {
        for (FoundCluster cluster : Lists.filter(shared, each -> !evidenced.contains(each))) {
            Set<String> names = cluster.work.stream().map(Work::name).collect(Collectors.toSet());
            MountedScriptFinder.of(cluster).stream()
                    .filter(script -> !names.contains(RelativePathStrings.stemOf(script)))
                    .limit(Math.max(0, MOST_ALTERNATIVES - names.size()))
                    .forEach(script -> cluster.work.add(new Work(
                            RelativePathStrings.stemOf(script),
                            "python " + script,
                            "a guess: the cluster mounts it",
                            "entrypoints",
                            "python " + script,
                            false)));
        }
    }

    private static String inFolder(String folder, String command) {
        return folder.isEmpty() ? command : "cd " + asArgument(folder) + " && " + command;
    }

    private static String asArgument(String path) {
        return CommandWord.of(path.startsWith("-") ? "./" + path : path).forShell();
    }

    private void offer(NearestClusterFinder nearness, String file, Consumer<FoundCluster> giveTo) {
        List<FoundCluster> named = Lists.filter(
                shared,
                cluster -> !cluster.clusterName.isEmpty()
                        && programs.withImports(file).stream()
                                .anyMatch(module -> index.textOf(module).contains(cluster.clusterName + "-head-svc")));
        List<FoundCluster> near = nearness.clustersFor(file);
        String head = firstGroup(CLIENT_OF_SERVICE, file);
        boolean submitsJobs = index.textOf(file).contains(".submit_job(");
        if (programs.onlyCallsNamedActors(file)) {
            leftOut.add(new LeftOut(file, "it only calls actors that another program starts"));
        } else if (!named.isEmpty()) {
            giveToAll(NearestClusterFinder.closest(named, file), file, false, giveTo);
        } else if (!head.isEmpty() && !near.isEmpty() && near.stream().noneMatch(FoundCluster::isOnKubernetes)) {
            leftOut.add(new LeftOut(
                    file, "it connects to " + Words.code(head) + ", and no cluster near it is on Kubernetes"));
        } else if (near.isEmpty()
                && (submitsJobs || index.holds(file, FORWARDED_CLIENT))
                && targetsOfClient(file).stream()
                                .map(FoundCluster::folder)
                                .distinct()
                                .count()
                        > 1) {
            leftOut.add(new LeftOut(file, "it connects to a cluster, but nothing shows to which of several"));
        } else if (submitsJobs) {
            giveToAll(targetsOfClient(file), file, clusters.isEmpty(), giveTo);
        } else if (otherPlatforms.jobThatRuns(file).isPresent() && !clusters.isEmpty()) {
            leftOut.add(new LeftOut(
                    file, Words.code(otherPlatforms.jobThatRuns(file).orElseThrow()) + " runs it on another platform"));
        } else if (programs.wasLastRunLocally(file) && !clusters.isEmpty()) {
            leftOut.add(new LeftOut(file, "its saved output shows a local Ray"));
        } else if (programs.runsOnlyLocally(file) && !clusters.isEmpty()) {
            leftOut.add(new LeftOut(file, "it starts its own local Ray instead of connecting to a cluster"));
        } else if (programs.isScratchBesideOtherWork(file)) {
            leftOut.add(new LeftOut(file, "nothing submits it, and it is named like a scratch file"));
        } else if (near.isEmpty() && index.holds(file, FORWARDED_CLIENT) && !shared.isEmpty()) {
            giveToAll(targetsOfClient(file), file, false, giveTo);
        } else if (!near.isEmpty() && evidenced.containsAll(near)) {
            leftOut.add(new LeftOut(file, "nothing submits it, and other work is submitted to the nearest cluster"));
        } else {
            giveToAll(likeliest(near, file), file, clusters.isEmpty(), giveTo);
        }
    }

    private List<FoundCluster> targetsOfClient(String file) {
        return NearestClusterFinder.closest(
                Lists.filter(shared, cluster -> !cluster.livesOnlyInItsFile && !cluster.isForTests()), file);
    }

    /**
     * Picks among equally near clusters. A cluster that a script or document names is in use, so it comes before one
     * that may be left over, unless only the other has the accelerators that the program asks for. Of the rest,
     * those with no work of their own come first.
     */
    private List<FoundCluster> likeliest(List<FoundCluster> near, String program) {
        List<FoundCluster> equipped = NearestClusterFinder.withDevicesFor(index.textOf(program), near);
        List<FoundCluster> inUse = NearestClusterFinder.best(
                equipped, cluster -> cluster.installedBy != null || index.isNamedByACommandFile(cluster.file) ? 1 : 0);
        return NearestClusterFinder.best(
                inUse,
                cluster -> evidenced.contains(cluster)
                                || !MountedScriptFinder.of(cluster).isEmpty()
                        ? 0
                        : 1);
    }

    /**
     * Assigns a script or other work to each of the equally likely clusters in {@code targets}, or records why it is
     * left out of berth.yaml.
     *
     * @param surelyRuns if true and there are no targets, the work is kept, and goes to the environment named
     *     {@code no-cluster}
     */
    private void giveToAll(List<FoundCluster> targets, String what, boolean surelyRuns, Consumer<FoundCluster> giveTo) {
        List<FoundCluster> chosen = targets.isEmpty() && surelyRuns ? List.of(recorder.noCluster) : targets;
        if (chosen.isEmpty()) {
            leftOut.add(new LeftOut(what, "nothing submits it, and Berth read no general-purpose cluster near it"));
        } else if (chosen.size() > MOST_TIED) {
            leftOut.add(new LeftOut(what, "it could run on any of " + chosen.size() + " clusters"));
        } else if (chosen.stream().anyMatch(cluster -> cluster.work.size() >= MOST_ALTERNATIVES)) {
            leftOut.add(new LeftOut(what, "its environment has " + MOST_ALTERNATIVES + " alternatives already"));
        } else {
            chosen.forEach(giveTo);
        }
    }

    private String firstGroup(Pattern pattern, String file) {
        return pattern.matcher(index.textOf(file))
                .results()
                .findFirst()
                .map(found -> found.group(1))
                .orElse("");
    }
}
