package dev.berth.engine.placement;

/** A node among others: a lower cost is better, and a lower rank breaks the tie. */
record RankedNode(int node, double cost, int rank) implements Comparable<RankedNode> {
    @Override
    public int compareTo(RankedNode other) {
        return cost != other.cost ? Double.compare(cost, other.cost) : Integer.compare(rank, other.rank);
    }
}
