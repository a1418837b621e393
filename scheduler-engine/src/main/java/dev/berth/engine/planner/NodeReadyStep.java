package dev.berth.engine.planner;

import static java.util.Objects.requireNonNull;

import dev.berth.engine.provider.Instance;
import java.util.Map;
import java.util.TreeMap;

/** Lets the instances that the provider has started join Ray. An instance that stays pending is no Ray node. */
final class NodeReadyStep {
    private final ClusterState state;

    NodeReadyStep(ClusterState state) {
        this.state = state;
    }

    /** Returns the number of hosts that joined, by type. */
    Map<String, Integer> run() {
        Map<String, Integer> joined = new TreeMap<>();
        for (; state.nextToJoin < state.instances().size(); state.nextToJoin++) {
            Instance instance = state.instances().get(state.nextToJoin);
            if (instance.state() == Instance.State.REQUESTED) {
                state.join(state.nextToJoin);
                joined.merge(requireNonNull(instance.node().type()), 1, Integer::sum);
            }
        }
        return joined;
    }
}
