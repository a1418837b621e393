package dev.berth.engine.kubernetes.queue;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.kubernetes.KubernetesObjects;
import dev.berth.engine.kubernetes.LimitGauge;
import dev.berth.engine.kubernetes.PodObstacle;
import dev.berth.engine.kubernetes.PodSpec;
import dev.berth.engine.kubernetes.QueueName;
import dev.berth.engine.kubernetes.Queues;
import dev.berth.engine.kubernetes.RayClusterPods;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One queue during one plan. It keeps what it has admitted. */
public interface QueueAdmission {
    /** Lets everything in, for a cluster that names no queue. */
    QueueAdmission NO_QUEUE = sets -> Optional.empty();

    /**
     * Returns the admission of the cluster's queue.
     *
     * @param alone true to leave out what other work holds
     */
    static QueueAdmission of(RayClusterPods cluster, KubernetesObjects objects, boolean alone) {
        QueueName name = cluster.queue();
        if (name == null) {
            return NO_QUEUE;
        }
        Queues queues = objects.queues();
        if (name.scheduler() == QueueName.Scheduler.KUEUE) {
            Queues.LocalQueue local = queues.localQueues().get(name.name());
            if (local == null) {
                return new QueueNotGiven("Kueue's LocalQueue " + code(name.name()));
            }
            Queues.ClusterQueue queue = queues.clusterQueues().get(local.clusterQueue());
            return queue == null
                    ? new QueueNotGiven("Kueue's ClusterQueue " + code(local.clusterQueue()))
                    : new KueueAdmission(cluster, local, queue, objects, alone);
        }
        Map<String, Queues.CappedQueue> all =
                name.scheduler() == QueueName.Scheduler.KAI ? queues.kai() : queues.volcano();
        return all.containsKey(name.name())
                ? new CappedQueueAdmission(name, all, objects.ownPods(), alone)
                : new QueueNotGiven(name.scheduler().title + "'s queue " + code(name.name()));
    }

    /** Admits all the sets, or none and says why. */
    Optional<PodObstacle> admit(List<PodSet> sets);

    /** Counts pods that run already, whatever the limits are now. */
    default void hold(List<PodSet> sets) {}

    /** Gives back what the pods held. */
    default void release(PodSet set) {}

    /** Returns the pod of an admitted group as the queue leaves it. */
    default PodSpec admitted(String group, PodSpec pod) {
        return pod;
    }

    /** Returns a clause that says what might still keep admitted pods out, if Berth cannot decide that. */
    default Optional<String> doubt() {
        return Optional.empty();
    }

    /** Whether the queue's scheduler binds the cluster's first pods only if all of them have a machine. */
    default boolean bindsAsGang() {
        return false;
    }

    default List<LimitGauge> gauges() {
        return List.of();
    }
}
