package dev.berth.engine.plan;

import java.util.Locale;

/** What becomes of a workload, from best to worst. */
public enum Status {
    PLACED("placed"),
    SCALE_UP("after scale-up"),
    WAITING("waiting"),
    INFEASIBLE("never");

    private final String phrase;

    Status(String phrase) {
        this.phrase = phrase;
    }

    public boolean runs() {
        return this == PLACED || this == SCALE_UP;
    }
    /** The name in JSON. */
    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String phrase() {
        return phrase;
    }
}
