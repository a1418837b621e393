package dev.berth.engine.format.kind;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.format.tree.Fields;
import dev.berth.engine.format.tree.Value;
import dev.berth.engine.source.Field;
import dev.berth.engine.tpu.RayRules;
import dev.berth.engine.workload.Job;
import dev.berth.engine.workload.Workload;
import java.util.List;
import java.util.Map;

/** A job of the Jobs API. */
final class JobKind extends Kind<Job> {
    private static final String PREFIX = "entrypoint_";
    private static final String LISTED = "work_listed";

    JobKind() {
        super(
                "job",
                Job.class,
                List.of(
                        Key.of("entrypoint", Key.TEXT).titled("Command"),
                        Key.of(PREFIX + "label_selector", Key.SELECTOR).as(Field.LABEL_SELECTOR),
                        Key.of(PREFIX + "num_cpus", Key.AMOUNT).as(Field.NUM_CPUS),
                        Key.of(PREFIX + "num_gpus", Key.AMOUNT).as(Field.NUM_GPUS),
                        Key.of(PREFIX + "memory", Key.AMOUNT).as(Field.MEMORY),
                        Key.of(PREFIX + "resources", Key.RESOURCES).as(Field.RESOURCES),
                        RequestReader.RUNTIME_ENV,
                        Key.of("submission_id", Key.TEXT),
                        Key.of("metadata", "{\"type\": \"object\", \"additionalProperties\": " + Key.TEXT + "}"),
                        Key.of(LISTED, Key.FLAG)));
    }

    @Override
    Job spec(Value item, RayRules rules) {
        RequestReader.refuseBuiltIns(item.get(PREFIX + "resources"), PREFIX);
        return new Job(
                requireNonNullElse(item.textAt("entrypoint"), ""),
                RequestReader.actorOptions(item, PREFIX),
                item.flagAt(LISTED),
                Submissions.read(item.get("submission_id"), item.get("runtime_env"), item.get("metadata")));
    }

    @Override
    List<Workload> read(Value item, RayRules rules, Code code) {
        Workload job = super.read(item, rules, code).get(0);
        return job.live() || item.flagAt(LISTED)
                ? List.of(job)
                : code.job(job, item.nearest("entrypoint"), item.get("runtime_env"));
    }

    /** Scenarios that Berth prints end up in logs, so they name a job's variables and hold none of their values. */
    @Override
    Fields write(Job job) {
        return Submissions.arguments(job.with(job.submission().masked())).putIf(job.listed(), LISTED, true);
    }

    @Override
    String python(String name, Job job, PythonWriter python) {
        python.need("from ray.job_submission import JobSubmissionClient");
        return python.identifier(name) + " = "
                + PythonWriter.call("JobSubmissionClient().submit_job", Submissions.arguments(job));
    }

    @Override
    public Map<String, Object> starter() {
        return Map.of("entrypoint", "python main.py");
    }
}
