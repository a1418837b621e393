package dev.berth.engine.kubernetes.scheduler;

import static dev.berth.engine.wording.Words.codes;

import dev.berth.engine.kubernetes.PlacementRules;
import dev.berth.engine.kubernetes.Taint;
import java.util.List;

/** Keeps a pod off machines whose taints it does not tolerate, as the plugin {@code TaintToleration} does. */
record TaintFilter(PlacementRules rules) implements Filter {
    @Override
    public String name() {
        return "taint";
    }

    @Override
    public boolean passes(MachineState machine) {
        return rules.untolerated(machine.machine().taints()).isEmpty();
    }

    @Override
    public String explain(MachineState machine) {
        List<Taint> taints = rules.untolerated(machine.machine().taints());
        return "has the " + (taints.size() == 1 ? "taint " : "taints ") + codes(taints, 3)
                + ", which the pod does not tolerate";
    }
}
