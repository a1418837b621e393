package dev.berth.engine.placement;

import dev.berth.engine.workload.Bundle;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** What the scheduler records about one workload while it decides. */
public final class PlacementTrace {
    private @Nullable NodeChoice firstChoice;
    private NodeRejection.@Nullable Fragmented refusal;
    private @Nullable Bundle stuck;
    private final BitSet refusers = new BitSet(0);
    private int releasesAtRefusal;

    public @Nullable NodeChoice firstChoice() {
        return firstChoice;
    }
    /** Set if, at the last failure, a chosen node's devices refused. */
    public NodeRejection.@Nullable Fragmented refusal() {
        return refusal;
    }
    /** What found no node at the last failure. */
    public @Nullable Bundle stuck() {
        return stuck;
    }

    public void copy(PlacementTrace other) {
        firstChoice = other.firstChoice;
        refusal = other.refusal;
        stuck = other.stuck;
    }

    void chose(NodeChoice choice) {
        if (firstChoice == null) {
            firstChoice = choice;
        }
    }

    void failed(Bundle bundle, NodeRejection.@Nullable Fragmented devices) {
        stuck = bundle;
        refusal = devices;
    }

    /** The nodes at which a unit waits for a device. Once work has ended anywhere, those units are tried afresh. */
    BitSet refusers(int releases) {
        if (releases != releasesAtRefusal) {
            refusers.clear();
            releasesAtRefusal = releases;
        }
        return refusers;
    }
}
