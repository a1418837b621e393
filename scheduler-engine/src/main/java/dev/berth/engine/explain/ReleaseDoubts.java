package dev.berth.engine.explain;

import dev.berth.engine.cluster.Unknowns;
import dev.berth.engine.explain.evidence.Evidence;
import dev.berth.engine.plan.Outcome;
import dev.berth.engine.plan.Status;
import dev.berth.engine.release.Bearing;
import dev.berth.engine.tpu.Feature;
import dev.berth.engine.tpu.RayRules;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The rules of a release that a result rests on, and that are not established or not modelled. */
final class ReleaseDoubts {
    private ReleaseDoubts() {}

    static List<String> of(Evidence evidence, Outcome outcome) {
        Scenario scenario = evidence.plan.scenario();
        RayRules rules = scenario.rules();
        Workload workload = outcome.workload();
        List<String> doubts = new ArrayList<>();
        boolean unmoved = evidence.plan.options().without().isEmpty();
        if (workload.live() && outcome.status() == Status.PLACED && unmoved) {
            return doubts;
        }
        Set<Feature> features = Bearing.on(scenario, workload);
        features.stream()
                .filter(rules::assumes)
                .forEach(feature -> doubts.add("it is not established that " + rules + " has " + feature));
        if (features.stream().anyMatch(feature -> feature.before() == Feature.Before.DROPPED && !rules.has(feature))) {
            doubts.add(rules + " refuses it if its options are given in Python");
        }
        if (features.contains(Feature.SELECTORS) && !rules.has(Feature.SELECTORS)) {
            doubts.add(rules + " does not support selectors, and may refuse or half obey them");
        }
        if (workload.demand() instanceof Demand.Slices && rules.number() < RayRules.RECORDED.number()) {
            doubts.add("how " + rules + " reserves slices is not established");
        }
        if (features.contains(Feature.SUBSLICES) && rules.has(Feature.SUBSLICES)) {
            doubts.add("which hosts make a subslice is learnt only on the slice itself");
        }
        if (workload.demand() instanceof Demand.Gangs gangs && gangs.primary().domain() != null) {
            if (evidence.cluster.hasUnknownLabel(gangs.primary().domain())
                    || (outcome.status() != Status.PLACED
                            && !evidence.plan.launch().isEmpty())) {
                doubts.add("the " + gangs.primary().domain() + " of some nodes is not known yet");
            }
            if (workload.live() && !unmoved) {
                doubts.add("Ray keeps a group in its domain until it has lost every bundle");
            }
        }
        if (outcome.status() != Status.PLACED && evidence.scales()) {
            if (evidence.cluster.unknown().has(Unknowns.PRIORITY)) {
                doubts.add("it is not established that the autoscaler of " + rules + " reads `priority` here");
            }
            if (evidence.cluster.unknown().has(Unknowns.POD_SIZES)) {
                doubts.add("pods may grow in place, which Berth does not plan");
            }
        }
        return doubts;
    }
}
