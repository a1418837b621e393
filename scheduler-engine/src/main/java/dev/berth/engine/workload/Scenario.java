package dev.berth.engine.workload;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.Prices;
import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.release.RayRelease;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A cluster and the work for it, in the order of submission. */
public record Scenario(Settings settings, Cluster cluster, List<Workload> workloads) {
    /**
     * The release's rules, and switches that are off in it by default.
     *
     * @param inTurn each workload waits until the one before has settled; else all are pending before the autoscaler acts
     */
    public record Settings(
            RayRelease rules,
            boolean servePackScheduling,
            boolean autoscalerSeesFallbacks,
            boolean inTurn,
            Prices prices) {
        public Settings(RayRelease rules, boolean servePackScheduling, boolean autoscalerSeesFallbacks) {
            this(rules, servePackScheduling, autoscalerSeesFallbacks, false, Prices.NONE);
        }
    }

    public Scenario inOtherArrival() {
        return new Scenario(
                new Settings(
                        settings.rules,
                        settings.servePackScheduling,
                        settings.autoscalerSeesFallbacks,
                        !settings.inTurn,
                        settings.prices),
                cluster,
                workloads);
    }

    public RayRelease rules() {
        return settings.rules;
    }

    public Optional<Workload> workload(String name) {
        return workloads.stream().filter(each -> each.name().equals(name)).findFirst();
    }

    public Scenario with(List<Workload> others) {
        return new Scenario(settings, cluster, others);
    }

    /** Whether Serve packs: it is switched on, and no deployment has bundles that are not STRICT_PACK. */
    public boolean packsServe() {
        return settings.servePackScheduling
                && workloads.stream()
                        .noneMatch(each ->
                                each.spec() instanceof ServeDeployment deployment && deployment.forbidsPacking());
    }

    /** A rough measure of the cost of planning, by which searches are bounded. */
    public long size() {
        return cluster.nodes().size()
                + workloads.size()
                + workloads.stream().mapToLong(each -> each.demand().units()).sum() / 10;
    }

    /** This scenario without some nodes. What ran on them is pending again; a group that loses a bundle gives up the others. */
    public Scenario without(Predicate<RayNode> lost) {
        Map<String, RayNode> kept = new LinkedHashMap<>();
        cluster.nodes().stream().filter(lost.negate()).forEach(node -> kept.put(node.id(), node));
        if (kept.size() == cluster.nodes().size()) {
            return this;
        }
        List<Workload> moved =
                workloads.stream().map(workload -> evict(workload, kept)).toList();
        return new Scenario(settings, cluster.with(cluster.types(), List.copyOf(kept.values())), moved);
    }

    private static Workload evict(Workload workload, Map<String, RayNode> kept) {
        List<@Nullable String> nodes = new ArrayList<>(workload.runningOn());
        Demand demand = workload.demand();
        int together = demand instanceof Demand.Gangs gangs
                ? gangs.primary().bundles().size()
                : demand instanceof Demand.Singles ? 1 : nodes.size();
        for (int first = 0; first < nodes.size(); first += together) {
            if (nodes.subList(first, first + together).stream().allMatch(kept::containsKey)) {
                continue;
            }
            for (int unit = first; unit < first + together; unit++) {
                Resources share = demand.held(unit, 0);
                String id = nodes.set(unit, null);
                if (id != null) {
                    kept.computeIfPresent(id, (key, node) -> node.releasing(share));
                }
            }
        }
        return workload.runningOn(nodes);
    }
}
