package dev.berth.engine.format.kind;

import dev.berth.engine.cluster.UnknownFields;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.workload.Workload;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows a job or a Serve application into its program. */
public interface ProgramReader {
    /** For readers that must not look at code. */
    ProgramReader UNREAD = new ProgramReader() {
        @Override
        public List<Workload> job(Workload job, DocumentValue entrypoint, @Nullable DocumentValue runtimeEnv) {
            return List.of(job.withUnknownAndUntil(
                    job.unknown().and(new UnknownFields(Set.of(UnknownFields.CODE))), job.until()));
        }

        @Override
        public List<Workload> application(DocumentValue application, String name) {
            return List.of();
        }
    };

    /** The job, followed by what its program starts. */
    List<Workload> job(Workload job, DocumentValue entrypoint, @Nullable DocumentValue runtimeEnv);

    /** Why each file that exists could not be read, since this was last asked. */
    default List<String> takeUnreadable() {
        return List.of();
    }

    /** The deployments under the config's overrides, and what they start; empty if the code was not found. */
    List<Workload> application(DocumentValue application, String name);
}
