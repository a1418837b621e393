package dev.berth.engine.placement;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.workload.Bundle;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Records the scheduler's decisions about one workload, so that they can be explained later. */
public final class PlacementTrace {
    private @Nullable NodeChoice firstChoice;
    private NodeRejection.@Nullable Fragmented refusal;
    private @Nullable Bundle unplacedBundle;
    private final BitSet refusers = new BitSet(0);
    private int releasesAtRefusal;
    private @Nullable Resources freeWhenRefused;

    public @Nullable NodeChoice firstChoice() {
        return firstChoice;
    }
    /**
     * Returns why the chosen node's devices could not supply the request at the last failure, or null if it failed for
     * another reason.
     */
    public NodeRejection.@Nullable Fragmented refusal() {
        return refusal;
    }
    /** Returns the bundle that found no node at the last failure, or null if nothing failed. */
    public @Nullable Bundle unplacedBundle() {
        return unplacedBundle;
    }

    public void copyFrom(PlacementTrace other) {
        firstChoice = other.firstChoice;
        refusal = other.refusal;
        unplacedBundle = other.unplacedBundle;
    }

    void chose(NodeChoice choice) {
        if (firstChoice == null) {
            firstChoice = choice;
        }
    }

    void failed(Bundle bundle, NodeRejection.@Nullable Fragmented devices) {
        unplacedBundle = bundle;
        refusal = devices;
    }

    /**
     * Returns the nodes where a unit of this workload is queued, waiting for a device. The set is cleared whenever any
     * work has ended, so that those units are scheduled again.
     */
    BitSet refusers(int releases) {
        if (releases != releasesAtRefusal) {
            refusers.clear();
            releasesAtRefusal = releases;
        }
        return refusers;
    }

    /** Returns what was free when a library found too little to submit the workload; null if it did submit it. */
    public @Nullable Resources freeWhenRefused() {
        return freeWhenRefused;
    }

    public void refusedWith(Resources free) {
        freeWhenRefused = free;
    }
}
