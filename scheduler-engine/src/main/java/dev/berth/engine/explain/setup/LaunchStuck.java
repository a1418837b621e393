package dev.berth.engine.explain.setup;

import static dev.berth.engine.wording.Words.codes;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.origin.Field;
import java.util.Optional;

/** A live autoscaler that reports nodes which do not come up. */
final class LaunchStuck {
    private LaunchStuck() {}

    static Optional<Finding> find(Cluster cluster) {
        String message = "The autoscaler reports nodes that have not come up: " + codes(cluster.stuckLaunches(), 3)
                + ". If that lasts, work that waits for a scale-up never runs. Check quota, stock and the pods' events.";
        return Optional.ofNullable(cluster.written().state())
                .filter(state -> !cluster.stuckLaunches().isEmpty())
                .map(state -> RuleId.LAUNCH_STUCK.warning(state.place(Field.STUCK_LAUNCHES), message));
    }
}
