package dev.berth.engine.plan;

import dev.berth.engine.placement.Chance;
import dev.berth.engine.placement.Fleet;
import dev.berth.engine.placement.GangPlacer;
import dev.berth.engine.placement.SinglePlacer;

/** Ray's core over one fleet. */
record Placers(Fleet fleet, SinglePlacer singles, GangPlacer gangs, Chance chance) {
    Placers(Fleet fleet, Chance chance) {
        this(fleet, new SinglePlacer(fleet, chance), new GangPlacer(fleet, chance), chance);
    }
}
