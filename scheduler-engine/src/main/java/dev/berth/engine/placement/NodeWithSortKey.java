package dev.berth.engine.placement;

/** A node with its sort key: the lower cost comes first, and the lower rank breaks a tie. */
record NodeWithSortKey(int node, double cost, int rank) implements Comparable<NodeWithSortKey> {
    @Override
    public int compareTo(NodeWithSortKey other) {
        return cost != other.cost ? Double.compare(cost, other.cost) : Integer.compare(rank, other.rank);
    }
}
