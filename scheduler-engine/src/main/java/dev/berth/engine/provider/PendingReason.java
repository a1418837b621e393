package dev.berth.engine.provider;

import java.util.Locale;

/**
 * Why a requested host does not start.
 *
 * @param detail a clause for a message, such as "the quota `gpus` is used up"
 */
public record PendingReason(Kind kind, String detail) {
    /** The classes of reason. */
    public enum Kind {
        OUT_OF_STOCK,
        QUOTA,
        /** The API server refuses the pod, or an earlier one. */
        POD_REFUSED,
        QUEUE,
        /** The pod has no machine. */
        POD_PENDING,
        /** The head, or another pod that the whole cluster needs, does not start. */
        CLUSTER_NOT_READY;

        /** The name in JSON. */
        public String id() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }
}
