package dev.berth.engine.explain;

import static dev.berth.engine.source.Words.code;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.PlacementGroup;
import dev.berth.engine.workload.Remote;
import dev.berth.engine.workload.Workload;
import java.util.Optional;

/** A cluster whose Ray is not the one that Berth mirrors, where that matters to a workload. */
final class RayVersion {
    private static final int MIRRORED = 2054;
    private static final int FIRST_SCALING_BY_LABELS = 2051;

    private RayVersion() {}

    static Optional<Finding> find(Cluster cluster, Workload workload) {
        int release = Cluster.release(cluster.rayVersion()).orElse(MIRRORED);
        Optional<String> difference =
                release < MIRRORED ? older(release, workload) : release > MIRRORED ? newer(workload) : Optional.empty();
        return difference.map(what -> Rule.RAY_VERSION.warning(
                workload.place(),
                "The cluster runs Ray " + cluster.rayVersion() + ", and Berth answers as 2.54 does. "
                        + code(workload.name()) + " uses " + what
                        + ". Try it on the cluster before you rely on this plan."));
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

    private static Optional<String> newer(Workload workload) {
        if (workload.demand() instanceof Demand.Slices slices
                && slices.bundle().get(Resources.TPU) == 8
                && slices.shape().topology().chips() > 8) {
            return Optional.of("2.54's 8 chips a host for " + slices.shape() + ", which later releases correct");
        }
        return workload.demand() instanceof Demand.Gangs gangs
                        && gangs.choices().size() > 1
                ? Optional.of("placement group fallbacks, which later releases may have")
                : Optional.empty();
    }
}
