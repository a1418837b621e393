package dev.berth.engine.workload;

/** Ray's placement group strategies, which decide how a group's bundles are distributed over nodes. */
public enum PlacementStrategy {
    PACK,
    SPREAD,
    STRICT_PACK,
    STRICT_SPREAD
}
