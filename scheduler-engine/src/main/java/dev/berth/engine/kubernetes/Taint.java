package dev.berth.engine.kubernetes;

import java.util.List;

/** A machine's taint. The value is empty if it has none. */
public record Taint(String key, String value, String effect) {
    public static final String NO_SCHEDULE = "NoSchedule";

    /** The taint that a pod must tolerate to run on a cordoned machine. */
    public static final Taint CORDON = new Taint("node.kubernetes.io/unschedulable", "", NO_SCHEDULE);

    /** Whether it keeps pods off the machine. {@code PreferNoSchedule} only lowers the machine's score. */
    public boolean excludes() {
        return !effect.equals("PreferNoSchedule");
    }

    public boolean isToleratedBy(List<Toleration> tolerations) {
        return tolerations.stream().anyMatch(toleration -> toleration.tolerates(this));
    }

    @Override
    public String toString() {
        return key + (value.isEmpty() ? "" : "=" + value) + ":" + effect;
    }
}
