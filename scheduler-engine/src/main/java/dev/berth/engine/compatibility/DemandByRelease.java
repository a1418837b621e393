package dev.berth.engine.compatibility;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.label.Labels;
import dev.berth.engine.label.Selector;
import dev.berth.engine.release.RayFeature;
import dev.berth.engine.release.RayRelease;
import dev.berth.engine.workload.ActorOptions;
import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Gang;
import dev.berth.engine.workload.PlacementStrategy;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.ServeDeployment;
import dev.berth.engine.workload.TaskOrActor;
import dev.berth.engine.workload.TrainRun;
import dev.berth.engine.workload.Workload;
import dev.berth.engine.workload.WorkloadSpec;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** The demand that a release really makes of the work. Each workload keeps its spec, which is what was written. */
public final class DemandByRelease {
    private DemandByRelease() {}

    /** A second application changes nothing. */
    public static Scenario of(Scenario scenario) {
        RayRelease rules = scenario.rules();
        return scenario.with(Lists.map(scenario.workloads(), each -> each.withDemand(demand(rules, each))));
    }

    /** The {@code request_resources} that a workload is, or that Train makes for it. */
    public static Optional<Demand.ClusterResourceConstraint> request(RayRelease rules, Workload workload) {
        if (workload.demand() instanceof Demand.ClusterResourceConstraint floor) {
            return Optional.of(floor);
        }
        return workload.spec() instanceof TrainRun train && rules.has(RayFeature.TRAIN_REQUESTS) && train.workers() > 0
                ? Optional.of(request(train, rules.has(RayFeature.TRAIN_REQUEST_SELECTORS)))
                : Optional.empty();
    }

    private static Demand.ClusterResourceConstraint request(TrainRun train, boolean withSelectors) {
        Map<Bundle, Integer> counts = new LinkedHashMap<>();
        List<Selector> selectors =
                withSelectors && train.slice() == null && !train.selectors().isEmpty()
                        ? train.selectors()
                        : List.of(Selector.ANY);
        Resources each = train.workerBundle();
        IntStream.range(0, requireNonNullElse(train.mostWorkers(), train.workers()))
                .forEach(worker ->
                        counts.merge(new Bundle(each, selectors.get(worker % selectors.size())), 1, Integer::sum));
        return new Demand.ClusterResourceConstraint(counts);
    }

    private static Demand demand(RayRelease rules, Workload workload) {
        Demand demand = workload.demand();
        WorkloadSpec spec = workload.spec();
        if (spec instanceof ServeDeployment deployment
                && deployment.gang() != null
                && !rules.has(RayFeature.SERVE_GANGS)
                && demand instanceof Demand.Gangs gangs
                && gangs.choices().equals(((Demand.Gangs) spec.expand()).choices())) {
            demand = deployment
                    .ganged(null)
                    .withReplicas(gangs.copies() * deployment.gangSize(), null)
                    .expand();
        }
        if (rules.has(RayFeature.HEADLESS_HOST)
                && FeatureUses.isSingleHost(spec)
                && demand instanceof Demand.Slices slices) {
            Bundle host = new Bundle(
                    slices.bundle(),
                    Selector.of(
                            Labels.ACCELERATOR_TYPE, slices.shape().generation().acceleratorType()));
            int groups = slices.groupPerSlice() ? slices.slices() : 1;
            demand = new Demand.Gangs(
                    List.of(new Gang(Collections.nCopies((int) slices.units() / groups, host), slices.strategy())),
                    groups,
                    null,
                    false);
        }
        boolean blind = !rules.has(spec instanceof ServeDeployment ? RayFeature.SERVE_SELECTORS : RayFeature.SELECTORS);
        if (demand instanceof Demand.Singles singles && blind) {
            return unselective(singles, spec);
        }
        if (demand instanceof Demand.Inside inside && blind) {
            return new Demand.Inside(unselective(inside.singles(), spec), inside.group(), inside.bundles());
        }
        if (demand instanceof Demand.Gangs gangs) {
            Demand.Singles actor = gangs.actor() != null && blind ? unselective(gangs.actor(), spec) : gangs.actor();
            return new Demand.Gangs(
                    Lists.map(gangs.choices(), gang -> gang(rules, gang, blind)), gangs.copies(), actor, gangs.queue());
        }
        return demand;
    }

    /** The deprecated strategies are older than selectors, and still hold. */
    private static Demand.Singles unselective(Demand.Singles singles, WorkloadSpec spec) {
        List<Selector> kept = spec instanceof TaskOrActor remote
                ? new TaskOrActor(remote.actor(), 0, ActorOptions.NONE, false, remote.oldStrategy(), null, false)
                        .selectors()
                : List.of(Selector.ANY);
        return new Demand.Singles(
                singles.resources(),
                kept,
                singles.count(),
                singles.policy(),
                singles.takeTurns(),
                singles.needsCpuNode(),
                singles.queue());
    }

    private static Gang gang(RayRelease rules, Gang gang, boolean blind) {
        if (blind) {
            return gang.selecting(selector -> Selector.ANY);
        }
        if (gang.strategy() == PlacementStrategy.STRICT_PACK
                && !rules.has(RayFeature.STRICT_PACK_SELECTORS)
                && gang.hasSelectors()) {
            return new Gang(gang.selecting(selector -> Selector.ANY).bundles(), gang.strategy(), gang.domain(), gang);
        }
        return gang.domain() == null && rules.has(RayFeature.GPU_DOMAINS) && FeatureUses.selectsRackGpus(gang)
                ? gang.within(Labels.GPU_DOMAIN)
                : gang;
    }
}
