package dev.berth.engine.kubernetes;

import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What lies beneath a Ray cluster.
 *
 * @param pods null unless a KubeRay manifest describes the cluster
 * @param nodesRun true if the cluster's nodes come from a snapshot, and false if they are only what the manifest asks for
 * @param section gives the {@code kubernetes} section of a scenario file that holds this layer; empty if there is nothing to keep
 */
public record KubernetesLayer(
        @Nullable RayClusterPods pods,
        KubernetesObjects objects,
        boolean nodesRun,
        Outlook outlook,
        Supplier<Map<String, Object>> section,
        KubeRayOperator operator) {
    public static final KubernetesLayer NONE = new KubernetesLayer(
            null, KubernetesObjects.NONE, false, Outlook.AS_MODELLED, Map::of, KubeRayOperator.UNKNOWN);

    /** How a plan treats what Berth cannot decide. Work whose fate differs between outlooks is unknown. */
    public enum Outlook {
        /** Only what is modelled counts. */
        AS_MODELLED,
        /** Whatever might let a pod start does, such as a pool whose limit is not known. */
        HOPEFUL,
        /** Whatever might stop a pod does, such as an admission check. */
        WARY
    }

    /** Whether anything is known that could keep a pod from starting. If not, a plan assumes room for its pods. */
    public boolean isPlanned() {
        return pods != null && (!objects.isEmpty() || objects.undecided() != null || pods.queue() != null);
    }

    public KubernetesLayer withOutlook(Outlook other) {
        return new KubernetesLayer(pods, objects, nodesRun, other, section, operator);
    }

    /** Returns the same pods on other machines, quotas and queues. */
    public KubernetesLayer on(KubernetesObjects others) {
        return new KubernetesLayer(pods, others, nodesRun, outlook, section, operator);
    }
}
