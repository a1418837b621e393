package dev.berth.engine.autoscale;

import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.label.Selector;
import dev.berth.engine.placement.Fleet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The hosts that the autoscaler asks for and never gets. It counts on them all the same, and prefers an earlier selector
 * to a type that can be had, so the requests that they would hold launch nothing for their fallbacks.
 */
public final class OutOfStockHosts {
    static final OutOfStockHosts NONE = new OutOfStockHosts(List.of(), new Fleet(List.of(), Set.of()));

    private final List<NodeType> types;
    private final Fleet fleet;

    /** By type, the hosts, or parts of them, that requests already wait for. */
    private final Map<String, Double> awaited = new HashMap<>();

    public OutOfStockHosts(List<NodeType> types, Fleet fleet) {
        this.types = types;
        this.fleet = fleet;
    }

    /** Lets up to {@code count} requests wait for hosts that match the selector, and returns how many do. */
    int hold(Resources required, Selector selector, int count) {
        int held = 0;
        for (NodeType type : types) {
            int perHost = fleet.emptyCapacity(type.resources())
                    .timesFitting(fleet.amounts(required.withoutImplicit()), count);
            if (perHost > 0 && selector.matches(type.labels())) {
                double hosts = type.maxWorkers() - fleet.workers(type.name()) - awaited.getOrDefault(type.name(), 0.0);
                int here = (int) Math.max(0, Math.min(count - held, Math.round(hosts * perHost)));
                awaited.merge(type.name(), (double) here / perHost, Double::sum);
                held += here;
            }
        }
        return held;
    }
}
