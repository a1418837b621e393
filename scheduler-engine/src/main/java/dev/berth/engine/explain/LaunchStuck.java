package dev.berth.engine.explain;

import static dev.berth.engine.source.Words.codes;

import dev.berth.engine.cluster.Cluster;
import java.util.Optional;

/** A live autoscaler that reports nodes which do not come up. */
final class LaunchStuck {
    private LaunchStuck() {}

    static Optional<Finding> find(Cluster cluster) {
        return cluster.stuckLaunches().isEmpty()
                ? Optional.empty()
                : IncompleteSnapshot.place(cluster, "stuck_launches")
                        .map(
                                at -> Rule.LAUNCH_STUCK.warning(
                                        at,
                                        "The autoscaler reports nodes that have not come up: "
                                                + codes(cluster.stuckLaunches(), 3)
                                                + ". If that lasts, work that waits for a scale-up never runs. Check quota, stock and the pods' events."));
    }
}
