package dev.berth.engine.placement;

import dev.berth.engine.workload.Bundle;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;

/**
 * The nodes in order of room, for the latest bundles. Until work ends, room only shrinks, so a node's place in a queue
 * is never too late, and it is scored again only when it comes to the front.
 */
final class RoomiestNodes {
    private static final int BUNDLES_KEPT = 32;

    private final class Queue {
        final PriorityQueue<RankedNode> nodes = new PriorityQueue<>();
        final int releases = fleet.releases();
        /** The fleet's undone trials when this was last read inside one; -1 if it never was. */
        int undone = -1;

        int seen;

        boolean holds() {
            return releases == fleet.releases() && (undone < 0 || undone == fleet.undoneTrials());
        }
    }

    private final Fleet fleet;
    private final TieBreaker chance;
    private final Map<Bundle, Queue> latest = new LinkedHashMap<>(BUNDLES_KEPT, 0.75f, true);

    RoomiestNodes(Fleet fleet, TieBreaker chance) {
        this.fleet = fleet;
        this.chance = chance;
    }

    /** The sum, over what is asked, of the fraction that would stay free. It must fit. */
    static double score(NodeCapacity room, FixedPointAmounts asked) {
        double score = 0;
        for (int at = 0; at < asked.ids.length; at++) {
            long free = room.free(asked.ids[at]);
            score += (double) (free - asked.fixed[at]) / free;
        }
        return score;
    }

    /** At most {@code wanted} nodes with room for the bundle, the roomiest first. */
    List<RankedNode> best(Bundle bundle, int wanted) {
        Queue queue = queueOf(bundle);
        FixedPointAmounts asked = fleet.amounts(bundle.resources());
        if (queue.seen < fleet.size()) {
            BitSet feasible = fleet.feasible(bundle);
            for (int node = feasible.nextSetBit(queue.seen); node >= 0; node = feasible.nextSetBit(node + 1)) {
                if (fleet.capacity(node).fits(asked)) {
                    queue.nodes.add(new RankedNode(node, -score(fleet.capacity(node), asked), chance.rank(node)));
                }
            }
            queue.seen = fleet.size();
        }
        List<RankedNode> best = new ArrayList<>();
        while (best.size() < wanted && !queue.nodes.isEmpty()) {
            RankedNode first = queue.nodes.remove();
            NodeCapacity room = fleet.capacity(first.node());
            if (!fleet.isAlive(first.node()) || !room.fits(asked)) {
                continue;
            }
            double cost = -score(room, asked);
            if (cost == first.cost()) {
                best.add(first);
            } else {
                queue.nodes.add(new RankedNode(first.node(), cost, first.rank()));
            }
        }
        queue.nodes.addAll(best);
        return best;
    }

    private Queue queueOf(Bundle bundle) {
        Queue queue = latest.get(bundle);
        if (queue == null || !queue.holds()) {
            queue = new Queue();
            latest.put(bundle, queue);
            if (latest.size() > BUNDLES_KEPT) {
                latest.remove(latest.keySet().iterator().next());
            }
        }
        if (fleet.isOnTrial()) {
            queue.undone = fleet.undoneTrials();
        }
        return queue;
    }
}
