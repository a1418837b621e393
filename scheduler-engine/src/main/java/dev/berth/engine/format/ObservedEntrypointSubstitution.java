package dev.berth.engine.format;

import static dev.berth.engine.wording.Words.code;
import static dev.berth.engine.wording.Words.codes;
import static java.util.Objects.requireNonNull;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.kind.ProgramReader;
import dev.berth.engine.observe.EntrypointProgramKey;
import dev.berth.engine.python.ProgramOptions;
import dev.berth.engine.text.SourceText;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.Job;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lets an observed job stand for the code of its entrypoint. It keeps a matching command from being read, and then
 * gives that command the observed work.
 */
final class ObservedEntrypointSubstitution {
    /** The entrypoints of the jobs that have {@code observed}, in any document. */
    private final List<String> commands = new ArrayList<>();

    /** The names of the jobs whose code was not read because an observed job stands for it. */
    private final Set<String> unreadJobs = new HashSet<>();

    private final List<String> unreadCommands = new ArrayList<>();

    /** Looks through the documents before they are read, because a job may come before the file that stands for it. */
    ObservedEntrypointSubstitution(List<DocumentValue> documents) {
        for (DocumentValue document : documents) {
            DocumentValue workloads =
                    document.isMapping() && !document.has("apiVersion") ? document.get("workloads") : null;
            if (workloads == null || !workloads.isList()) {
                continue;
            }
            for (DocumentValue item : workloads.items()) {
                if (item.isMapping() && item.has("observed")) {
                    item.find("entrypoint")
                            .filter(DocumentValue::isScalar)
                            .ifPresent(command -> commands.add(command.text()));
                }
            }
        }
    }

    private boolean standsFor(String command) {
        return commands.stream().anyMatch(observed -> EntrypointProgramKey.same(observed, command));
    }

    /** Returns the Python inputs without those that an observed job ran. */
    List<SourceText> withoutObserved(List<SourceText> scripts) {
        return Lists.filter(
                scripts,
                script ->
                        commands.stream().noneMatch(command -> EntrypointProgramKey.runsFile(command, script.name())));
    }

    /** Returns the options without the commands that an observed job stands for. */
    ProgramOptions withoutObserved(ProgramOptions options) {
        unreadCommands.addAll(Lists.filter(options.entrypoints(), this::standsFor));
        return options.withEntrypoints(Lists.filter(options.entrypoints(), command -> !standsFor(command)));
    }

    /**
     * Returns a reader that passes over the code of an observed entrypoint.
     *
     * @param hasScripts whether Python files are among the inputs. The code is then followed all the same, and its
     *     work dropped, so that the files that it imports are not taken for programs of their own.
     */
    ProgramReader before(ProgramReader code, boolean hasScripts) {
        if (commands.isEmpty()) {
            return code;
        }
        return new ProgramReader() {
            @Override
            public List<Workload> job(Workload job, DocumentValue entrypoint, @Nullable DocumentValue runtimeEnv) {
                if (!standsFor(commandOf(job))) {
                    return code.job(job, entrypoint, runtimeEnv);
                }
                if (hasScripts) {
                    code.job(job, entrypoint, runtimeEnv);
                }
                unreadJobs.add(job.name());
                return List.of(job);
            }

            @Override
            public List<String> takeUnreadable() {
                return code.takeUnreadable();
            }

            @Override
            public List<Workload> application(DocumentValue application, String name) {
                return code.application(application, name);
            }
        };
    }

