package dev.berth.engine.workload;

/** How a placement group's bundles share nodes. */
public enum PlacementStrategy {
    PACK,
    SPREAD,
    STRICT_PACK,
    STRICT_SPREAD
}
