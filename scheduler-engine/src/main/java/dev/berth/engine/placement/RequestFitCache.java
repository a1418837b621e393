package dev.berth.engine.placement;

import java.util.Arrays;
import java.util.BitSet;

/** What is known of each node for one size of request, whichever selectors come with it. */
final class RequestFitCache {
    private final Fleet fleet;
    private final FixedPointAmounts asked;
    private final BitSet measured = new BitSet();
    private final BitSet largeEnough = new BitSet();
    /** The words of a bit set: the nodes that were found without room since the fleet's last release. */
    private long[] full = {};

    private int releases;

    RequestFitCache(Fleet fleet, FixedPointAmounts asked) {
        this.fleet = fleet;
        this.asked = asked;
    }

    /** Takes out the nodes that could not hold the request when empty. */
    void keepLargeEnough(BitSet nodes) {
        BitSet fresh = (BitSet) nodes.clone();
        fresh.andNot(measured);
        for (int node = fresh.nextSetBit(0); node >= 0; node = fresh.nextSetBit(node + 1)) {
            if (fleet.capacity(node).firstAboveTotal(asked) < 0) {
                largeEnough.set(node);
            }
        }
        measured.or(fresh);
        nodes.and(largeEnough);
    }

    /** The words of these nodes, less those that {@link #hasRoom} has found full. */
    long[] open(BitSet nodes) {
        long[] words = nodes.toLongArray();
        if (releases != fleet.releases()) {
            releases = fleet.releases();
            Arrays.fill(full, 0);
        }
        if (full.length < words.length) {
            full = Arrays.copyOf(full, words.length);
        }
        for (int word = 0; word < words.length; word++) {
            words[word] &= ~full[word];
        }
        return words;
    }

    /** For a node that {@link #open} gave. */
    boolean hasRoom(int node) {
        boolean fits = fleet.capacity(node).fits(asked);
        if (!fits && !fleet.isOnTrial()) {
            full[node / Long.SIZE] |= 1L << node;
        }
        return fits;
    }
}
