package dev.berth.engine.plan;

import static dev.berth.engine.source.Words.codes;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.label.Selector;
import dev.berth.engine.source.InputException;
import dev.berth.engine.source.Location;
import dev.berth.engine.source.Value;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;

/**
 * The what-if switches of a plan.
 *
 * @param without selectors whose nodes are taken away
 * @param unavailable types that cannot launch
 * @param cancelled polled as the plan goes; once true, planning ends with a {@link CancellationException}
 */
public record PlanOptions(
        boolean autoscale, List<Selector> without, Set<String> unavailable, BooleanSupplier cancelled) {
    public static final PlanOptions DEFAULT = new PlanOptions(true, List.of(), Set.of(), () -> false);

    public PlanOptions cancelledBy(BooleanSupplier signal) {
        return new PlanOptions(autoscale, without, unavailable, signal);
    }

    public void checkCancelled() {
        if (cancelled.getAsBoolean()) {
            throw new CancellationException();
        }
    }

    /** Whether an autoscaler runs at all. */
    public boolean scales(Cluster cluster) {
        return autoscale && cluster.scaling() != Cluster.Scaling.NONE && cluster.suspendedBy() == null;
    }

    /** Refuses an unavailable type that the cluster does not have; {@code given} says where it was named. */
    public PlanOptions checkedAgainst(Cluster cluster, String given) {
        List<String> types = cluster.types().stream().map(NodeType::name).toList();
        for (String type : unavailable) {
            if (!types.contains(type)) {
                throw new InputException(
                        Location.startOf(given),
                        "There is no node type " + Value.quote(type) + ". "
                                + (types.isEmpty()
                                        ? "The inputs declare none."
                                        : "The types are " + codes(types, 8) + "."));
            }
        }
        return this;
    }
}
