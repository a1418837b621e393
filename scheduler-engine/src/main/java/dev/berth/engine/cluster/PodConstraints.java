package dev.berth.engine.cluster;

import dev.berth.engine.origin.Origin;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The Kubernetes scheduling constraints of a KubeRay group's pods. Ray sees none of them.
 *
 * @param labels the labels of the pod template
 * @param possibleLabelValues the values that the pods' machines can have, by Kubernetes label key or the equivalent Ray
 *     key; unconstrained labels are absent
 */
public record PodConstraints(
        Map<String, String> nodeSelector,
        Map<String, String> labels,
        List<FalseLabel> falseLabels,
        Map<String, Set<String>> possibleLabelValues) {
    public static final PodConstraints NONE = new PodConstraints(Map.of(), Map.of(), List.of(), Map.of());

    /**
     * A Ray label that is wrong for every Kubernetes node on which the pods can run.
     *
     * @param constraint the pod constraint that contradicts the label
     * @param correctValue the correct value, if the constraints allow only one
     */
    public record FalseLabel(
            String key,
            String value,
            Origin at,
            String constraint,
            @Nullable String correctValue) {}
}
