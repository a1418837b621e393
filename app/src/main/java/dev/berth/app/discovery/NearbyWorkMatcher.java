package dev.berth.app.discovery;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.command.CommandWord;
import dev.berth.engine.command.RayWorkLaunchCommand;
import dev.berth.engine.command.RelativePathStrings;
import dev.berth.engine.command.ShellCommandFinder;
import dev.berth.engine.wording.Words;
import dev.berth.service.project.ProjectProposal.LeftOut;
import dev.berth.service.project.ProjectProposal.Work;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Guesses a cluster for the work that no selector or command sends to one, from where its files lie. */
final class NearbyWorkMatcher {
    /** The most commands that are taken from documents for one script, so that its examples do not crowd out other work. */
    private static final int MOST_EXAMPLES = 5;

    /** Matches a Ray Client that connects to this machine, and so to whichever cluster's port was forwarded. */
    private static final Pattern FORWARDED_CLIENT = Pattern.compile(
            "(?m)^[^#\\n]*\\bray\\.init\\(\\s*(address *= *)?\\W{1,2}ray://(127\\.0\\.0\\.1|localhost):");

    private static final Pattern CLIENT_OF_SERVICE =
            Pattern.compile("(?m)^[^#\\n]*\\bray\\.init\\(\\s*(?:address *= *)?\\W{1,2}ray://([\\w-]+-head-svc)");

    private final RepositoryIndex index;
    private final List<FoundCluster> clusters;
    private final List<FoundCluster> shared;
    private final ProgramFinder programs;
    private final ReferencedCodeFinder code;
    private final List<LeftOut> leftOut;
    private final SubmissionTargetFinder targetFinder;
    private final PairedWorkRecorder recorder;
    private final OtherPlatformJobFinder otherPlatforms;

    NearbyWorkMatcher(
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
        this.recorder = recorder;
        this.leftOut = leftOut;
        shared = Lists.filter(clusters, cluster -> !cluster.namesItsWork());
        targetFinder = new SubmissionTargetFinder(index, programs, clusters, shared);
        otherPlatforms = new OtherPlatformJobFinder(index);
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
                    nearness.clustersFor(file), cluster -> recorder.evidenced.contains(cluster) ? 1 : 0);
            recorder.giveToAll(
                    busiest,
                    file,
                    true,
                    cluster -> recorder.giveFile(cluster, file, recorder.nearReason(cluster), true));
        }
        for (String file : Lists.filter(serveConfigs, each -> !recorder.isPaired(each))) {
            if (targetFinder.isCopyOfService(file)) {
                leftOut.add(new LeftOut(file, "a service deploys the same applications"));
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
                leftOut.add(new LeftOut(run.command().place(), SubmissionTargetFinder.RUNS_LOCALLY));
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
                .filter(each -> targetFinder.servesOnItsOwnRay(each) || targetFinder.isMeantForThisMachine(each))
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
                } else {
                    recorder.giveCommand(cluster, script, commandFor(script));
                }
            });
        }
    }

    /** Gives a cluster that nothing submits work to the scripts that it mounts, unless it has a file of the same name. */
    void pairMountedScripts() {
        for (FoundCluster cluster : Lists.filter(shared, each -> !recorder.evidenced.contains(each))) {
            Set<String> names = cluster.work.stream().map(Work::name).collect(Collectors.toSet());
            MountedScriptFinder.of(cluster).stream()
                    .filter(script -> !names.contains(RelativePathStrings.stemOf(script)))
                    .limit(Math.max(0, PairedWorkRecorder.MOST_ALTERNATIVES - names.size()))
                    .forEach(script -> cluster.work.add(new Work(
                            RelativePathStrings.stemOf(script),
                            "python " + script,
                            "a guess: the cluster mounts it",
                            "entrypoints",
                            "python " + script,
                            false)));
        }
    }

    private String commandFor(String script) {
        Optional<String> module = programs.moduleToRun(script);
        if (module.isPresent()) {
            return inFolder(programs.rootOfPackage(script), "python -m " + asArgument(module.get()));
        }
        return programs.expectsToRunInItsFolder(script)
                ? inFolder(
                        RelativePathStrings.folderOf(script),
                        "python " + asArgument(RelativePathStrings.nameOf(script)))
                : "python " + asArgument(script);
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
        String head = index.firstGroup(CLIENT_OF_SERVICE, file);
        boolean submitsJobs = index.textOf(file).contains(".submit_job(");
        if (programs.onlyCallsNamedActors(file)) {
            leftOut.add(new LeftOut(file, "it only calls actors that another program starts"));
        } else if (!named.isEmpty()) {
            recorder.giveToAll(NearestClusterFinder.closest(named, file), file, false, giveTo);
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
            recorder.giveToAll(targetsOfClient(file), file, clusters.isEmpty(), giveTo);
        } else if (otherPlatforms.jobThatRuns(file).isPresent() && !clusters.isEmpty()) {
            leftOut.add(new LeftOut(
                    file, Words.code(otherPlatforms.jobThatRuns(file).orElseThrow()) + " runs it on another platform"));
        } else if (programs.wasLastRunLocally(file) && !clusters.isEmpty()) {
            leftOut.add(new LeftOut(file, "its saved output shows a local Ray"));
        } else if (programs.runsOnlyLocally(file) && !clusters.isEmpty()) {
            leftOut.add(new LeftOut(file, "it starts its own local Ray instead of connecting to a cluster"));
        } else if (programs.isScratchBesideOtherWork(file)) {
            leftOut.add(
                    new LeftOut(file, "Berth found no command that submits it, and it is named like a scratch file"));
        } else if (near.isEmpty() && index.holds(file, FORWARDED_CLIENT) && !shared.isEmpty()) {
            recorder.giveToAll(targetsOfClient(file), file, false, giveTo);
        } else if (!near.isEmpty() && recorder.evidenced.containsAll(near)) {
            leftOut.add(new LeftOut(
                    file,
                    "Berth found no command that submits it, and other work is submitted to the nearest cluster"));
        } else {
            recorder.giveToAll(likeliest(near, file), file, clusters.isEmpty(), giveTo);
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
                cluster -> recorder.evidenced.contains(cluster)
                                || !MountedScriptFinder.of(cluster).isEmpty()
                        ? 0
                        : 1);
    }
}
