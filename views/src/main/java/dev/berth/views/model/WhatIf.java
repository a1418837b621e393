package dev.berth.views.model;

import dev.berth.engine.label.Selector;
import dev.berth.engine.workload.Scenario;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Changes that are tried on the plan and written nowhere. */
public record WhatIf(List<Selector> without, Set<String> unavailable, Map<String, Integer> more) {
    public static final WhatIf NONE = new WhatIf(List.of(), Set.of(), Map.of());

    public boolean isEmpty() {
        return equals(NONE);
    }

    Scenario applyTo(Scenario scenario) {
        return more.isEmpty()
                ? scenario
                : scenario.with(scenario.workloads().stream()
                        .map(workload -> more.containsKey(workload.name())
                                ? workload.grownBy(more.get(workload.name()))
                                : workload)
                        .toList());
    }
}
