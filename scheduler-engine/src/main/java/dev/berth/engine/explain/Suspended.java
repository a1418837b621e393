package dev.berth.engine.explain;

import static dev.berth.engine.source.Words.code;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.source.Edits;
import dev.berth.engine.workload.Workload;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A cluster that has no pods until it is resumed. */
final class Suspended {
    private Suspended() {}

    /** @param workload what it keeps from running; null if there is no work */
    static Optional<Finding> find(Cluster cluster, @Nullable Workload workload) {
        return Optional.ofNullable(cluster.suspendedBy())
                .map(at -> Rule.SUSPENDED
                        .finding(
                                workload == null ? Severity.WARNING : Severity.ERROR,
                                at,
                                (workload == null ? "Nothing can run: " : Phrases.cannotRun(workload))
                                        + "the cluster is suspended, so it has no pods, and any that run are deleted. Set "
                                        + code(at.key()) + " to false.")
                        .curedBy(Remedy.of("Set " + at.key() + " to false", () -> Edits.set(at, false))));
    }
}
