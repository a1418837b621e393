package dev.berth.engine.placement;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;

/** Finds the few best available nodes in one pass. */
final class Ranking {
    /** A lower cost is better; a lower rank breaks the tie. */
    record Ranked(int node, double cost, int rank) implements Comparable<Ranked> {
        @Override
        public int compareTo(Ranked other) {
            return cost != other.cost ? Double.compare(cost, other.cost) : Integer.compare(rank, other.rank);
        }
    }

    private Ranking() {}

    /** At most {@code wanted} candidates that have {@code asked} free, best first. */
    static List<Ranked> best(
            Fleet fleet,
            BitSet candidates,
            Amounts asked,
            int wanted,
            IntToDoubleFunction costOf,
            IntUnaryOperator rankOf) {
        PriorityQueue<Ranked> kept = new PriorityQueue<>(Comparator.reverseOrder());
        double worstCost = Double.POSITIVE_INFINITY;
        int worstRank = Integer.MAX_VALUE;
        // Word by word: this loop runs once for every workload and matching node, and nextSetBit is half its cost.
        long[] words = candidates.toLongArray();
        for (int word = 0; word < words.length; word++) {
            for (long bits = words[word]; bits != 0; bits &= bits - 1) {
                int node = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
                double cost = costOf.applyAsDouble(node);
                if (cost > worstCost
                        || (cost == worstCost && rankOf.applyAsInt(node) > worstRank)
                        || !fleet.fits(node, asked, candidates)) {
                    continue;
                }
                kept.add(new Ranked(node, cost, rankOf.applyAsInt(node)));
                if (kept.size() > wanted) {
                    kept.remove();
                }
                if (kept.size() == wanted) {
                    worstCost = kept.element().cost;
                    worstRank = kept.element().rank;
                }
            }
        }
        List<Ranked> best = new ArrayList<>(kept);
        Collections.sort(best);
        return best;
    }
}
