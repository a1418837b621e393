package dev.berth.engine.kubernetes.operator;

import dev.berth.engine.kubernetes.PodFootprint;
import dev.berth.engine.kubernetes.PodObstacle;
import dev.berth.engine.kubernetes.scheduler.MachineState;
import org.jspecify.annotations.Nullable;

/** One pod that a Ray cluster has or wants, and what has become of it. */
public final class PlannedPod {
    private final String group;
    PodFootprint footprint;

    @Nullable
    MachineState machine;

    @Nullable
    PodObstacle obstacle;

    /** Whether the API server has it, so that it counts against the quotas even while it is pending. */
    boolean made;

    /** Whether it exists already, so that nothing can keep it from starting. */
    boolean exists;

    PlannedPod(String group, PodFootprint footprint) {
        this.group = group;
        this.footprint = footprint;
    }

    public String group() {
        return group;
    }

    public PodFootprint footprint() {
        return footprint;
    }

    /** Null if it is pending, or if the machines are not known. */
    public @Nullable MachineState machine() {
        return machine;
    }

    /** Null if it is scheduled. */
    public @Nullable PodObstacle obstacle() {
        return obstacle;
    }
}
