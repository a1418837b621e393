package dev.berth.engine.workload;

/** A workload's arguments, as its Ray API takes them. */
public interface WorkloadSpec {
    /** The name under {@code kind} in a scenario. */
    String kind();

    Demand expand();

    /** What one unit of it is called. */
    default String unit() {
        return "bundle";
    }
}
