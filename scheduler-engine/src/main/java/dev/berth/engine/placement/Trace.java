package dev.berth.engine.placement;

import dev.berth.engine.workload.Bundle;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** What the scheduler records about one workload while it decides. */
public final class Trace {
    private @Nullable Choice firstChoice;
    private Rejection.@Nullable Fragmented refusal;
    private @Nullable Bundle stuck;
    private final BitSet refusers = new BitSet(0);
    private int releasesAtRefusal;

    public @Nullable Choice firstChoice() {
        return firstChoice;
    }
    /** Set if, at the last failure, a chosen node's devices refused. */
    public Rejection.@Nullable Fragmented refusal() {
        return refusal;
    }
    /** What found no node at the last failure. */
    public @Nullable Bundle stuck() {
        return stuck;
    }

    public void copy(Trace other) {
        firstChoice = other.firstChoice;
        refusal = other.refusal;
        stuck = other.stuck;
    }

    void chose(Choice choice) {
        if (firstChoice == null) {
            firstChoice = choice;
        }
    }

    void failed(Bundle bundle, Rejection.@Nullable Fragmented devices) {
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
