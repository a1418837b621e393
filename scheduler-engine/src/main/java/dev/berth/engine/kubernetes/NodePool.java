package dev.berth.engine.kubernetes;

import dev.berth.engine.origin.Origin;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Machines that an autoscaler of Kubernetes can add to.
 *
 * @param templates what a new machine is known to be like, with the pods of its DaemonSets
 * @param openShape what else the pool may launch, of sizes that Berth does not know
 * @param hostsPerSlice how many machines come at once: more than 1 for a multi-host TPU pool
 */
public record NodePool(
        String name,
        List<Machine> templates,
        @Nullable OpenShape openShape,
        Limit limit,
        int hostsPerSlice,
        Origin origin) {
    /** Stands before a pool's name where a node type's name could stand too, as in a price or a what-if. */
    public static final String NAME_PREFIX = "pool/";

    /**
     * How far a pool may grow.
     *
     * @param capacity the most that its machines may have together, as Karpenter limits a pool
     * @param origin null if no limit is known, so that the pool may or may not grow
     * @param editable whether the limit stands in a file that people write, and not in a status
     */
    public record Limit(
            long machines, Amounts capacity, @Nullable Origin origin, boolean editable) {
        public static final Limit UNKNOWN = new Limit(Long.MAX_VALUE, Amounts.NONE, null, false);

        public boolean isKnown() {
            return origin != null;
        }
    }

    /**
     * The labels and taints of machines whose sizes are not known.
     *
     * @param anyLabels true if nothing is known of their labels either
     */
    public record OpenShape(List<Requirement> requirements, List<Taint> taints, boolean anyLabels) {}

    /** Returns the name under which a what-if makes the pool unavailable. It differs from that of any node type. */
    public String whatIfName() {
        return NAME_PREFIX + name;
    }
}
