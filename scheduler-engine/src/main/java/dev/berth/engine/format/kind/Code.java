package dev.berth.engine.format.kind;

import dev.berth.engine.cluster.Unknowns;
import dev.berth.engine.format.tree.Value;
import dev.berth.engine.workload.Workload;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows a job or a Serve application into its program. */
public interface Code {
    /** For readers that must not look at code. */
    Code UNREAD = new Code() {
        @Override
        public List<Workload> job(Workload job, Value entrypoint, @Nullable Value runtimeEnv) {
            return List.of(job.knowing(job.unknown().and(new Unknowns(Set.of(Unknowns.CODE))), job.until()));
        }

        @Override
        public List<Workload> application(Value application, String name) {
            return List.of();
        }
    };

    /** The job, followed by what its program starts. */
    List<Workload> job(Workload job, Value entrypoint, @Nullable Value runtimeEnv);

    /** Why each file that exists could not be read, since this was last asked. */
    default List<String> takeUnreadable() {
        return List.of();
    }

    /** The deployments under the config's overrides, and what they start; empty if the code was not found. */
    List<Workload> application(Value application, String name);
}
