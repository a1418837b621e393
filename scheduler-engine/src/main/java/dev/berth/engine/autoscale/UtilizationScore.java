package dev.berth.engine.autoscale;

/**
 * How well a node suits what a round has put on it. The fields are compared in order, and higher is better.
 *
 * @param selectorRank for the first request with selectors: their number less the position of the first that matches
 * @param sparesGpus false for a GPU node without any GPU request
 * @param leastUse the least, over the node's resources, of total × (used ÷ total)³
 */
public record UtilizationScore(
        int selectorRank, boolean sparesGpus, int resourcesAsked, double leastUse, double meanUse)
        implements Comparable<UtilizationScore> {
    @Override
    public int compareTo(UtilizationScore other) {
        if (selectorRank != other.selectorRank) {
            return Integer.compare(selectorRank, other.selectorRank);
        }
        if (sparesGpus != other.sparesGpus) {
            return Boolean.compare(sparesGpus, other.sparesGpus);
        }
        if (resourcesAsked != other.resourcesAsked) {
            return Integer.compare(resourcesAsked, other.resourcesAsked);
        }
        return leastUse != other.leastUse
                ? Double.compare(leastUse, other.leastUse)
                : Double.compare(meanUse, other.meanUse);
    }

    /** The criterion by which this beat a score that is no higher; empty on a tie. */
    public String edgeOver(UtilizationScore other) {
        if (selectorRank != other.selectorRank) {
            return other.selectorRank == 0
                    ? "it takes work with a selector, which Ray serves first"
                    : "the first work on it has more fallbacks to spare";
        }
        if (sparesGpus != other.sparesGpus) {
            return "it leaves no GPUs idle";
        }
        if (resourcesAsked != other.resourcesAsked) {
            return "it serves more kinds of resource";
        }
        if (leastUse != other.leastUse) {
            return "its least used resource is used better";
        }
        return meanUse != other.meanUse ? "it is used better on average" : "";
    }
}
