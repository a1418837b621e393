package dev.berth.app.discovery;

import dev.berth.engine.command.RayWorkLaunchCommand;
import dev.berth.engine.command.RelativePathStrings;
import dev.berth.engine.command.RepositoryCommand;
import dev.berth.engine.command.ShellCommandFinder;
import dev.berth.engine.format.document.MapBuilder;
import dev.berth.engine.wording.Words;
import dev.berth.service.project.ProjectProposal.LeftOut;
import dev.berth.service.project.ProjectProposal.Work;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Adds work to a cluster's environment, once, with the name and the reason that berth.yaml shows for it. */
final class PairedWorkRecorder {
    /** If more clusters than this are equally likely to run a program, the program is left out of berth.yaml. */
    private static final int MOST_TIED = 8;

    static final int MOST_ALTERNATIVES = 20;

    private static final int LONGEST_SUMMARY = 70;
    private static final String GUESS = "a guess";

    private final RepositoryIndex index;
    private final ReferencedCodeFinder code;
    private final Set<String> paired = new HashSet<>();
    private final Set<List<Object>> given = new HashSet<>();

    private final List<LeftOut> leftOut;

    /**
     * The clusters that a {@code clusterSelector} or a submit command explicitly sends work to. Scripts are not added
     * to them merely for being in a nearby folder.
     */
    final Set<FoundCluster> evidenced = new HashSet<>();

    final FoundCluster noCluster = new FoundCluster(
            "", "work for which Berth found no cluster that it can read: add one under `files`", "no-cluster");

    PairedWorkRecorder(RepositoryIndex index, ReferencedCodeFinder code, List<LeftOut> leftOut) {
        this.leftOut = leftOut;
        this.index = index;
        this.code = code;
    }

    boolean isPaired(String file) {
        return paired.contains(file);
    }

    String nearReason(FoundCluster cluster) {
        return cluster.equals(noCluster) ? "it uses Ray" : GUESS + ": this is the nearest cluster";
    }

    void give(FoundCluster cluster, RayWorkLaunchCommand submission) {
        RepositoryCommand command = submission.command();
        if (submission.entrypoint().isEmpty()) {
            giveFile(cluster, submission.script(), evidenceOf(submission, cluster), false);
            return;
        }
        // The same script with the same variables and arguments is the same work, from whichever folder it is run.
        String invocation = submission
                .entrypoint()
                .replaceFirst("^cd \\S+ && ", "")
                .replaceFirst("(\\S*/)?python[\\d.]* (-u )?\\S+\\.py", "");
        if (!given.add(List.of(cluster, submission.script(), invocation))) {
            return;
        }
        // For a command in a script or Makefile, berth.yaml refers to its file instead of copying it, so that later
        // plans see edits to the command. A command from documentation is copied.
        boolean staysInItsFile = !ShellCommandFinder.isDocument(command.file())
                && !ClientPodFinder.isDockerfile(command.file())
                && submission.whereabouts() != RayWorkLaunchCommand.Whereabouts.ELSEWHERE;
        Object item = staysInItsFile
                ? new MapBuilder()
                        .put("from", command.file())
                        .put("name", submission.name())
                        .map()
                : submission.entrypoint();
        String summary = summaryOf(submission.entrypoint());
        String guess = isGuess(submission, cluster) ? GUESS + " at the cluster; " : "";
        String reason =
                staysInItsFile ? guess + "line " + command.line() + ": " + summary : evidenceOf(submission, cluster);
        add(cluster, submission.script(), new Work(submission.name(), summary, reason, "entrypoints", item, false));
    }

    /**
     * A plain {@code python} command says how a script is run, but not on which cluster, if on any. A command in a file that
     * starts a head of its own probably goes to that one.
     */
    private boolean isGuess(RayWorkLaunchCommand submission, FoundCluster cluster) {
        boolean startsOwnHead = submission.launcherFile().isEmpty()
                && index.holds(submission.command().file(), ManifestFinder.STARTS_HEAD);
        return ((submission.kind() == RayWorkLaunchCommand.Kind.RUN_DIRECTLY
                                && !submission.command().namesAHead())
                        || startsOwnHead)
                && !cluster.equals(noCluster);
    }

    private String evidenceOf(RayWorkLaunchCommand submission, FoundCluster cluster) {
        String action = submission.command().place()
                + (submission.kind() == RayWorkLaunchCommand.Kind.RUN_DIRECTLY ? " runs " : " submits ");
        if (submission.whereabouts() == RayWorkLaunchCommand.Whereabouts.ELSEWHERE) {
            return GUESS + ": " + action + "a file of this name, from another folder";
        }
        return (isGuess(submission, cluster) ? GUESS + " at the cluster; " : "") + action + "it";
    }

    private static String summaryOf(String entrypoint) {
        String program = entrypoint
                .replaceFirst("(?s)^.*?(?<![^ ])(?=(\\S*/)?(python[\\d.]*|serve|bash|sh|uv) )", "")
                .replaceAll("\\s+", " ");
        return program.length() > LONGEST_SUMMARY ? program.substring(0, LONGEST_SUMMARY) + "…" : program;
    }

    void giveCommand(FoundCluster cluster, String script, String command) {
        add(
                cluster,
                script,
                new Work(
                        RelativePathStrings.stemOf(script),
                        command,
                        nearReason(cluster),
                        "entrypoints",
                        command,
                        false));
        code.addCode(cluster, script, index.textOf(script));
    }

    void giveFile(FoundCluster cluster, String file, String reason, boolean runsWithOthers) {
        if (given.add(List.of(cluster, file))) {
            add(cluster, file, new Work(RelativePathStrings.stemOf(file), file, reason, "files", file, runsWithOthers));
            code.addCode(cluster, file, index.textOf(file));
        }
    }

    private void add(FoundCluster cluster, String file, Work work) {
        String name = Words.freeName(
                work.name().replace('/', '-'),
                "-",
                wanted -> cluster.work.stream().noneMatch(other -> other.name().equals(wanted)));
        Work named = new Work(name, work.what(), work.reason(), work.key(), work.item(), work.runsWithOthers());
        cluster.work.add(named);
        if (work.key().equals("entrypoints") && work.reason().startsWith(GUESS) && index.has(file)) {
            cluster.guessedScripts.put(named, file);
        }
        paired.add(file);
        code.reach(cluster, file);
    }

    /**
     * Assigns a script or other work to each of the equally likely clusters in {@code targets}, or records why it is
     * left out of berth.yaml.
     *
     * @param surelyRuns if true and there are no targets, the work is kept, and goes to the environment named
     *     {@code no-cluster}
     */
    void giveToAll(List<FoundCluster> targets, String what, boolean surelyRuns, Consumer<FoundCluster> giveTo) {
        List<FoundCluster> chosen = targets.isEmpty() && surelyRuns ? List.of(noCluster) : targets;
        if (chosen.isEmpty()) {
            leftOut.add(new LeftOut(
                    what, "Berth found no command that submits it, and no general-purpose cluster near it"));
        } else if (chosen.size() > MOST_TIED) {
            leftOut.add(new LeftOut(what, "it could run on any of " + chosen.size() + " clusters"));
        } else if (chosen.stream().anyMatch(cluster -> cluster.work.size() >= MOST_ALTERNATIVES)) {
            leftOut.add(new LeftOut(what, "its environment has " + MOST_ALTERNATIVES + " alternatives already"));
        } else {
            chosen.forEach(giveTo);
        }
    }
}
