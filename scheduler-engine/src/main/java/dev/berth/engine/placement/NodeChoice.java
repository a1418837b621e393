package dev.berth.engine.placement;

/**
 * Why a node was chosen.
 *
 * @param measure the load or the score, for the rules that have one
 * @param runnerUp the next best node; -1 if there was none
 */
public record NodeChoice(Basis basis, int node, double measure, int runnerUp, double runnerUpMeasure) {
    /** The rule that chose. */
    public enum Basis {
        LEAST_LOADED,
        IN_TURN,
        ANY_NODE,
        HEAD,
        ROOMIEST,
        BEST_FIT
    }

    static NodeChoice unrivalled(Basis basis, int node) {
        return new NodeChoice(basis, node, 0, -1, 0);
    }
}
