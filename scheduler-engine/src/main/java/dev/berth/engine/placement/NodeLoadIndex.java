package dev.berth.engine.placement;

import java.util.Arrays;

/** Each node's load, and the nodes in bands of like load, so that a search for the least loaded skips the rest. */
final class NodeLoadIndex {
    static final int BANDS = 49;
    private static final int BANDS_PER_UNIT = 16;

    private double[] byNode = new double[Long.SIZE];
    private final long[][] bands = new long[BANDS][1];
    private final int[] members = new int[BANDS];

    double of(int node) {
        return byNode[node];
    }

    /** Nodes first come in the order of their numbers. */
    void set(int node, double load) {
        if (node == byNode.length) {
            byNode = Arrays.copyOf(byNode, node * 2);
            Arrays.setAll(bands, band -> Arrays.copyOf(bands[band], byNode.length / Long.SIZE));
        }
        int word = node / Long.SIZE;
        long bit = 1L << node;
        int old = bandOf(byNode[node]);
        if ((bands[old][word] & bit) != 0) {
            bands[old][word] &= ~bit;
            members[old]--;
        }
        byNode[node] = load;
        bands[bandOf(load)][word] |= bit;
        members[bandOf(load)]++;
    }

    boolean isEmpty(int band) {
        return members[band] == 0;
    }

    /** The words of a bit set, all of whose nodes are less loaded than any of a later band. Shared: do not change it. */
    long[] band(int band) {
        return bands[band];
    }

    /** The least load in a band. */
    static double floor(int band) {
        return (double) band / BANDS_PER_UNIT;
    }

    private static int bandOf(double load) {
        return Math.min(BANDS - 1, (int) (load * BANDS_PER_UNIT));
    }
}
