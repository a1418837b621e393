package dev.berth.engine.placement;

import dev.berth.engine.cluster.Resources;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;

/** Each node's score for the latest sizes of bundle. Every group scores all its nodes, and few changed since the last. */
final class Roominess {
    private static final int SIZES_KEPT = 8;
    private static final double STALE = -1;

    private static final class Scores {
        final Resources size;
        final double[] byNode;

        Scores(Resources size, double[] byNode) {
            this.size = size;
            this.byNode = byNode;
        }
    }

    private final List<Scores> latest = new ArrayList<>();

    /** The sum, over what is asked, of the fraction that would stay free. */
    static double score(Capacity room, Amounts asked) {
        double score = 0;
        for (int at = 0; at < asked.ids.length; at++) {
            long free = room.free(asked.ids[at]);
            // A full node looks best here, so that the check which follows drops it from the candidates for good.
            if (free < asked.fixed[at]) {
                return Double.MAX_VALUE;
            }
            score += (double) (free - asked.fixed[at]) / free;
        }
        return score;
    }

    /** Lowest for the roomiest node. For use at once, before the fleet changes. */
    IntToDoubleFunction costs(Fleet fleet, Resources size) {
        double[] byNode = scores(size, fleet.size());
        Amounts asked = fleet.amounts(size);
        return node -> {
            if (byNode[node] == STALE) {
                byNode[node] = score(fleet.capacity(node), asked);
            }
            return -byNode[node];
        };
    }

    void changed(int node) {
        if (!latest.isEmpty() && node >= latest.get(0).byNode.length) {
            latest.clear();
        }
        latest.forEach(scores -> scores.byNode[node] = STALE);
    }

    private double[] scores(Resources size, int nodes) {
        for (Scores scores : latest) {
            if (scores.size.equals(size)) {
                return scores.byNode;
            }
        }
        double[] byNode = latest.size() == SIZES_KEPT ? latest.remove(0).byNode : new double[nodes];
        Arrays.fill(byNode, STALE);
        latest.add(new Scores(size, byNode));
        return byNode;
    }
}
