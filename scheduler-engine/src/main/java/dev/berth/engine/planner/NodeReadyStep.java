package dev.berth.engine.planner;

import static java.util.Objects.requireNonNull;

import dev.berth.engine.provider.Instance;
import java.util.Map;
import java.util.TreeMap;

/** Lets the instances that the provider has started join Ray. An instance that stays pending is no Ray node. */
final class NodeReadyStep {
    private final ClusterState state;

    /** The instances before this position have had their chance to join. */
    private int next;

    NodeReadyStep(ClusterState state) {
        this.state = state;
    }

    /** Returns the number of hosts that joined, by type. */
    Map<String, Integer> run() {
        Map<String, Integer> joined = new TreeMap<>();
        for (; next < state.instances().size(); next++) {
            Instance instance = state.instances().get(next);
            if (instance.state() == Instance.State.REQUESTED) {
                state.join(next);
                joined.merge(requireNonNull(instance.node().type()), 1, Integer::sum);
            }
        }
        return joined;
    }
}
