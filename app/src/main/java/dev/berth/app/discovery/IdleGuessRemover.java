package dev.berth.app.discovery;

import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.input.InputException;
import dev.berth.engine.python.PythonProgramReader;
import dev.berth.engine.workload.JobEntrypoint;
import dev.berth.service.project.ProjectProposal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Takes back the guess that a script runs on a cluster, where reading the script to its end shows that it starts nothing. */
final class IdleGuessRemover {
    /** Reading a large program takes seconds, so {@code init} stops trying after this many that do start work, or may. */
    private static final int MOST_FRUITLESS_READINGS = 4;

    private final ProgramFinder programs;
    private final InitScanInputLoader probe;
    private final List<ProjectProposal.LeftOut> leftOut;
    private int fruitlessReadings;

    IdleGuessRemover(ProgramFinder programs, InitScanInputLoader probe, List<ProjectProposal.LeftOut> leftOut) {
        this.programs = programs;
        this.probe = probe;
        this.leftOut = leftOut;
    }

    void removeFrom(List<FoundCluster> clusters) {
        // A script with a call of its own that starts work may only lack the arguments which lead there.
        Set<String> withOwnWork = Set.copyOf(programs.filesWithWork());
        for (FoundCluster cluster : clusters) {
            cluster.guessedScripts.forEach((work, script) -> {
                if (withOwnWork.contains(script) || fruitlessReadings == MOST_FRUITLESS_READINGS) {
                    return;
                }
                if (!startsNothing(cluster, work)) {
                    fruitlessReadings++;
                } else {
                    cluster.work.remove(work);
                    leftOut.add(
                            new ProjectProposal.LeftOut(
                                    script,
                                    "Berth found no command that submits it, and as the repository runs it, it starts no work"));
                }
            });
        }
    }

    private boolean startsNothing(FoundCluster cluster, ProjectProposal.Work work) {
        Map<String, Object> settings = new LinkedHashMap<>(cluster.settings);
        settings.put("entrypoints", List.of(work.item()));
        try {
            return DryRun.read(probe.inputsOf(settings)).scenario().workloads().stream()
                    .allMatch(workload -> workload.spec() instanceof JobEntrypoint
                            && workload.remarks().stream().allMatch(PythonProgramReader::saysNoWorkWasFound));
        } catch (InputException reportedByThePlan) {
            return false;
        }
    }
}
