package dev.berth.engine.workload;

/** A workload's arguments, as its Ray API takes them. */
public sealed interface Spec
        permits Remote, PlacementGroup, ResourceRequest, ServeDeployment, Train, SliceReservation, Job {
    /** The name under {@code kind} in a scenario. */
    String kind();

    Demand expand();
}
