package dev.berth.engine.plan;

import dev.berth.engine.placement.Fleet;
import dev.berth.engine.placement.PlacementGroupPlacer;
import dev.berth.engine.placement.TaskAndActorPlacer;
import dev.berth.engine.placement.TieBreaker;
import java.util.HashSet;
import java.util.Set;

/** Ray's core over one fleet. {@code surveyed} are the slices whose layout a subslice has learnt. */
record CorePlacers(
        Fleet fleet,
        TaskAndActorPlacer singles,
        PlacementGroupPlacer gangs,
        TieBreaker tieBreaker,
        Set<String> surveyed) {
    CorePlacers(Fleet fleet, TieBreaker chance) {
        this(
                fleet,
                new TaskAndActorPlacer(fleet, chance),
                new PlacementGroupPlacer(fleet, chance),
                chance,
                new HashSet<>());
    }
}
