package dev.berth.engine.cluster;

import dev.berth.engine.origin.Origin;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What Kubernetes is told of a group's pods. Ray sees none of it.
 *
 * @param labels the pod template's own
 * @param whereabouts by a label of Kubernetes, or by Ray's name for it, the values that the pods' machines can have; a label that they are not held to is absent
 */
public record PodConstraints(
        Map<String, String> nodeSelector,
        Map<String, String> labels,
        List<FalseLabel> falseLabels,
        Map<String, Set<String>> whereabouts) {
    public static final PodConstraints NONE = new PodConstraints(Map.of(), Map.of(), List.of(), Map.of());

    /**
     * A Ray label that is true of no Kubernetes node on which the pods can run.
     *
     * @param constraint the one that rules such nodes out
     * @param truth the value that would be right, where the constraints leave only one
     */
    public record FalseLabel(
            String key,
            String value,
            Origin at,
            String constraint,
            @Nullable String truth) {}
}
