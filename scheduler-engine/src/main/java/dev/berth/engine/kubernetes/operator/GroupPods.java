package dev.berth.engine.kubernetes.operator;

import dev.berth.engine.kubernetes.LimitRange;
import dev.berth.engine.kubernetes.PodFootprint;
import dev.berth.engine.kubernetes.PodObstacle;
import dev.berth.engine.kubernetes.PodSpec;
import dev.berth.engine.kubernetes.RayClusterPods;
import dev.berth.engine.kubernetes.admission.LimitRangeCheck;
import dev.berth.engine.kubernetes.admission.PodDefaults;
import dev.berth.engine.kubernetes.admission.PodValidation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The pods of one group during a plan. */
public final class GroupPods {
    private final RayClusterPods.Group group;

    /** The replicas, each with a pod for every host. */
    final List<List<PlannedPod>> replicas = new ArrayList<>();

    /** The group's pods that are bound already, and that no replica has claimed. */
    final Deque<PlannedPod> unclaimed = new ArrayDeque<>();

    private PodSpec pod;

    // Every pod of the group has the same footprint and the same fault, so each is worked out once.
    private PodFootprint footprint;
    private final @Nullable PodObstacle fault;

    @Nullable
    String doubt;

    GroupPods(RayClusterPods.Group group, List<LimitRange> limitRanges) {
        this.group = group;
        pod = PodDefaults.apply(group.pod(), limitRanges);
        footprint = pod.footprint();
        fault = PodValidation.check(pod)
                .or(() -> LimitRangeCheck.check(pod, limitRanges))
                .orElse(null);
    }

    /** Takes the pod as a queue has admitted it. A queue adds selectors and tolerations, and changes no container. */
    void setPod(PodSpec admitted) {
        pod = admitted;
        footprint = admitted.footprint();
    }

    PodFootprint footprint() {
        return footprint;
    }

    /** Returns why the API server refuses each of these pods, whatever the quotas allow. */
    Optional<PodObstacle> fault() {
        return Optional.ofNullable(fault);
    }

    public String name() {
        return group.name();
    }

    /** The group as the manifest has it. */
    public RayClusterPods.Group written() {
        return group;
    }

    /** The pod as the scheduler sees it: with its defaults, and with what its queue adds. */
    public PodSpec pod() {
        return pod;
    }

    public Stream<PlannedPod> pods() {
        return replicas.stream().flatMap(List::stream);
    }

    public int wanted() {
        return (int) pods().count();
    }

    public int scheduled() {
        return (int) pods().filter(each -> each.obstacle == null).count();
    }

    /** Returns why the first pod without a machine has none. */
    public Optional<PodObstacle> obstacle() {
        // A pod that only waits for the rest of its gang says less than the one that has no machine.
        return pods().flatMap(each -> Stream.ofNullable(each.obstacle))
                .min(Comparator.comparing(obstacle -> obstacle.kind() == PodObstacle.Kind.CLUSTER_NOT_READY));
    }

    /** Returns a clause that says what might stop the new pods although the plan schedules them. */
    public Optional<String> doubt() {
        return Optional.ofNullable(doubt);
    }
}
