package dev.berth.engine.origin;

import java.util.Locale;

/** A part of a workload, a node type or a cluster, named as a scenario mostly names it. A file may spell it otherwise. */
public enum Field {
    /** The line that stands for the whole. */
    NAME,
    COUNT,
    NUM_CPUS,
    NUM_GPUS,
    MEMORY,
    RESOURCES,
    LABEL_SELECTOR,
    FALLBACK_STRATEGY,
    SCHEDULING_STRATEGY,
    BUNDLES,
    BUNDLE_LABEL_SELECTOR,
    GROUP_FALLBACKS,
    STRATEGY,
    TOPOLOGY,
    MAX_REPLICAS,
    RUNNING_ON,
    UNTIL,
    LABELS,
    MIN_WORKERS,
    MAX_WORKERS,
    REPLICAS,
    HOSTS_PER_REPLICA,
    AUTOSCALER,
    UNKNOWN,
    STUCK_LAUNCHES;

    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }
}
