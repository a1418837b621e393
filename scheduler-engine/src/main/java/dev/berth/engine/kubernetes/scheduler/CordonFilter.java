package dev.berth.engine.kubernetes.scheduler;

import dev.berth.engine.kubernetes.PlacementRules;
import dev.berth.engine.kubernetes.Taint;

/** Keeps pods off cordoned machines, as the plugin {@code NodeUnschedulable} does. */
record CordonFilter(PlacementRules rules) implements Filter {
    @Override
    public String name() {
        return "cordon";
    }

    @Override
    public boolean passes(MachineState machine) {
        return !machine.machine().cordoned() || Taint.CORDON.isToleratedBy(rules.tolerations());
    }

    @Override
    public String explain(MachineState machine) {
        return "is cordoned";
    }
}
