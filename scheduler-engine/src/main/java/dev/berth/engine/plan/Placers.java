package dev.berth.engine.plan;

import dev.berth.engine.placement.Chance;
import dev.berth.engine.placement.Fleet;
import dev.berth.engine.placement.GangPlacer;
import dev.berth.engine.placement.SinglePlacer;
import java.util.HashSet;
import java.util.Set;

/** Ray's core over one fleet. {@code surveyed} are the slices whose layout a subslice has learnt. */
record Placers(Fleet fleet, SinglePlacer singles, GangPlacer gangs, Chance chance, Set<String> surveyed) {
    Placers(Fleet fleet, Chance chance) {
        this(fleet, new SinglePlacer(fleet, chance), new GangPlacer(fleet, chance), chance, new HashSet<>());
    }
}
