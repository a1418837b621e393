package dev.berth.engine.placement;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.ServeDeployment;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** One pass of Serve's pack scheduling. It only names a preferred node for each replica; Ray's core then places it. */
public final class ServePacker {
    /** Where a replica should go, and under which of its selectors. */
    public record Target(int node, int fallback) {}

    private static final List<String> COMPARED_FIRST = List.of(Resources.GPU, Resources.CPU, Resources.MEMORY);

    private final Fleet fleet;
    private final TieBreaker chance;
    private final Map<Integer, NodeCapacity> lessReplicas = new HashMap<>();
    private final BitSet runningReplicas = new BitSet();
    /** By node, the deployments there that cap their replicas a node. */
    private final Map<Integer, Set<String>> capped = new HashMap<>();

    public ServePacker(Fleet fleet, TieBreaker chance, List<Workload> deployments) {
        this.fleet = fleet;
        this.chance = chance;
        for (Workload deployment : deployments) {
            int bundles = deployment.demand() instanceof Demand.Gangs gangs
                    ? gangs.primary().bundles().size()
                    : 1;
            for (int unit = 0; unit < deployment.runningOn().size(); unit += bundles) {
                int node = fleet.number(deployment.runningOn().get(unit));
                if (node >= 0) {
                    runningReplicas.set(node);
                    book(node, deployment, needs(deployment).get(0).resources());
                }
            }
        }
    }

    /** Largest replica first; among equals, the tighter cap on replicas a node. */
    public static List<Workload> inPassOrder(List<Workload> deployments) {
        List<String> names =
                precedence(deployments.stream().map(each -> needs(each).get(0).resources()));
        Comparator<Workload> bySize = Comparator.comparing(
                each -> needs(each).get(0).resources(),
                Resources.comparing(names).reversed());
        return deployments.stream()
                .sorted(bySize.thenComparingInt(
                        each -> requireNonNullElse(((ServeDeployment) each.spec()).maxPerNode(), 1)))
                .toList();
    }

    /** Targets for up to {@code replicas} replicas; the rest find no room. The fleet must not change during the pass. */
    public List<Target> targets(Workload deployment, int replicas) {
        List<Target> targets = new ArrayList<>();
        List<Bundle> needs = needs(deployment);
        for (int fallback = 0; fallback < needs.size() && targets.size() < replicas; fallback++) {
            Bundle need = needs.get(fallback);
            FixedPointAmounts asked = fleet.amounts(need.resources());
            // Taking a replica only makes a node a tighter fit, so each is filled before the next.
            for (int node : tightestFirst(need)) {
                while (targets.size() < replicas && hasRoom(node, deployment, asked)) {
                    book(node, deployment, need.resources());
                    targets.add(new Target(node, fallback));
                }
            }
        }
        return targets;
    }

    private List<Integer> tightestFirst(Bundle need) {
        Comparator<Integer> order = Comparator.comparing(node -> !runningReplicas.get(node));
        for (String name : precedence(Stream.of(Resources.of(Resources.TPU, 1), need.resources()))) {
            int id = fleet.amounts(Resources.of(name, 1)).id(0);
            order = order.thenComparingLong(node ->
                    Math.min(fleet.capacity(node).free(id), unbooked(node).free(id)));
        }
        return fleet.feasible(need).stream()
                .boxed()
                .sorted(order.thenComparingInt(chance::rank))
                .toList();
    }

    /** Serve reads a request without a node's hidden resource as needing all of it, so a capped deployment shuts others out. */
    private boolean hasRoom(int node, Workload deployment, FixedPointAmounts asked) {
        return fleet.capacity(node).fits(asked)
                && unbooked(node).fits(asked)
                && capped.getOrDefault(node, Set.of()).stream().allMatch(deployment.name()::equals);
    }

    private void book(int node, Workload deployment, Resources size) {
        FixedPointAmounts asked = fleet.amounts(size);
        unbooked(node).subtract(asked, unbooked(node).timesFitting(asked, 1));
        if (((ServeDeployment) deployment.spec()).maxPerNode() != null) {
            capped.computeIfAbsent(node, key -> new HashSet<>()).add(deployment.name());
        }
    }

    private NodeCapacity unbooked(int node) {
        return lessReplicas.computeIfAbsent(node, key -> fleet.capacity(node).emptied());
    }

    private static List<Bundle> needs(Workload deployment) {
        return deployment.demand().needs().stream().map(choice -> choice.get(0)).toList();
    }

    private static List<String> precedence(Stream<Resources> sizes) {
        return Stream.concat(
                        COMPARED_FIRST.stream(),
                        sizes.flatMap(size -> size.visible().amounts().keySet().stream())
                                .sorted())
                .distinct()
                .toList();
    }
}
