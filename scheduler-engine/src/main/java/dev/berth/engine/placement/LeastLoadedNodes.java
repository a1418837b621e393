package dev.berth.engine.placement;

import java.util.BitSet;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * The nodes with room for a request, the least loaded first. Few of them are ever asked for, so they are read in a band at
 * a time, and only the one that comes to the front is checked for room.
 */
final class LeastLoadedNodes {
    /** A crowded band is read in part: up to the second best of a sample, which has a node for each step of so many. */
    private static final int SAMPLE_STEP = 32;

    /** Each cut is a pass over its band, which a request for thousands of nodes cannot afford. */
    private static final int MOST_CUTS = 16;

    private final NodeLoadIndex loads;
    private final RequestFitCache fit;
    private final TieBreaker chance;

    /** The words of a bit set, whose {@code nextSetBit} would be half the cost of a search. */
    private final long[] unread;

    private final PriorityQueue<RankedNode> queue = new PriorityQueue<>();
    /** The first band with nodes that are not read in. */
    private int band;

    private int cuts;
    /** Every node that is not read in comes after this. */
    private RankedNode horizon = new RankedNode(-1, -1, 0);

    LeastLoadedNodes(Fleet fleet, TieBreaker chance, FixedPointAmounts asked, BitSet candidates) {
        this.chance = chance;
        loads = fleet.loads(!asked.asksGpu());
        fit = fleet.fit(asked);
        unread = fit.open(candidates);
        int head = fleet.head();
        // Work is taken to be submitted from the head, which wins any tie.
        if (head >= 0 && candidates.get(head)) {
            read(head, -1);
        }
    }

    @Nullable
    RankedNode peek() {
        while (true) {
            RankedNode first = queue.peek();
            if (band < NodeLoadIndex.BANDS && (first == null || first.compareTo(horizon) > 0)) {
                readMore();
            } else if (first == null || fit.hasRoom(first.node())) {
                return first;
            } else {
                queue.remove();
            }
        }
    }

    @Nullable
    RankedNode poll() {
        return peek() == null ? null : queue.remove();
    }

    /** Takes back a node that was polled, at the load that it has now. */
    void offer(RankedNode polled) {
        queue.add(new RankedNode(polled.node(), loads.of(polled.node()), polled.rank()));
    }

    private void readMore() {
        while (band < NodeLoadIndex.BANDS && loads.isEmpty(band)) {
            band++;
        }
        if (band == NodeLoadIndex.BANDS) {
            return;
        }
        long[] members = loads.band(band);
        RankedNode last = cuts++ < MOST_CUTS ? sampledCut(members) : null;
        double lastCost = last == null ? Double.POSITIVE_INFINITY : last.cost();
        int lastRank = last == null ? 0 : last.rank();
        for (int word = 0; word < unread.length; word++) {
            for (long bits = unread[word] & members[word]; bits != 0; bits &= bits - 1) {
                int node = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
                double cost = loads.of(node);
                if (cost < lastCost || (cost == lastCost && chance.rank(node) <= lastRank)) {
                    read(node, chance.rank(node));
                }
            }
        }
        horizon = last != null ? last : new RankedNode(-1, NodeLoadIndex.floor(++band), -1);
    }

    /** Null for a band that is read in whole. */
    private @Nullable RankedNode sampledCut(long[] members) {
        RankedNode best = null;
        RankedNode second = null;
        int skip = SAMPLE_STEP;
        for (int word = 0; word < unread.length; word++) {
            long bits = unread[word] & members[word];
            skip -= Long.bitCount(bits);
            if (skip <= 0) {
                int node = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
                RankedNode sample = new RankedNode(node, loads.of(node), chance.rank(node));
                if (best == null || sample.compareTo(best) < 0) {
                    second = best;
                    best = sample;
                } else if (second == null || sample.compareTo(second) < 0) {
                    second = sample;
                }
                skip = SAMPLE_STEP;
            }
        }
        return second;
    }

    private void read(int node, int rank) {
        unread[node / Long.SIZE] &= ~(1L << node);
        queue.add(new RankedNode(node, loads.of(node), rank));
    }
}
