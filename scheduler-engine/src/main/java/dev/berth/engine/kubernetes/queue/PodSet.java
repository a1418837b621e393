package dev.berth.engine.kubernetes.queue;

import dev.berth.engine.kubernetes.Amounts;
import dev.berth.engine.kubernetes.PodSpec;

/**
 * Equal pods of one group that ask a queue for room together.
 *
 * @param pod with its defaults, and with the containers that KubeRay adds
 */
public record PodSet(String group, PodSpec pod, int count) {
    Amounts requests() {
        return pod.footprint().requests().with(Amounts.PODS, 1).times(count);
    }
}
