package dev.berth.engine.placement;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.IntUnaryOperator;

/** Finds the few least loaded nodes with room, best first. */
final class Ranking {
    /** A lower cost is better; a lower rank breaks the tie. */
    record Ranked(int node, double cost, int rank) implements Comparable<Ranked> {
        @Override
        public int compareTo(Ranked other) {
            return cost != other.cost ? Double.compare(cost, other.cost) : Integer.compare(rank, other.rank);
        }
    }

    private final Fit fit;
    private final long[] words;
    private final int wanted;
    private final IntUnaryOperator rankOf;
    private final PriorityQueue<Ranked> kept = new PriorityQueue<>((a, b) -> b.compareTo(a));
    private double worstCost = Double.POSITIVE_INFINITY;
    private int worstRank = Integer.MAX_VALUE;

    /** One search for at most {@code wanted} of the candidates. */
    Ranking(Fit fit, BitSet candidates, int wanted, IntUnaryOperator rankOf) {
        this.fit = fit;
        this.wanted = wanted;
        this.rankOf = rankOf;
        // Word by word: the loop below runs for every workload, and nextSetBit would be half its cost.
        words = fit.open(candidates);
    }

    List<Ranked> leastLoaded(Loads loads) {
        for (int band = 0; band < Loads.BANDS && kept.size() < wanted; band++) {
            if (loads.isEmpty(band)) {
                continue;
            }
            long[] members = loads.band(band);
            for (int word = 0; word < words.length; word++) {
                for (long bits = words[word] & members[word]; bits != 0; bits &= bits - 1) {
                    int node = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
                    offer(node, loads.of(node));
                }
            }
        }
        return bestFirst();
    }

    private void offer(int node, double cost) {
        if (cost < worstCost || (cost == worstCost && rankOf.applyAsInt(node) <= worstRank)) {
            keep(node, cost);
        }
    }

    private void keep(int node, double cost) {
        if (!fit.hasRoom(node)) {
            return;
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

    private List<Ranked> bestFirst() {
        List<Ranked> best = new ArrayList<>(kept);
        Collections.sort(best);
        return best;
    }
}
