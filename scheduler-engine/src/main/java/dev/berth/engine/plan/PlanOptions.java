package dev.berth.engine.plan;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.label.Selector;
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
        return autoscale && cluster.scaling() != Cluster.Scaling.NONE;
    }
}
