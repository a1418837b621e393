package dev.berth.engine.format.kind;

import dev.berth.engine.format.tree.Fields;
import dev.berth.engine.format.tree.Morph;
import dev.berth.engine.format.tree.Value;
import dev.berth.engine.workload.Job;
import dev.berth.engine.workload.Submission;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a job's {@link Submission} with the types that Ray wants, and writes the arguments of the Jobs API. */
public final class Submissions {
    private static final Set<String> FLAGS = Set.of("pip_check", "uv_check", "eager_install");

    private Submissions() {}

    public static Submission read(@Nullable Value id, @Nullable Value runtimeEnv, @Nullable Value metadata) {
        return new Submission(id == null ? null : id.text(), mapping(runtimeEnv, false), mapping(metadata, true));
    }

    /** @param texts whether its keys are the user's own names, whose values Ray takes only as text */
    private static Map<String, @Nullable Object> mapping(@Nullable Value mapping, boolean texts) {
        Map<String, @Nullable Object> entries = new LinkedHashMap<>();
        if (mapping != null && !mapping.isNull()) {
            mapping.entries()
                    .forEach(entry -> entries.put(
                            entry.key(), texts && entry.isScalar() && !entry.isNull() ? entry.text() : plain(entry)));
        }
        return entries;
    }

    private static @Nullable Object plain(Value value) {
        if (value.isMapping()) {
            return mapping(value, value.key().equals("env_vars"));
        }
        if (value.isList()) {
            List<@Nullable Object> items = new ArrayList<>();
            value.items().forEach(item -> items.add(plain(item)));
            return items;
        }
        if (!value.isNull() && FLAGS.contains(value.key()) && value.text().matches("(?i)true|yes|on|false|no|off")) {
            return value.text().matches("(?i)true|yes|on");
        }
        return Morph.plain(value);
    }

    /** The arguments of {@code submit_job}, with every value as it was given. */
    public static Fields arguments(Job job) {
        Fields fields = new Fields().put("entrypoint", job.entrypoint());
        Arguments.actorOptions(job.options()).forEach((key, value) -> fields.put("entrypoint_" + key, value));
        return fields.put("submission_id", job.submission().id())
                .putSome("runtime_env", job.submission().runtimeEnv())
                .putSome("metadata", job.submission().metadata());
    }
}
