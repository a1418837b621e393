package dev.berth.engine.provider;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.kubernetes.Amounts;
import dev.berth.engine.kubernetes.operator.GroupPods;
import java.util.List;
import java.util.Map;

/**
 * What becomes of a further cluster's pods beside those of a plan, as when a RayService is upgraded.
 *
 * @param machinesAdded what the pools add for it, by pool
 */
public record FurtherCluster(List<GroupPods> groups, Map<String, Integer> machinesAdded) {
    /** Returns the groups that have a pod without a machine, or one that is not made. */
    public List<GroupPods> stuck() {
        return Lists.filter(groups, group -> group.obstacle().isPresent());
    }

    /** Whether every pod starts, as far as Berth models it. */
    public boolean fits() {
        return stuck().isEmpty();
    }

    /** Whether the answer of {@link #fits} holds whatever the things that Berth does not model turn out to be. */
    public boolean isCertain() {
        if (fits()) {
            return groups.stream().allMatch(group -> group.doubt().isEmpty());
        }
        return stuck().stream().anyMatch(group -> group.obstacle().orElseThrow().hope() == null);
    }

    /** Returns what all its pods request together. */
    public Amounts requests() {
        return groups.stream()
                .map(group -> group.pod().footprint().requests().times(group.wanted()))
                .reduce(Amounts.NONE, Amounts::plus);
    }
}
