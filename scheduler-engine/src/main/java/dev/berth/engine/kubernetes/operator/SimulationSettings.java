package dev.berth.engine.kubernetes.operator;

import dev.berth.engine.kubernetes.KubernetesLayer;
import dev.berth.engine.kubernetes.Machine;
import dev.berth.engine.kubernetes.NodePool;
import java.util.function.Predicate;

/**
 * What varies between simulations of the same Kubernetes cluster.
 *
 * @param seed how the scheduler chooses among machines; 0 is its default profile
 * @param lost the machines that a what-if takes away
 * @param mayGrow the pools that may add machines
 */
public record SimulationSettings(
        KubernetesLayer.Outlook outlook,
        Variant variant,
        int seed,
        Predicate<Machine> lost,
        Predicate<NodePool> mayGrow) {
    /** Changes to the cluster that answer a question about a pending pod. */
    public enum Variant {
        AS_GIVEN,
        /** All other work has ended: would the pod ever start? */
        ALONE,
        /** Pools grow past their limits: how large would they have to be? */
        NO_POOL_LIMITS
    }

    /** Returns the settings of a variant in which whatever might let a pod start does. */
    public SimulationSettings hopeful(Variant other) {
        return new SimulationSettings(KubernetesLayer.Outlook.HOPEFUL, other, seed, lost, mayGrow);
    }

    boolean isHopeful() {
        return outlook == KubernetesLayer.Outlook.HOPEFUL;
    }

    boolean isAlone() {
        return variant == Variant.ALONE;
    }
}
