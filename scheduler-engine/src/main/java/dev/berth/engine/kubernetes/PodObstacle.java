package dev.berth.engine.kubernetes;

import dev.berth.engine.origin.Origin;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why a pod is not made, or gets no machine.
 *
 * @param reasons the names in JSON, such as {@code taint} or {@code quota}
 * @param detail a clause for a message, such as "the quota `gpus` allows 40 GPUs, and 32 are used"
 * @param origin the line that stops the pod
 * @param hope a clause that says how the pod might start all the same, if Berth cannot rule that out
 */
public record PodObstacle(
        Kind kind,
        List<String> reasons,
        String detail,
        Origin origin,
        @Nullable String hope) {
    /** Who stops the pod. */
    public enum Kind {
        /** The API server refuses it. */
        REFUSED,
        /** KubeRay does not try to make it, because an earlier pod was refused. */
        BLOCKED,
        QUEUE,
        /** The scheduler finds no machine for it. */
        UNSCHEDULABLE,
        /** It does no work for Ray, because the head or another pod that the cluster needs does not start. */
        CLUSTER_NOT_READY,
        /** Something that Berth cannot decide is taken to stop it. */
        UNDECIDED
    }

    public static PodObstacle refused(String reason, String detail, Origin origin) {
        return new PodObstacle(Kind.REFUSED, List.of(reason), detail, origin, null);
    }

    public static PodObstacle queued(String detail, Origin origin) {
        return new PodObstacle(Kind.QUEUE, List.of("queue"), detail, origin, null);
    }

    public PodObstacle withHope(@Nullable String other) {
        return new PodObstacle(kind, reasons, detail, origin, other);
    }
}
