package dev.berth.engine.plan;

import java.util.Locale;

/** What becomes of a workload, from best to worst. */
public enum WorkloadStatus {
    PLACED("placed"),
    SCALE_UP("after scale-up"),
    /** Berth could not learn what it asks for, and what it did learn does not rule it out. */
    UNKNOWN("unknown"),
    WAITING("waiting"),
    INFEASIBLE("never");

    private final String phrase;

    WorkloadStatus(String phrase) {
        this.phrase = phrase;
    }

    public boolean runs() {
        return this == PLACED || this == SCALE_UP;
    }
    /** Whether it is known not to run. An unknown workload neither runs nor fails. */
    public boolean fails() {
        return this == WAITING || this == INFEASIBLE;
    }

    /** The name in JSON. */
    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String phrase() {
        return phrase;
    }
}
