package dev.berth.engine.placement;

/**
 * The node that the scheduler chose, and why.
 *
 * @param measure the node's load or score, if the policy uses one
 * @param runnerUp the next best node; -1 if there was none
 */
public record NodeChoice(Basis basis, int node, double measure, int runnerUp, double runnerUpMeasure) {
    /** The scheduling policy that made the choice. */
    public enum Basis {
        LEAST_LOADED,
        SPREAD,
        ANY_NODE,
        HEAD,
        ROOMIEST,
        BEST_FIT
    }

    static NodeChoice unrivalled(Basis basis, int node) {
        return new NodeChoice(basis, node, 0, -1, 0);
    }
}
