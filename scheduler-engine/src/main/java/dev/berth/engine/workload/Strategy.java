package dev.berth.engine.workload;

/** How a placement group's bundles share nodes. */
public enum Strategy {
    PACK,
    SPREAD,
    STRICT_PACK,
    STRICT_SPREAD
}
