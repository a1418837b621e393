package dev.berth.engine.format.kuberay;

import dev.berth.engine.cluster.FieldsWithUnknownValues;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.scenario.ScenarioBuilder;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.JobEntrypoint;
import dev.berth.engine.workload.SchedulingOptions;
import dev.berth.engine.workload.Workload;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the {@code postStart} hook and the command of a Ray head, which may start a program that takes resources before any other work. */
final class HeadStartupWorkReader {
    private static final Pattern MAY_START_WORK = Pattern.compile(
            "\\b(python[\\d.]*+ (?!-m pip)|uvicorn |gunicorn |serve (run|deploy) |ray job submit )|\\.(py|sh)\\b");

    private static final Pattern SERVES_OR_SUBMITS = Pattern.compile(
            "\\b(vllm serve|vllm\\.entrypoints|sglang\\.launch_server|serve (run|deploy)|ray job submit)\\b");

    /** A file that is only copied or sourced matches too, since Berth does not tell those from one that is run. */
    private static final Pattern RUNS_SCRIPT = Pattern.compile("\\w\\.(py|sh)(?![\\w./-])");

    /** Matches a start of Ray that returns, so that the commands after it find Ray running. */
    private static final Pattern STARTS_RAY_AND_GOES_ON = Pattern.compile(
            "\\bray start (?:(?!--block)(?:\\\\\\n|[^;&|\\n$]))*+(?:&&|;|\\n)|\\bray start [^;&|\\n]*+& ");

    private HeadStartupWorkReader() {}

    /**
     * Adds a job if the head's own command starts a server, submits work or runs a script. The job is unknown unless the command
     * first starts Ray itself, because otherwise KubeRay puts {@code ray start} after it.
     */
    static void readContainerCommand(DocumentValue container, ScenarioBuilder builder) {
        List<DocumentValue> words = Stream.of("command", "args")
                .flatMap(key -> container.find(key).stream())
                .filter(DocumentValue::isList)
                .flatMap(list -> list.items().stream())
                .filter(DocumentValue::isScalar)
                .toList();
        String command = words.stream().map(DocumentValue::text).collect(Collectors.joining(" "));
        Matcher start = STARTS_RAY_AND_GOES_ON.matcher(command);
        if (!namesWork(command)) {
            return;
        }
        if (start.find() && !namesWork(command.substring(0, start.end())) && isShell(words)) {
            JobEntrypoint job = new JobEntrypoint(words.get(2).text(), SchedulingOptions.NONE, false);
            builder.startupWork.addAll(builder.programs.job(
                    Workload.draft("head-command", job, FieldsWithUnknownValues.NONE, words.get(0)),
                    words.get(2),
                    null));
        } else {
            Workload job = Workload.draft(
                    "head-command",
                    new JobEntrypoint(command, SchedulingOptions.NONE, true),
                    FieldsWithUnknownValues.NONE,
                    words.get(0));
            builder.startupWork.add(
                    job.withUnknownAndUntil(new FieldsWithUnknownValues(Set.of(FieldsWithUnknownValues.CODE)), null)
                            .withRemarks(List.of(RuleId.OPTIONS_IN_CODE
                                    .error(
                                            words.get(0),
                                            "The head's own command may start work, which Berth does not follow. Move it into a RayJob, a RayService or a `postStart` hook.")
                                    .withSeverity(Severity.WARNING))));
        }
    }

    /** Adds the hook's command as a job, if it names Python or a shell script. */
    static void readPostStart(DocumentValue command, ScenarioBuilder builder) {
        List<DocumentValue> words = command.isList() ? command.items() : List.of();
        DocumentValue script = isShell(words)
                ? words.get(2)
                : command.standIn(
                        words.stream().map(word -> asShellWord(word.text())).collect(Collectors.joining(" ")));
        if (MAY_START_WORK.matcher(script.text()).find()) {
            JobEntrypoint job = new JobEntrypoint(script.text(), SchedulingOptions.NONE, false);
            builder.startupWork.addAll(builder.programs.job(
                    Workload.draft("postStart", job, FieldsWithUnknownValues.NONE, command), script, null));
        }
    }

    private static boolean namesWork(String command) {
        return SERVES_OR_SUBMITS.matcher(command).find()
                || RUNS_SCRIPT
                        .matcher(command.replaceAll("\\bpip3? install\\b[^;&|\\n]*", ""))
                        .find();
    }

    private static boolean isShell(List<DocumentValue> words) {
        return words.size() == 3
                && words.get(0).text().endsWith("sh")
                && words.get(1).text().matches("-\\w*c");
    }

    private static String asShellWord(String word) {
        return word.matches("[\\w./=:-]+") ? word : Words.shellQuoted(word);
    }
}
