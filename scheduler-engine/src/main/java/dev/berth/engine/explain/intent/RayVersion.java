package dev.berth.engine.explain.intent;

import static dev.berth.engine.source.Words.code;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.Rule;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.PlacementGroup;
import dev.berth.engine.workload.Remote;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.Workload;
import java.util.Optional;

/** A cluster whose Ray is not the one that Berth mirrors, where that matters to a workload. */
final class RayVersion {

    private static final int FIRST_SCALING_BY_LABELS = 2051;

    private RayVersion() {}

    static Optional<Finding> find(Scenario scenario, Workload workload) {
        String version = scenario.cluster().rayVersion();
        String own = scenario.rules().release();
        if (version == null || version.startsWith(own + ".")) {
            return Optional.empty();
        }
        int mirrored = Cluster.release(own).orElseThrow();
        int release = Cluster.release(version).orElse(mirrored);
        Optional<String> difference = release < mirrored
                ? older(release, workload)
                : release > mirrored ? newer(own, workload) : Optional.empty();
        return difference.map(what -> Rule.RAY_VERSION.warning(
                workload.place(),
                "The cluster runs Ray " + version + ", and Berth answers as " + own + " does. " + code(workload.name())
                        + " uses " + what + ". Try it on the cluster before you rely on this plan."));
    }

    private static Optional<String> older(int release, Workload workload) {
        boolean selects = !workload.clauses().isEmpty();
        if (workload.demand() instanceof Demand.Slices) {
            return Optional.of("a TPU slice reservation, which older releases lack or make differently");
        }
        if (workload.demand() instanceof Demand.Singles singles
                && singles.selectors().size() > 1) {
            return Optional.of("`fallback_strategy`, which older releases may lack");
        }
        if (selects && release < FIRST_SCALING_BY_LABELS) {
            return Optional.of("label selectors, which Ray has from 2.49 on, and fully scales up for from 2.51 on");
        }
        boolean core = workload.spec() instanceof Remote || workload.spec() instanceof PlacementGroup;
        return selects && !core
                ? Optional.of(
                        "a selector on a " + code(workload.spec().kind()) + ", which older releases may refuse or drop")
                : Optional.empty();
    }

    private static Optional<String> newer(String mirrored, Workload workload) {
        if (workload.demand() instanceof Demand.Slices slices
                && slices.bundle().get(Resources.TPU) == 8
                && slices.shape().topology().chips() > 8) {
            return Optional.of(mirrored + "'s 8 chips a host for " + slices.shape() + ", which later releases correct");
        }
        return workload.demand() instanceof Demand.Gangs gangs
                        && gangs.choices().size() > 1
                ? Optional.of("placement group fallbacks, which later releases may have")
                : Optional.empty();
    }
}