    /**
     * Returns the workloads with the observed work after each job that it stands for. Two such jobs are two runs, and
     * each gets the work. An observed job that stands for nothing stays where it is, as one run.
     */
    List<Workload> linked(List<Workload> workloads) {
        if (unreadJobs.isEmpty() && unreadCommands.isEmpty()) {
            return workloads;
        }
        List<Workload> observedJobs =
                Lists.filter(workloads, each -> each.observed() != null && each.spec() instanceof Job);
        Set<String> used = new HashSet<>();
        Set<String> names = new HashSet<>(Lists.map(workloads, Workload::name));
        Map<String, List<Workload>> runsByJob = new HashMap<>();
        for (Workload job : Lists.filter(workloads, this::isUnread)) {
            Workload observed = choose(observedJobs, commandOf(job), job);
            Workload listed = job.withSpec(((Job) job.spec()).withWorkListed())
                    .withUnknownAndUntil(job.unknown().and(observed.unknown()), job.until())
                    .withObserved(observed.observed());
            List<Workload> work = Lists.filter(runOf(observed, workloads), each -> !(each.spec() instanceof Job));
            List<Workload> own = used.add(runId(observed)) ? work : renamed(work, job.name(), names);
            runsByJob.put(
                    job.name(), Stream.concat(Stream.of(listed), own.stream()).toList());
        }
        List<Workload> typedRuns = new ArrayList<>();
        for (String command : unreadCommands) {
            Workload observed = choose(observedJobs, command, null);
            List<Workload> run = runOf(observed, workloads);
            typedRuns.addAll(used.add(runId(observed)) ? run : renamed(run, "entrypoint", names));
        }
        List<Workload> all = new ArrayList<>();
        for (Workload workload : workloads) {
            if (isUnread(workload)) {
                all.addAll(requireNonNull(runsByJob.get(workload.name())));
            } else if (workload.observed() == null || !used.contains(runId(workload))) {
                all.add(workload);
            }
        }
        all.addAll(typedRuns);
        return all;
    }

    private boolean isUnread(Workload workload) {
        return workload.spec() instanceof Job
                && !workload.live()
                && workload.observed() == null
                && unreadJobs.contains(workload.name());
    }

    /** Returns the observed job that stands for a command. Among several, a job's name or submission id decides. */
    private static Workload choose(List<Workload> observedJobs, String command, @Nullable Workload job) {
        List<Workload> matching =
                Lists.filter(observedJobs, observed -> EntrypointProgramKey.same(commandOf(observed), command));
        List<Workload> named = Lists.filter(matching, observed -> job != null && isRunOf(job, runId(observed)));
        if (matching.size() == 1) {
            return matching.get(0);
        }
        if (named.size() == 1) {
            return named.get(0);
        }
        throw matching.get(1)
                .place()
                .refuse("The observed jobs " + codes(Lists.map(matching, ObservedEntrypointSubstitution::runId), 4)
                        + " ran the same script as " + code(job == null ? "--entrypoint" : job.name())
                        + ", and only one can stand for it. Give one of their files.");
    }

    /** KubeRay submits a RayJob under its name and five random characters. */
    private static boolean isRunOf(Workload job, String submission) {
        return submission.equals(((Job) job.spec()).submission().id())
                || submission.matches(Pattern.quote(job.name()) + "(-\\w+)?");
    }

    private static List<Workload> runOf(Workload observedJob, List<Workload> workloads) {
        return Lists.filter(
                workloads, each -> each.observed() != null && runId(each).equals(runId(observedJob)));
    }

    /** Returns a further run's copy of observed work, under names of its own. */
    private static List<Workload> renamed(List<Workload> run, String owner, Set<String> names) {
        Map<String, String> newNames = new HashMap<>();
        for (Workload workload : run) {
            String inJob = workload.name().replaceFirst("^" + Pattern.quote(runId(workload) + "/"), "");
            newNames.put(workload.name(), Words.freeName(owner + "/" + inJob, "-", names::add));
        }
        return Lists.map(
                run,
                workload -> workload.withName(requireNonNull(newNames.get(workload.name())))
                        .withUnknownAndUntil(workload.unknown(), newNames.get(workload.until())));
    }

    private static String runId(Workload observed) {
        return requireNonNull(observed.observed()).job();
    }

    private static String commandOf(Workload job) {
        return ((Job) job.spec()).entrypoint();
    }
}
